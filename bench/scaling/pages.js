// Seeing and clicking on pages of several shapes.
/** @import {Installation} from "../lib/installation.js" */
/** @import {Site} from "../lib/site.js" */
/** @import {Growth} from "./growth.js" */
import { processesOf, watchPeaks } from "../lib/processes.js";
import { SCALES } from "./growth.js";

/**
 * @param {number} count
 * @param {(n: number) => string} part
 */
const repeat = (count, part) => Array.from({ length: count }, (_, n) => part(n)).join("");

const link = (/** @type {number} */ n) => `<a href="item/${n}">Item ${n}</a>`;

/** Each has 2,000 to 2,500 elements at the usual size. @type {Record<string, (scale: number) => string>} */
const SHAPES = {
  "A long table": (scale) =>
    `<table><tr><th>Item<th>Total<th>Refund${repeat(400 * scale, (n) => `<tr><td>${link(n)}<td>${n}.00<td><button>Refund</button>`)}</table>`,
  "A wide table": (scale) =>
    `<table><tr>${repeat(60 * scale, (n) => `<th>Day ${n}`)}${repeat(20, (row) => `<tr>${repeat(60 * scale, (n) => `<td>${link(row * 1000 + n)}`)}`)}</table>`,
  "A long list": (scale) => `<ul>${repeat(800 * scale, (n) => `<li>${link(n)} is <b>in stock</b>`)}</ul>`,
  // Chrome's parser nests no deeper than 512.
  "Deep nesting": (scale) => repeat(20, () => repeat(50 * scale, (n) => `<div>Reply to ${link(n)}`) + "</div>".repeat(50 * scale)),
  "Many controls": (scale) =>
    `<form>${repeat(250 * scale, (n) => `<p><label for="f${n}">Field ${n}</label><input id="f${n}" value="${n}">
      <label><input type="checkbox">Keep ${n}</label><select aria-label="Size ${n}"><option>S<option>M</select>`)}</form>`,
};

const END = `<p>The last words</p><button id="last" onclick="this.after('It was pressed')">Press</button>`;
const AT_REST = "new Promise((done) => requestAnimationFrame(() => requestIdleCallback(done)))";

/**
 * Follows every cursor.
 * @param {Installation} berth
 * @param {string} tool
 * @param {string} sessionId
 */
async function lastPart({ server }, tool, sessionId) {
  for (let cursor; ; ) {
    const part = await server.text(tool, { sessionId, cursor, maxChars: 45_000 });
    cursor = part.match(/^\[more: cursor=(\w+)/m)?.[1];
    if (!cursor) return part;
  }
}

/**
 * @param {Installation} berth
 * @param {Site} site
 * @param {Growth} growth
 * @param {number} rounds
 */
export async function pages(berth, site, growth, rounds) {
  const { server } = berth;
  const url = site.route("shaped", (path) => {
    const [shape, scale] = decodeURIComponent(path).split("/");
    return { body: `<!doctype html><title>${shape}</title><main>${shape && SHAPES[shape](Number(scale))}${END}</main>` };
  });
  for (let round = 0; round < rounds; round++) {
    for (const [shape, scale] of Object.keys(SHAPES).flatMap((shape) => SCALES.map((scale) => /** @type {const} */ ([shape, scale])))) {
      const sessionId = await berth.open(url);
      await berth.evaluate(sessionId, AT_REST);
      const working = (await processesOf(berth.env.STATE_DIR)).filter(({ kind }) => ["renderer", "berth-listener"].includes(kind));
      const added = await watchPeaks(working.map(({ pid }) => pid));
      await server.call("navigate", { sessionId, url: `${url}${shape}/${scale}`, observe: false });
      await berth.evaluate(sessionId, AT_REST);

      /** @type {[string, () => Promise<string>, string][]} */
      const calls = [
        ["a whole snapshot", () => lastPart(berth, "take_snapshot", sessionId), "The last words"],
        ["`find`", () => server.text("take_snapshot", { sessionId, find: "last words" }), "The last words"],
        ["`read_page`", () => lastPart(berth, "read_page", sessionId), "The last words"],
        ["a click", () => server.text("click", { sessionId, selector: "#last" }), "It was pressed"],
      ];
      for (const [title, call, wanted] of calls) await growth.time(`${shape}: ${title}`, scale, call, wanted);
      growth.add(`${shape}: memory added, MB`, scale, await added());
      await server.call("close_browser_session", { sessionId });
    }
  }
}
