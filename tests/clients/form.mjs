// Calls every tool through the official client, which throws on a result that breaks its output
// schema: node form.mjs BERTH_MCP URL
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, url] = process.argv.slice(2);
const client = new Client({ name: "berth-tests", version: "1" });
const transportErrors = [];
client.onerror = (error) => transportErrors.push(error);
await client.connect(new StdioClientTransport({ command, env: process.env }));

// The client checks results only against the schemas that it has listed.
const { tools } = await client.listTools();
const called = new Set();

async function call(name, args = {}) {
  called.add(name);
  const result = await client.callTool({ name, arguments: args });
  const text = result.content.map((block) => block.text ?? "").join("\n");
  assert.ok(!result.isError, `${name}: ${text}`);
  return { text, data: result.structuredContent, content: result.content };
}

const { sessionId, page } = (await call("open_browser_session", { url })).data;
const use = (name, args) => call(name, { sessionId, ...args });

function refOf(control) {
  const found = page.match(new RegExp(`\\[(\\w+)\\] ${control}`));
  assert.ok(found, `no ${control} in:\n${page}`);
  return found[1];
}

await use("type", { ref: refOf('textbox "Name"'), text: "Zoë Ada" });
await use("press_key", { ref: refOf('checkbox "Gift wrap"'), key: "Space" });
assert.match((await use("take_snapshot")).text, /"Gift wrap" checked/);
await use("scroll", { ref: refOf('button "Send"') });
await use("move_mouse", { ref: refOf('button "Send"') });
await use("click", { ref: refOf('button "Send"') });
await use("wait_for", { text: "Thanks, Zoë Ada" });

assert.deepEqual((await use("evaluate", { expression: "[location.pathname, null]" })).data.result, ["/order", null]);
assert.equal((await use("evaluate", { expression: "undefined" })).data.result, null);
assert.ok((await use("take_screenshot")).content.some((block) => block.mimeType === "image/png"));

assert.equal((await use("new_page")).data.index, 1);
assert.equal((await use("navigate", { url })).data.status, 200);
assert.equal((await use("switch_tab", { tabIndex: 0 })).data.index, 0);
assert.deepEqual((await use("list_pages")).data.pages.map((tab) => tab.active), [true, false]);
await use("close_tab", { tabIndex: 1 });
assert.equal((await use("get_status")).data.principal, "owner");
assert.equal((await call("list_browser_sessions")).data.sessions[0].pageCount, 1);
assert.equal((await use("save_browser_state", { name: "shop" })).data.name, "shop");
assert.equal((await use("load_browser_state", { name: "shop" })).data.name, "shop");
assert.equal((await call("list_browser_states")).data.states.length, 1);
assert.equal((await call("delete_browser_state", { name: "shop" })).data.removed, true);
await use("start_profiling");
await use("evaluate", { expression: "console.error(new Error('shown')); for (const end = Date.now() + 100; Date.now() < end; );" });
assert.ok((await use("stop_profiling")).data.longTasks.length > 0);
assert.equal((await use("list_visits")).data.visits.length, 3);
assert.equal((await use("list_console_messages")).data.messages[0].type, "error");
const [order] = (await use("list_network_requests", { find: "POST" })).data.requests;
assert.match((await use("list_network_requests", { id: order.id })).data.requests[0].body, /Thanks/);
assert.equal((await use("extract", { each: "body" })).data.count, 1);
assert.equal((await use("mock_requests", { url: "**/api", status: 500 })).data.mocks[0].hits, 0);
assert.equal((await use("inspect_element", { selector: "body" })).data.box.x, 8);
assert.equal((await use("measure_page")).data.cls, 0);
assert.equal((await use("site_data", { kind: "cookie", name: "a", value: "1" })).data.items[0].name, "a");
const place = { locale: "de-DE", geolocation: { latitude: 52.5, longitude: 13.4 } };
assert.equal((await use("configure_session", place)).data.locale, "de-DE");
assert.equal((await use("set_stealth", { enabled: true })).data.stealth, true);
assert.equal((await use("get_stealth")).data.stealth, true);
const { token } = (await use("request_human_takeover")).data;
assert.equal((await call("await_human_takeover", { token, timeout: 0 })).data.completed, false);
assert.deepEqual((await call("list_credentials")).data.credentials, []);
await use("close_browser_session");

// An error from a tool with an output schema must arrive as a result too.
const refused = await client.callTool({ name: "list_pages", arguments: { sessionId } });
assert.match(refused.content[0].text, /^error\[no_such_session\]: /);

const uncalled = tools.filter((tool) => tool.outputSchema && !called.has(tool.name));
assert.deepEqual(uncalled.map((tool) => tool.name), [], "each output schema needs a call in this script");
assert.deepEqual(transportErrors, []);
await client.close();
