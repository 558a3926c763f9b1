// Whole snapshots of real pages: their tokens, their time, and what Berth's leave out.
/** @import {Contestant, Driver, Measure} from "../types.js" */
/** @import {Arena} from "../lib/arena.js" */
import { floor } from "../contestants/floor.js";
import { dropped, resembles, survey } from "../lib/audit.js";
import { sum, timed, tokens } from "../lib/measure.js";
import { servePages } from "../lib/pages.js";

/** @type {Measure} */
const TOKENS = {
  title: "The same, tokens",
  headline: "Snapshots of nine real pages, tokens",
  targets: [{ atMost: 1.2, times: "floor" }],
};
/** @type {Measure} */
const TIME = {
  title: "Whole snapshots of nine pages, ms",
  headline: "Snapshots of nine real pages, ms",
  targets: [{ atMost: 0.3, times: "best peer" }],
};
/** @type {Measure} */
const FOREIGN_TIME = { title: "With style sheets from another origin, ms", targets: TIME.targets };
const TOKENS_A_CONTROL = 4;

/**
 * Loads a page and lets it come to rest, so that its own start-up is not counted as the snapshot's time.
 * @param {Driver} driver
 * @param {string} url
 */
async function visit(driver, url) {
  await driver.navigate(url);
  const idle = "new Promise((done) => requestIdleCallback(done, { timeout: 2000 }))";
  const at = await driver.evaluate(`document.fonts.ready.then(() => ${idle}).then(() => location.href)`);
  if (!at.includes(url)) throw new Error(`${url} did not load: ${at}`);
}

/**
 * @param {Arena} arena
 * @param {Contestant} one
 * @param {{name: string, shown: import("../lib/audit.js").Survey, value: string[]}[]} taken
 */
async function recordTokens(arena, one, taken) {
  const costs = taken.map(({ shown, value }) =>
    one === floor ? tokens(shown.text) + TOKENS_A_CONTROL * shown.controls.length : sum(value.map(tokens)),
  );
  arena.record(TOKENS, one, sum(costs));
  for (const [n, { name, value }] of taken.entries()) {
    arena.record({ title: `${name}, tokens`, detail: true }, one, costs[n]);
    await arena.save(`${name}.${one.id}.txt`, value.join("\n"));
  }
}

/**
 * @param {Arena} arena
 * @param {number} rounds
 * @param {boolean} hasForeignStyles
 */
async function measure(arena, rounds, hasForeignStyles) {
  const variant = hasForeignStyles ? ", with foreign styles" : "";
  const surveyor = await arena.driver(floor);
  /** @type {{name: string, url: string, shown: import("../lib/audit.js").Survey}[]} */
  const pages = [];
  for (const { name, url } of servePages(arena.site, hasForeignStyles)) {
    await visit(surveyor, url);
    pages.push({ name, url, shown: JSON.parse(await surveyor.evaluate(`(${survey})()`)) });
  }

  await arena.interleave(rounds, async (one, round) => {
    const driver = await arena.driver(one);
    const taken = [];
    for (const page of pages) {
      await visit(driver, page.url);
      taken.push({ ...page, ...(await timed(driver.snapshot)) });
    }
    const wrong = taken.find(({ shown, value }) => !resembles(shown, value));
    if (wrong) throw new Error(`Its snapshot of ${wrong.name} lacks much of the page.`);
    arena.record(hasForeignStyles ? FOREIGN_TIME : TIME, one, sum(taken.map(({ ms }) => ms)));
    for (const { name, ms } of taken) arena.record({ title: `${name}${variant}, ms`, detail: true }, one, ms);
    if (round > 0) return;

    if (!hasForeignStyles) await recordTokens(arena, one, taken);
    if (one.kind !== "berth") return;
    const lost = taken.flatMap(({ name, shown, value }) =>
      dropped(shown, value).map((what) => `Dropped from ${name}: \`${what.replace(/\s+/g, " ").slice(0, 160)}\``),
    );
    arena.record({ title: `Texts and controls dropped${variant}`, targets: [{ atMost: 0 }] }, one, lost.length);
    arena.notes.push(...lost.slice(0, 10));
    await arena.save(hasForeignStyles ? "dropped-foreign.txt" : "dropped.txt", lost.join("\n"));
  });
}

/** @type {import("../types.js").Benchmark} */
export const snapshots = {
  id: "snapshots",
  rounds: 3,
  async run(arena, rounds) {
    await measure(arena, rounds, false);
    await measure(arena, rounds, true);
  },
};
