import { execFile } from "node:child_process";
import { chmod } from "node:fs/promises";
import { promisify } from "node:util";
import { MODULES } from "../lib/machine.js";
import { orStop, refByLine, Server } from "../lib/mcp.js";

// The native program, which the package's install script would put on PATH in place of its Node wrapper.
export const PROGRAM = `${MODULES}/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`;

/** @type {import("../types.js").Contestant} */
export const agentBrowser = {
  id: "agent-browser",
  title: "agent-browser",
  kind: "peer",
  package: "agent-browser",
  async start({ dir, env: base, chrome, viewport: { width, height } }) {
    await chmod(PROGRAM, 0o755);
    const env = { ...base, AGENT_BROWSER_EXECUTABLE_PATH: chrome, AGENT_BROWSER_NO_VERSION_CHECK: "1" };
    /** @param {string[]} args */
    const command = (...args) => promisify(execFile)(PROGRAM, args, { env, cwd: dir, timeout: 60_000 });
    const server = await Server.start(PROGRAM, ["mcp"], { dir, env });
    let sessions = 1;
    const stop = () => server.close().then(() => command("close", "--all"));
    // Its default tools cannot set the viewport.
    await orStop(command("set", "viewport", String(width), String(height)), stop);
    return {
      navigate: (url) => server.call("agent_browser_open", { url }),
      // By default it leaves out the page's text.
      snapshot: async () => [await server.text("agent_browser_snapshot", { interactive: false })],
      ref: refByLine(/\bref=(\w+)/),
      fill: (ref, text) => server.call("agent_browser_fill", { selector: `@${ref}`, text }),
      click: (ref) => server.call("agent_browser_click", { selector: `@${ref}` }),
      evaluate: (script) => server.text("agent_browser_eval", { script }),
      screenshot: () => server.image("agent_browser_screenshot"),
      openAnother: (url) => server.call("agent_browser_open", { url, session: `s${++sessions}` }),
      tools: () => server.tools(),
      stop,
    };
  },
};
