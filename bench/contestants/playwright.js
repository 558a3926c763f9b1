import { MODULES } from "../lib/machine.js";
import { refByLine, Server } from "../lib/mcp.js";

/** @type {import("../types.js").Contestant} */
export const playwright = {
  id: "playwright",
  title: "Playwright MCP",
  kind: "peer",
  package: "@playwright/mcp",
  async start(launch) {
    const { width, height } = launch.viewport;
    const args = ["--headless", "--isolated", "--executable-path", launch.chrome, `--viewport-size=${width}x${height}`];
    const server = await Server.start(`${MODULES}/.bin/playwright-mcp`, args, launch);
    return {
      navigate: (url) => server.call("browser_navigate", { url }),
      snapshot: async () => [await server.text("browser_snapshot")],
      ref: refByLine(/\[ref=(\w+)\]/),
      fill: (target, text) => server.call("browser_type", { target, text }),
      click: (target) => server.call("browser_click", { target }),
      evaluate: (expression) => server.text("browser_evaluate", { function: `() => ${expression}` }),
      screenshot: () => server.image("browser_take_screenshot", { scale: "css" }),
      tools: () => server.tools(),
      stop: () => server.close(),
    };
  },
};
