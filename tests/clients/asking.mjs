// Opens a private address and writes its snapshot into a root, and prints what Berth asked:
// node asking.mjs BERTH_MCP legacy|VERSION URL ROOT
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, version, url, root] = process.argv.slice(2);
const options = { capabilities: { roots: {}, elicitation: { form: {} } } };
if (version !== "legacy") options.versionNegotiation = { mode: { pin: version } };
const client = new Client({ name: "asking", version: "1" }, options);

const asked = [];
const answers = {
  "elicitation/create": { action: "accept", content: { allow: true } },
  "roots/list": { roots: [{ uri: pathToFileURL(root).href }] },
};
for (const [method, answer] of Object.entries(answers)) {
  client.setRequestHandler(method, () => (asked.push(method), answer));
}

async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, JSON.stringify(result));
  return result.structuredContent;
}

await client.connect(new StdioClientTransport({ command, env: process.env }));
const { sessionId } = await call("open_browser_session", { url });
await call("take_snapshot", { sessionId, path: "page.txt" });
await client.close();
console.log(asked.join(" "));
