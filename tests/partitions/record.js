// What happened in a run: a log of events, the figures, and the promises that Berth broke.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Nothing in a run takes this long unless it hangs, however busy the machine is. */
const PATIENCE_MS = 90_000;

export class Record {
  violations = [];
  #counts = new Map();
  #times = new Map();

  constructor(path) {
    this.path = path;
  }

  note(event) {
    appendFileSync(this.path, `${new Date().toISOString()} ${event.replaceAll("\n", " | ")}\n`);
  }

  violation(what) {
    this.note(`VIOLATION ${what}`);
    if (!this.violations.includes(what)) this.violations.push(what);
  }

  count(figure) {
    this.#counts.set(figure, (this.#counts.get(figure) ?? 0) + 1);
  }

  time(figure, ms) {
    this.#times.set(figure, [...(this.#times.get(figure) ?? []), ms]);
  }

  table() {
    const spread = (times) => {
      const sorted = times.toSorted((a, b) => a - b);
      return [sorted[sorted.length >> 1], sorted.at(-1)].map((ms) => (ms / 1000).toFixed(1)).join(" / ");
    };
    const rows = [
      ...[...this.#counts].sort(),
      ...[...this.#times].sort().map(([figure, times]) => [`${figure}, median / longest of ${times.length}, s`, spread(times)]),
      ["Violations", this.violations.length],
    ];
    return ["| Figure | Value |", "|---|--:|", ...rows.map((row) => `| ${row.join(" | ")} |`)].join("\n");
  }
}

/** Waits for the work, and fails if it hangs. */
export function inTime(what, work) {
  let timer;
  const late = new Promise((_, reject) => {
    timer = setTimeout(reject, PATIENCE_MS, new Error(`Waited ${PATIENCE_MS / 1000} s in vain for ${what}.`));
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Tries again and again until the attempt gives something true, and returns that. */
export async function until(what, attempt, pauseMs = 200) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(pauseMs)) {
    const result = await inTime(what, attempt());
    if (result) return result;
  }
  throw new Error(`Waited ${PATIENCE_MS / 1000} s in vain for ${what}.`);
}
