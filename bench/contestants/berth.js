import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { Installation } from "../lib/installation.js";
import { orStop, refByLine, Server } from "../lib/mcp.js";

/** @type {import("../types.js").Contestant} */
export const berth = {
  id: "berth",
  title: "Berth",
  kind: "berth",
  async start({ dir, env: base, chrome, viewport, berthBin, site }) {
    const env = {
      ...base,
      STATE_DIR: `${dir}/state`,
      BERTH_CONFIG: `${dir}/berth.toml`,
      BERTH_CHROME: chrome,
      BERTH_ALLOW_PRIVATE: `${site.host},${site.otherHost}`,
      TAKEOVER_BIND: "127.0.0.1:0",
    };
    // Berth looks names up itself, past Chromium's resolver rule. Any other host goes to the site, which is no proxy.
    await writeFile(env.BERTH_CONFIG, `[egress]\nupstream = "http://${site.host}"\nupstream_resolves = true\n`);
    const [command, ...args] = base.BENCH_NPX ? ["npx", "-y", "berth-mcp"] : [`${berthBin}/berth-mcp`];
    const server = await Server.start(command, args, { dir, env });
    const installation = new Installation(berthBin, env, server);
    const stop = () => installation.stop();
    const opened = await orStop(server.call("open_browser_session", { viewport }), stop);
    const sessionId = (installation.firstSession = String(opened.structuredContent?.sessionId));
    return {
      navigate: (url) => server.call("navigate", { sessionId, url }),
      async snapshot() {
        const parts = [];
        let cursor;
        do {
          const part = await server.text("take_snapshot", { sessionId, cursor });
          parts.push(part);
          cursor = part.match(/^\[more: cursor=(\w+)/m)?.[1];
        } while (cursor);
        return parts;
      },
      ref: refByLine(/\[(e\d+)\]/),
      fill: (ref, text) => server.call("type", { sessionId, ref, text, clear: true }),
      click: (ref) => server.call("click", { sessionId, ref }),
      evaluate: (expression) => server.text("evaluate", { sessionId, expression }),
      screenshot: () => server.image("take_screenshot", { sessionId }),
      openAnother: (url) => server.call("open_browser_session", { url, viewport }),
      async download(url) {
        const text = await server.text("navigate", { sessionId, url });
        if (!text.includes("Downloaded")) await server.call("wait_for", { sessionId, download: true });
        return `${env.STATE_DIR}/artifacts/${sessionId}/${basename(url)}`;
      },
      tools: () => server.tools(),
      installation,
      stop,
    };
  },
};
