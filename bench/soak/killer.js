// Kills processes of one installation, and remembers when.
/** @import {Findings} from "./findings.js" */
/** @import {Random} from "./random.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { processesOf } from "../lib/processes.js";

const BETWEEN_KILLS_MS = /** @type {const} */ ([3000, 20_000]);
/** For how long after a kill a page may still run in a Chrome that is about to go. */
const AFTERMATH_MS = 2000;
/** The daemons of a killed supervisor stop by themselves, which takes the listener up to 10 s. */
const SUPERVISORS_AFTERMATH_MS = 12_000;

export const RENDERERS = ["renderer"];
export const CHROME = ["renderer", "renderer", "browser", "StorageService", "zygote", "gpu-process"];
export const DAEMONS = ["supervisor", "berth-listener", "berth-egress", "berth-reaper", "berth-takeover"];
export const EVERYTHING = [...CHROME, ...DAEMONS, "berth-listener", "berth-egress", "berth-mcp", "berth-mcp"];

/** The kinds whose death can take what a page has just stored. */
export const HOLD_PAGES = [...CHROME, "supervisor", "berth-listener"];
/** Those whose death can also end a request on its way. */
export const CARRY_REQUESTS = [...HOLD_PAGES, "berth-egress"];

export class Killer {
  /** @type {{kind: string, pid: number, at: number}[]} */
  kills = [];

  /**
   * @param {string} stateDir
   * @param {number} spared the benchmark's own `berth-mcp`
   * @param {Random} random
   * @param {Findings} findings
   */
  constructor(stateDir, spared, random, findings) {
    this.stateDir = stateDir;
    this.spared = spared;
    this.random = random;
    this.findings = findings;
  }

  /**
   * Goes through `kinds` in a new order each time, so that a short run meets many of them.
   * @param {string[]} kinds
   * @param {number} ms
   * @param {AbortSignal} signal
   */
  async rage(kinds, ms, signal) {
    const end = performance.now() + ms;
    for (;;) {
      for (const kind of this.random.shuffled(kinds)) {
        const [pause, left] = [this.random.between(...BETWEEN_KILLS_MS), end - performance.now()];
        await sleep(Math.max(0, Math.min(pause, left)), undefined, { signal });
        if (pause >= left) return;
        await this.#kill(kind, this.random.between(0, 2 ** 30));
      }
    }
  }

  /**
   * @param {string} kind
   * @param {number} which
   */
  async #kill(kind, which) {
    const among = (await processesOf(this.stateDir)).filter((one) => one.kind === kind && one.pid !== this.spared);
    if (!among.length) return;
    const { pid } = among[which % among.length];
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      return;
    }
    this.kills.push({ kind, pid, at: performance.now() });
    this.findings.log(`KILL ${kind} ${pid}`);
    this.findings.count(`kill ${kind}`);
  }

  /**
   * Whether a kill of one of these kinds was at work between those times.
   * @param {string[]} kinds
   * @param {number} from
   * @param {number} to
   */
  struck(kinds, from, to) {
    return this.kills.some(({ kind, at }) => {
      const over = at + (kind === "supervisor" ? SUPERVISORS_AFTERMATH_MS : AFTERMATH_MS);
      return kinds.includes(kind) && at <= to && over >= from;
    });
  }
}
