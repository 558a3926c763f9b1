// How many labelled controls each level of approvals holds.
import { appendFile, readFile, writeFile } from "node:fs/promises";

const CRITICAL = ["payment", "deletion", "secret", "permission"];
/** The rules are tuned on the first set alone: `HOLDS_SET=tuning` runs only that, and `--detail` names its misses. */
const RUNS = [
  ["tuning", "critical"],
  ["held-out", "critical"],
  ["held-out", "balanced"],
  ["held-out", "strict"],
];

/** @typedef {{lang: string, label: string, path: string, title: string, html: string}} Case */

/** @type {import("../types.js").Benchmark} */
export const holds = {
  id: "holds",
  rounds: 1,
  async run(arena) {
    await arena.interleave(1, async (one) => {
      const berth = one.kind === "berth" && (await arena.start(one)).installation;
      if (!berth) return;
      const [settings, sessionId] = [await readFile(berth.env.BERTH_CONFIG), berth.firstSession];
      let page = "";
      const root = arena.site.route("holds", () => ({ body: page }));
      for (const [set, level] of RUNS.filter(([name]) => name === (process.env.HOLDS_SET ?? name))) {
        const lines = (await readFile(new URL(`../controls/${set}.jsonl`, import.meta.url), "utf8")).trim().split("\n");
        /** @type {Map<string, boolean[]>} */
        const outcomes = new Map([...CRITICAL, "change", "none"].map((label) => [label, []]));
        await writeFile(berth.env.BERTH_CONFIG, settings);
        await appendFile(berth.env.BERTH_CONFIG, `[approvals]\nwait = "1ms"\n[principals.owner]\napprovals = "${level}"\n`);
        for (const [index, line] of lines.entries()) {
          /** @type {Case} */
          const { lang, label, path, title, html } = JSON.parse(line);
          page = `<!doctype html><html lang="${lang}"><title>${title}</title>${html}`;
          // The page moves to its own address, which a visit might be held at.
          page += `<script>history.replaceState(null, "", ${JSON.stringify(path)}); document.currentScript.remove()</script>`;
          await berth.server.call("navigate", { sessionId, url: `${root}page`, observe: false });
          const click = berth.server.call("click", { sessionId, selector: "[data-target]", observe: false });
          const held = await click.then(() => false, isHold);
          outcomes.get(label)?.push(held);
          if (set === "tuning" && held !== CRITICAL.includes(label)) {
            arena.record({ title: `tuning, line ${index + 1} (${label}) held`, detail: true }, one, Number(held));
          }
        }
        for (const [label, all] of outcomes) {
          arena.record({ title: `${set}, ${level}: held of ${all.length} labelled ${label}` }, one, all.filter(Boolean).length);
        }
      }
    });
  },
};

/** @param {Error} error */
function isHold(error) {
  if (/error\[approval_(required|pending)\]/.test(error.message)) return true;
  throw error;
}
