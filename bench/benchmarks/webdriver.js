// The same WebDriver commands on Berth and on ChromeDriver: a script, a new session, and the memory of ten.
/** @import {Arena} from "../lib/arena.js" */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../lib/mcp.js";
import { median, timed } from "../lib/measure.js";
import { livingIn, megabytes } from "../lib/processes.js";
import { timedVisit } from "./starting.js";

const SESSIONS = 10;
/** For what a command left running to end. */
const PAUSE_MS = 1500;
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

/** @typedef {{url: string, token: string, capabilities: object, home: string}} Endpoint */
/** @typedef {(path: string, body?: object | null) => Promise<any>} Send a null body deletes */

/**
 * @param {Endpoint} endpoint
 * @returns {Promise<Send>}
 */
async function newSession({ url, token, capabilities }) {
  /** @type {Send} */
  const send = async (path, body) => {
    const method = body === null ? "DELETE" : body ? "POST" : "GET";
    const response = await fetch(url + path, { method, headers: { authorization: `Bearer ${token}` }, body: body && JSON.stringify(body) });
    const { value } = /** @type {{value: any}} */ (await response.json());
    if (!response.ok) throw new Error(`${path}: ${value.message}`);
    return value;
  };
  const { sessionId } = await send("/session", { capabilities: { alwaysMatch: capabilities } });
  return (path, body) => send(`/session/${sessionId}${path}`, body);
}

/** A form above a table of 150 rows, with listeners on the document as most sites have. */
function shop() {
  const rows = Array.from({ length: 150 }, (_, n) => `<tr><td>Item ${n}<td>${n}.50<td><button onclick="total.value++">Add</button>`);
  return `<!doctype html><title>Shop</title><h1>Shop</h1><output id=total>0</output>
    <form action=done><label>Name <input name=name></label> <label>Street <input name=street></label> <label>Note <textarea name=note></textarea></label>
    <label><input type=checkbox name=gift> Gift</label> <select name=size><option>S<option>L</select> <button id=send>Send</button></form>
    <table>${rows.join("")}</table><script>for (const type of ["keydown", "input", "click"]) document.addEventListener(type, () => {})</script>`;
}

/**
 * Fifty commands of the kinds that suites send. It throws unless they had their effect.
 * @param {Send} send
 * @param {string} url
 * @param {number} patienceMs how long after the click on its button the form's address may come
 */
async function script(send, url, patienceMs) {
  const find = async (/** @type {string} */ value) => `/element/${(await send("/element", { using: "css selector", value }))[ELEMENT]}`;
  await send("/url", { url });
  await send("/title");
  for (const [name, text] of [["name", "Ada Lovelace"], ["street", "12 St James's Square"], ["note", "The quick brown fox jumps over the lazy dog"]]) {
    const field = await find(`[name=${name}]`);
    await send(`${field}/displayed`);
    await send(`${field}/clear`, {});
    await send(`${field}/value`, { text });
    await send(`${field}/property/value`);
  }
  for (const row of [1, 20, 75, 150]) {
    await send(`${await find(`tr:nth-child(${row}) td`)}/text`);
    await send(`${await find(`tr:nth-child(${row}) button`)}/click`, {});
  }
  const gift = await find("[name=gift]");
  await send(`${gift}/click`, {});
  await send(`${gift}/selected`);
  await send(`${await find("option:last-child")}/click`, {});
  await send("/elements", { using: "xpath", value: "//tr" });
  const total = await send("/execute/sync", { script: "return arguments[0].value", args: [{ [ELEMENT]: (await find("#total")).slice(9) }] });
  await send("/screenshot");
  await send(`${await find("#send")}/click`, {});
  let address = await send("/url");
  for (const end = Date.now() + patienceMs; address === url && Date.now() < end; ) address = await send("/url");
  await send(`${await find("h1")}/text`);
  await send("/source");
  await send("/cookie");
  await send("/back", {});
  if (total !== "4" || !/name=Ada\+Lovelace.*lazy\+dog&gift=on&size=L/.test(address)) throw new Error(`The script ended with ${total} at ${address}.`);
}

/** @param {Arena} arena */
async function startChromeDriver(arena) {
  const { dir, env, chrome } = await arena.launch();
  const { url: port, stop } = await listen("sh", ["-c", "exec chromedriver --port=0 >&2"], { env }, /successfully on port (\d+)/);
  const args = ["--headless", "--window-size=1280,887", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  return { url: `http://127.0.0.1:${port}`, token: "", capabilities: { "goog:chromeOptions": { binary: chrome, args } }, home: dir, stop };
}

/** @type {import("../types.js").Benchmark} */
export const webdriver = {
  id: "webdriver",
  rounds: 9,
  async run(arena, rounds) {
    const page = arena.site.route("driven", (path) => ({ body: path ? "<!doctype html><h1>Done</h1>" : shop() }));
    await arena.alone(async (berth, record) => {
      /** @type {(title: string, values: number[], atMost?: number) => void} */
      const compare = (title, [ours, theirs], atMost) => {
        record({ title: `${title}: Berth` }, ours);
        record({ title: `${title}: ChromeDriver` }, theirs);
        record({ title: `${title}: ratio`, targets: atMost ? [{ atMost }] : [] }, ours / theirs);
      };
      await berth.run(["allow", arena.site.host]);
      await berth.server.call("close_browser_session", { sessionId: berth.firstSession });
      const token = randomUUID();
      const launch = { env: { ...berth.env, MCP_HTTP_TOKEN: token } };
      const port = await listen(`${berth.bin}/berth-mcp`, ["--http", "127.0.0.1:0"], launch, /serving (\S+)\/mcp,/);
      const peer = await startChromeDriver(arena).catch((error) => port.stop().then(() => Promise.reject(error)));
      const endpoints = [{ url: `${port.url}/wd/hub`, token, capabilities: {}, home: berth.env.HOME }, peer];
      try {
        /** @type {{script: number, session: number, next: number}[][]} */
        const samples = [[], []];
        const first = [];
        await sleep(2 * PAUSE_MS);
        for (let turn = -2; turn < rounds * 2; turn++) {
          const at = Math.abs(turn) % 2;
          await sleep(PAUSE_MS);
          const { value: send, ms: session } = await timed(() => newSession(endpoints[at]));
          // ChromeDriver can answer a click before the form's navigation has begun. Berth must not.
          const patienceMs = endpoints[at] === peer ? PAUSE_MS : 0;
          // A session that is left open keeps ChromeDriver's Chrome, and so this program, running.
          const { ms } = await timed(() => script(send, page, patienceMs)).finally(() => send("", null));
          // As a suite does that has a session for each test.
          const { value: another, ms: next } = await timed(() => newSession(endpoints[at]));
          await another("", null);
          if (turn >= 0) samples[at].push({ script: ms, session, next });
          else first.push(session);
        }
        const medians = (/** @type {"script" | "session" | "next"} */ kind) => samples.map((all) => median(all.map((it) => it[kind])));
        compare("WebDriver, 50 commands, ms", medians("script"), 1);
        compare("WebDriver, the first session, which starts Chrome, ms", first);
        compare("WebDriver, a new session, ms", medians("session"), 1 / 3);
        compare("WebDriver, a new session right after another, ms", medians("next"), 1 / 3);

        const memory = [];
        // ChromeDriver goes last, when Berth's Chrome has stopped, or they would share the pages of Chromium's program.
        for (const endpoint of endpoints) {
          const all = [];
          while (all.length < SESSIONS) {
            const send = await newSession(endpoint);
            await timedVisit(arena.site, (url) => send("/url", { url }));
            all.push(send);
          }
          await sleep(2 * PAUSE_MS);
          memory.push(await megabytes(await livingIn(endpoint.home), "Pss"));
          for (const send of all) await send("", null);
          await berth.run(["down"]);
        }
        compare("WebDriver, memory with ten sessions, MB", memory, 0.5);
      } finally {
        await Promise.all([port.stop(), peer.stop()]);
      }
    });
  },
};
