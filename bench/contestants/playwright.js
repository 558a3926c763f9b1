import { MODULES } from "../lib/machine.js";
import { listen, refByLine, Server } from "../lib/mcp.js";

const PROGRAM = `${MODULES}/.bin/playwright-mcp`;

/** @type {import("../types.js").Contestant} */
export const playwright = {
  id: "playwright",
  title: "Playwright MCP",
  kind: "peer",
  package: "@playwright/mcp",
  async start(launch) {
    const { width, height } = launch.viewport;
    const args = ["--headless", "--isolated", "--executable-path", launch.chrome, `--viewport-size=${width}x${height}`];
    const [command, ...first] = launch.env.BENCH_NPX ? ["npx", "-y", "@playwright/mcp"] : [PROGRAM];
    const server = await Server.start(command, [...first, ...args], launch);
    /** @type {Awaited<ReturnType<typeof listen>> | undefined} */
    let port;
    const clients = [server];

    /** Only over HTTP do its sessions share a browser: each client is one. @param {string} url */
    async function openAnother(url) {
      port ??= await listen(PROGRAM, [...args, "--port", "0", "--host", "127.0.0.1"], launch, /"url": "(\S+)"/);
      const client = await Server.reach(port.url);
      clients.push(client);
      return client.call("browser_navigate", { url });
    }

    return {
      navigate: (url) => server.call("browser_navigate", { url }),
      snapshot: async () => [await server.text("browser_snapshot")],
      ref: refByLine(/\[ref=(\w+)\]/),
      fill: (target, text) => server.call("browser_type", { target, text }),
      click: (target) => server.call("browser_click", { target }),
      evaluate: (expression) => server.text("browser_evaluate", { function: `() => ${expression}` }),
      screenshot: () => server.image("browser_take_screenshot", { scale: "css" }),
      openFirst: (url) => server.close().then(() => openAnother(url)),
      openAnother,
      tools: () => server.tools(),
      stop: () => Promise.all(clients.map((client) => client.close())).then(port?.stop),
    };
  },
};
