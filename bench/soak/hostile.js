// Pages that misbehave. Each has a button, and asks only its own site for anything.
/** @import {Exchange, Site} from "../lib/site.js" */
/** @import {Findings} from "./findings.js" */
import { checkSender } from "./shop.js";

/** In these, `at(name)` is the address of another of these pages. */
const SCRIPTS = {
  "loop-while-loading": "for (;;);",
  "loop-later": "setTimeout(() => { for (;;); }, 300)",
  "loop-again": "setInterval(() => { for (;;); }, 1)",
  "loop-on-click": "onclick = () => { for (;;); }",
  "loop-of-promises": "onload = () => setTimeout(function again() { Promise.resolve().then(again) })",
  "loop-on-leaving": "onpagehide = () => { for (;;); }",
  "console-flood": "setInterval(() => { for (let n = 0; n < 500; n++) console.log(location.search, n, { n }) })",
  "error-flood": "setInterval(() => { Promise.reject(new Error(location.search)); null.x })",
  "request-flood": "for (let n = 0; n < 20; n++) (async () => { for (;;) await fetch(at('empty')) })()",
  "dialog-storm": "setTimeout(() => { for (;;) { alert(location.search); confirm('Sure?'); prompt('Why?') } }, 100)",
  popups: "for (let n = 0; n < 12; n++) open(at('empty'))",
  "memory-hog": "const all = []; setInterval(() => all.length < 30 && all.push(new Uint8Array(1e7).fill(1)), 50)",
  "huge-dom": "document.write('<p>A line with <a href=#>a link</a>'.repeat(10000))",
  "restless-dom": "setInterval(() => { out.innerHTML = `<p>${Math.random()}`.repeat(300) }, 20)",
  frames: "for (let n = 0; n < 20; n++) out.append(Object.assign(document.createElement('iframe'), { src: at('empty') }))",
  workers: "for (let n = 0; n < 4; n++) new Worker(at('worker'))",
  "storage-churn": "setInterval(() => { localStorage.junk = String(Math.random()).repeat(5000) }, 50)",
  "history-flood": "setInterval(() => history.pushState(0, '', '#' + Math.random()), 5)",
  "reload-loop": "setTimeout(() => location.reload(), 100)",
  "hanging-requests": "for (let n = 0; n < 4; n++) fetch(at('silence'))",
  downloads: "for (let n = 0; n < 3; n++) Object.assign(document.createElement('a'), { href: at('file'), download: '' }).click()",
  beforeunload: "onbeforeunload = (event) => event.preventDefault()",
};

const ATTACHMENT = { "content-type": "application/octet-stream", "content-disposition": "attachment; filename=data.bin" };

/**
 * @param {Exchange} exchange
 * @param {string | Buffer} chunk
 */
function trickle({ response }, chunk) {
  const timer = setInterval(() => response.writableNeedDrain || response.write(chunk), 100);
  response.on("close", () => clearInterval(timer));
}

/** @type {Record<string, (exchange: Exchange) => unknown>} */
const RESPONSES = {
  silence: () => {},
  "endless-page": (exchange) => trickle(exchange, "<p>And more. ".repeat(20)),
  "endless-file": (exchange) => (exchange.response.writeHead(200, ATTACHMENT), trickle(exchange, Buffer.alloc(200_000))),
  "redirect-loop": ({ response, query }) => response.writeHead(302, { location: `redirect-loop?${query}` }).end(),
  "cut-off": ({ response }) => response.writeHead(200, { "content-length": 1e6 }).write("<p>Half", () => response.destroy()),
  file: ({ response }) => response.writeHead(200, ATTACHMENT).end(Buffer.alloc(500_000)),
};

/** What those pages load. @type {typeof RESPONSES} */
const PARTS = {
  empty: ({ response }) => response.end("<p>Nothing"),
  worker: ({ response }) => response.writeHead(200, { "content-type": "text/javascript" }).end("setInterval(console.log, 5, 1)"),
};

export const HOSTILE = Object.keys({ ...SCRIPTS, ...RESPONSES });

/**
 * @param {Site} site
 * @param {Findings} findings
 */
export const serveHostile = (site, findings) =>
  site.routeRaw("hostile", (exchange) => {
    checkSender(exchange, findings);
    const respond = RESPONSES[exchange.path] ?? PARTS[exchange.path];
    if (respond) return respond(exchange);
    exchange.response.end(`<!doctype html><title>Hostile</title><button id="go">Go on</button><div id="out"></div>
      <script>const at = (name) => name + location.search; ${SCRIPTS[/** @type {keyof typeof SCRIPTS} */ (exchange.path)]}</script>`);
  });
