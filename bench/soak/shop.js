// The ordinary site, and the witness: what it was sent is what happened.
/** @import {Exchange, Site} from "../lib/site.js" */
/** @import {Findings} from "./findings.js" */
import { json, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** Finds the names of agents, which are in all their addresses, logins and orders. */
export const USER = /agent\d\d/g;

/** Long enough that some kills fall between an order's arrival and its answer. */
const PAYING_MS = 400;

/** What the shop itself answers where a mock may. */
export const LIST_PRICE = "The list price";

/** A login is `USER.NUMBER`, in an HttpOnly session cookie, localStorage and IndexedDB. */
const ACCOUNT = `<script>
const result = (request) => new Promise((ok, fail) => {
  request.onsuccess = () => ok(request.result);
  request.onerror = () => fail(request.error);
});
async function withStore(mode, work) {
  const opening = indexedDB.open("account");
  opening.onupgradeneeded = () => opening.result.createObjectStore("logins");
  const database = await result(opening);
  const transaction = database.transaction("logins", mode);
  const request = work(transaction.objectStore("logins"));
  await new Promise((ok, fail) => { transaction.oncomplete = ok; transaction.onabort = fail; });
  database.close();
  return request.result;
}
async function tell() {
  const stored = [localStorage.login, await withStore("readonly", (store) => store.get("login"))];
  await fetch("holds" + location.search, { method: "POST", body: JSON.stringify(stored) });
  document.body.append("The shop knows.");
}
async function logIn(login) {
  await fetch("login" + location.search, { method: "POST", body: login });
  localStorage.login = login;
  await withStore("readwrite", (store) => store.put(login, "login"));
  await tell();
}
</script>`;

/** @type {Record<string, (query: URLSearchParams) => string>} */
const PAGES = {
  check: () => `${ACCOUNT}<body onload="localStorage.removeItem('junk'); tell()">`,
  login: (query) => `${ACCOUNT}<input id="name" aria-label="Name">
    <button onclick="logIn('${query.get("login")}')">Log in</button>`,
  // `press` tells a second press from a request that was sent twice.
  order: (query) => `<form method="post" action="pay?${query}" onsubmit="press.value = Math.random()">
      <input id="note" aria-label="Note"><input type="hidden" name="press"><button id="submit">Pay</button></form>
    <button id="script" onclick="pay()">Pay here</button>
    <p style="position: relative"><button id="covered" onclick="pay()">Pay later</button>
      <span style="position: absolute; inset: 0; background: white"></span></p>
    <script>const pay = async () => {
      const reply = await fetch("pay?${query}", { method: "POST", body: "press=" + Math.random() });
      document.body.append(await reply.text());
    }</script>`,
  quote: () => `<body><script>(async () => {
      const price = await (await fetch("price" + location.search)).text();
      await fetch("quoted" + location.search, { method: "POST", body: price });
      document.body.append("The shop knows.");
    })()</script>`,
  pay: () => "Nothing was ordered.",
  catalogue: (query) => {
    const row = (/** @type {number} */ n) => `<tr><td>Lamp ${n}<td>${n}.00<td><a href="catalogue?${query}">Details</a>`;
    return `<main><table>${Array.from({ length: 100 }, (_, n) => row(n)).join("")}</table></main>
      <script>console.log("Catalogue of ${query.get("as")}")</script>`;
  },
};

/** @param {Exchange} exchange */
const cookieOf = ({ request }) => request.headers.cookie?.match(/\blogin=([\w.]+)/)?.[1];

/**
 * Every address has its agent's name as `as`, so each request shows whether it carries another's cookie.
 * @param {Exchange} exchange
 * @param {Findings} findings
 */
export function checkSender(exchange, findings) {
  const [user, cookie] = [exchange.query.get("as"), cookieOf(exchange)];
  if (cookie && !cookie.startsWith(`${user}.`)) findings.fault("strayData", `${user} sent the cookie ${cookie}`);
}

export class Shop {
  /** What a page found in its cookie, localStorage and IndexedDB, by the `id` of its address. */
  held = /** @type {Map<string, {logins: (string | null | undefined)[], at: number}>} */ (new Map());
  /** The price that a page was told, by the `id` of its address. */
  quoted = /** @type {Map<string, string>} */ (new Map());
  /** The body of each request that paid, by the `id` of its order. */
  paid = /** @type {Map<string, string[]>} */ (new Map());

  /**
   * @param {Site} site
   * @param {Findings} findings
   */
  constructor(site, findings) {
    this.url = site.routeRaw("shop", async (exchange) => {
      const { path, query, request, response } = exchange;
      checkSender(exchange, findings);
      response.setHeader("cache-control", "no-store");
      if (request.method === "POST") return response.end(await this.#take(exchange));
      if (path === "price") return response.end(LIST_PRICE);
      response.end(`<!doctype html><title>Shop</title><h1>Hello, ${cookieOf(exchange) ?? "guest"}</h1>${PAGES[path](query)}`);
    });
  }

  /** @param {Exchange} exchange */
  async #take(exchange) {
    const { path, query, request, response } = exchange;
    const id = String(query.get("id"));
    if (path === "login") response.setHeader("set-cookie", `login=${await text(request)}; Path=/; HttpOnly`);
    if (path === "holds") {
      const stored = /** @type {(string | null)[]} */ (await json(request));
      this.held.set(id, { logins: [cookieOf(exchange), ...stored], at: performance.now() });
    }
    if (path === "quoted") this.quoted.set(id, await text(request));
    if (path !== "pay") return "";
    const body = await text(request);
    this.paid.set(id, [...(this.paid.get(id) ?? []), body]);
    await sleep(PAYING_MS);
    return `Receipt for ${id}`;
  }
}
