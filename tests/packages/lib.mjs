// A shop, an agent and the job that it does there.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { Client } from "../clients/node_modules/@modelcontextprotocol/sdk/dist/esm/client/index.js";

export { StdioClientTransport } from "../clients/node_modules/@modelcontextprotocol/sdk/dist/esm/client/stdio.js";
export { StreamableHTTPClientTransport } from "../clients/node_modules/@modelcontextprotocol/sdk/dist/esm/client/streamableHttp.js";

export const { PACKAGES, OLD_PACKAGES } = process.env;
const PATIENCE = { timeout: 180_000 };

export const filesIn = (folder, pattern) =>
  readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name}`);

export const run = async ([command, ...args], options) => (await promisify(execFile)(command, args, { ...PATIENCE, ...options })).stdout;

export function scratch() {
  const folder = realpathSync(mkdtempSync("/tmp/berth-package-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function openShop(test, address = "127.0.0.1") {
  const [received, cookie] = [[], `login=${randomUUID()}`];
  const server = createServer(async (request, response) => {
    const [{ url, headers }, body] = [request, await text(request)];
    received.push({ url, body, signedIn: headers.cookie === cookie });
    if (body === "name=ada&password=correct+horse") response.writeHead(303, { location: "/account", "set-cookie": `${cookie}; HttpOnly` });
    else response.setHeader("content-type", "text/html");
    const form = `<form method=post action=/login><label>Name <input name=name value=old></label>
      <label>Password <input name=password type=password></label><button>Sign in</button></form>`;
    const account = `<h1>Your account</h1><button onclick="fetch('/more').then(() => (document.title = 'More'))">More</button>`;
    response.end(`<!doctype html><title>Shop</title>${headers.cookie === cookie ? account : form}`);
  });
  await once(server.listen(0, address), "listening");
  test.after(() => server.close().closeAllConnections());
  const host = `${address}:${server.address().port}`;
  return { host, url: `http://${host}`, received: (url) => received.find((it) => it.url === url) };
}

export async function connect(test, transport) {
  const client = new Client({ name: "berth-package-test", version: "1" });
  test.after(() => client.close());
  await client.connect(transport, PATIENCE);
  const attempt = async (name, args) => {
    const result = await client.callTool({ name, arguments: args }, undefined, PATIENCE);
    return { ...result, text: result.content.map((block) => block.text ?? "").join("\n") };
  };
  const call = async (name, args) => {
    const result = await attempt(name, args);
    assert.ok(!result.isError, `${name}: ${result.text}`);
    return result;
  };
  const open = async () => (await call("open_browser_session", { name: "shop" })).structuredContent.sessionId;
  return { client, attempt, call, open };
}

/** Signs in and looks around, in the session named "shop". */
export async function doTheJob(agent, shop, { hasScripts = true } = {}) {
  const sessionId = await agent.open();
  const call = (name, args) => agent.call(name, { sessionId, ...args });
  const refOf = async (name) => (await call("take_snapshot")).text.match(new RegExp(`\\[(e\\d+)\\] \\w+ "${name}"`))[1];
  await call("navigate", { url: shop.url });
  await call("type", { ref: await refOf("Name"), text: "ada", clear: true });
  await call("type", { ref: await refOf("Password"), text: "correct horse" });
  await call("click", { ref: await refOf("Sign in") });
  await call("click", { ref: await refOf("More") });
  assert.ok(shop.received("/more").signedIn);
  if (hasScripts) assert.equal((await call("evaluate", { expression: "document.title" })).structuredContent.result, "More");
  assert.ok((await call("take_screenshot")).content.some((block) => block.type === "image"));
}

export async function assertSignedIn(agent, shop) {
  const path = `/account?${randomUUID()}`;
  await agent.call("navigate", { sessionId: await agent.open(), url: shop.url + path });
  assert.ok(shop.received(path).signedIn, "The shop did not receive the login");
}
