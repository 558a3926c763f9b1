// Kills and stops processes of one installation, and remembers when.
/** @import {Findings} from "./findings.js" */
/** @import {Random} from "./random.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { kindOf, processesOf } from "../lib/processes.js";

const BETWEEN_STRIKES_MS = /** @type {const} */ ([3000, 20_000]);
/** For how long after a kill a page may still run in a Chrome that is about to go. */
const AFTERMATH_MS = 2000;
/** The daemons of a killed supervisor stop by themselves, which takes the listener up to 10 s. */
const SUPERVISORS_AFTERMATH_MS = 12_000;
/** Berth replaces a stopped process of Chrome's after 14 s, and a stopped daemon after 20 s and 10 s to end. */
const LONGEST_HANG_MS = 60_000;
const LOOK_EVERY_MS = 250;

export const PORT = "berth-mcp --http";
/** Every process at once, as when the machine loses power. What the kernel has not yet written is not lost by it. */
const ALL = "every process at once";
/** A victim whose kind follows this is stopped with `SIGSTOP`, and Berth must replace it. */
const HUNG = "hung ";

export const DAEMONS = ["supervisor", "berth-listener", "berth-egress", "berth-reaper", "berth-takeover"];
const OF_CHROME = ["renderer", "renderer", "browser", "StorageService", "zygote", "gpu-process"];
const hung = (/** @type {string[]} */ kinds) => kinds.map((kind) => HUNG + kind);

export const RENDERERS = ["renderer", "renderer", "renderer", ...hung(["renderer"])];
export const CHROME = [...OF_CHROME, ...hung(["renderer", "browser", "StorageService"])];
export const EVERYTHING = [
  ...CHROME,
  ...DAEMONS,
  ...["berth-listener", "berth-egress", "berth-mcp", "berth-mcp", PORT, PORT, ALL, ALL],
  ...hung(["berth-listener", "berth-egress", "berth-takeover"]),
];

/** The kinds whose death can take what a page has just stored. */
export const HOLD_PAGES = [...OF_CHROME, "supervisor", "berth-listener"];
/** Those whose death can also end a request on its way. */
export const CARRY_REQUESTS = [...HOLD_PAGES, "berth-egress"];

/**
 * Says whether the process was still there to get the signal.
 * @param {number} pid
 * @param {NodeJS.Signals} signal
 */
function send(pid, signal) {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

export class Killer {
  /** Each lasts from the signal until the process has ended. @type {{kind: string, pid: number, from: number, until: number}[]} */
  strikes = [];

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
   * Goes through `victims` in a new order each time, so that a short run meets many of them.
   * @param {string[]} victims
   * @param {number} ms
   * @param {AbortSignal} signal
   */
  async rage(victims, ms, signal) {
    const end = performance.now() + ms;
    for (;;) {
      for (const victim of this.random.shuffled(victims)) {
        const [pause, left] = [this.random.between(...BETWEEN_STRIKES_MS), end - performance.now()];
        await sleep(Math.max(0, Math.min(pause, left)), undefined, { signal });
        if (pause >= left) return;
        await this.#strike(victim, this.random.between(0, 2 ** 30));
      }
    }
  }

  /**
   * @param {string} victim
   * @param {number} which of the processes of its kind
   */
  async #strike(victim, which) {
    const all = (await processesOf(this.stateDir)).filter(({ pid }) => pid !== this.spared);
    if (victim === ALL) return this.#killAll(all);
    const among = all.filter(({ kind }) => kind === victim.replace(HUNG, ""));
    const chosen = among[which % among.length];
    if (!chosen) return;
    if (victim.startsWith(HUNG)) return this.#hang(chosen);
    if (this.#kill(chosen)) this.findings.count(`kill ${victim}`);
  }

  /** @param {{kind: string, pid: number}} victim */
  #kill({ kind, pid }) {
    if (!send(pid, "SIGKILL")) return false;
    this.strikes.push({ kind, pid, from: performance.now(), until: performance.now() });
    this.findings.log(`KILL ${kind} ${pid}`);
    return true;
  }

  /** They are stopped first, so that none can act on another's death. @param {{kind: string, pid: number}[]} all */
  #killAll(all) {
    for (const { pid } of all) send(pid, "SIGSTOP");
    for (const one of all) this.#kill(one);
    this.findings.count(`kill ${ALL}`);
  }

  /** @param {{kind: string, pid: number}} victim */
  async #hang({ kind, pid }) {
    if (!send(pid, "SIGSTOP")) return;
    const strike = { kind, pid, from: performance.now(), until: Infinity };
    this.strikes.push(strike);
    this.findings.log(`HANG ${kind} ${pid}`);
    this.findings.count(`hang ${kind}`);
    while ((await kindOf(pid)) === kind) {
      if (performance.now() > strike.from + LONGEST_HANG_MS) {
        this.findings.fault("stillHung", `${kind} ${pid} is still stopped after ${LONGEST_HANG_MS / 1000} s`);
        send(pid, "SIGKILL");
        break;
      }
      await sleep(LOOK_EVERY_MS);
    }
    strike.until = performance.now();
    this.findings.log(`GONE ${kind} ${pid}`);
  }

  /**
   * Whether a strike at one of these kinds was at work between those times.
   * @param {string[]} kinds
   * @param {number} start
   * @param {number} end
   */
  struck(kinds, start, end) {
    return this.strikes.some(({ kind, from, until }) => {
      const over = until + (kind === "supervisor" ? SUPERVISORS_AFTERMATH_MS : AFTERMATH_MS);
      return kinds.includes(kind) && from <= end && over >= start;
    });
  }
}
