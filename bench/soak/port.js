// Keeps a `berth-mcp --http` running, as its systemd unit would, and gives out cables to it.
/** @import {ChildProcess} from "node:child_process" */
/** @import {Installation} from "../lib/installation.js" */
/** @import {Findings} from "./findings.js" */
/** @import {Killer} from "./killer.js" */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Cable } from "./cable.js";
import { PORT } from "./killer.js";

const RESTART_MS = 200;
const KEPT_LOG = 1_000_000;
/** More than the 16 connections to the listener that the port keeps for later calls. */
const CALLS_AT_ONCE = 24;

export class Port {
  /** Resolves once the port is served. Each process has a number of its own. @type {Promise<number>} */
  number = Promise.resolve(0);
  /** The token of each principal. @type {Map<string, string>} */
  tokens = new Map();
  /** The end of what its processes have logged. */
  log = "";
  /** @type {Cable[]} */
  #cables = [];
  /** @type {ChildProcess | undefined} */
  #child;
  #isStopped = false;

  /**
   * @param {Installation} berth
   * @param {Killer} killer
   * @param {Findings} findings
   */
  constructor(berth, killer, findings) {
    this.berth = berth;
    this.killer = killer;
    this.findings = findings;
  }

  /** @param {string[]} principals that get a token */
  async open(principals) {
    for (const name of principals) this.tokens.set(name, (await this.berth.run(["token", "add", name])).trim());
    await (this.number = this.#start());
  }

  /**
   * A process that ends before it serves has met the daemons while they were being killed, which is no fault.
   * @returns {Promise<number>}
   */
  async #start() {
    if (this.#isStopped) return 0;
    const [bin, env] = [this.berth.bin, /** @type {Record<string, string>} */ ({ ...this.berth.env, BERTH_ALLOW_PRIVATE: "" })];
    const child = (this.#child = spawn(`${bin}/berth-mcp`, ["--http", "127.0.0.1:0"], { env, cwd: env.HOME }));
    /** @type {Promise<number>} */
    const serving = new Promise((resolve) => {
      child.stderr.on("data", (chunk) => {
        this.log = (this.log + chunk).slice(-KEPT_LOG);
        const number = String(chunk).match(/serving http:\/\/127\.0\.0\.1:(\d+)/)?.[1];
        if (number) resolve(Number(number));
      });
    });
    const ended = once(child, "exit").then(() => 0);
    const number = await Promise.race([serving, ended]);
    if (!number) return sleep(RESTART_MS).then(() => this.#start());
    void ended.then(() => {
      if (this.#isStopped) return;
      const wasKilled = this.killer.strikes.some(({ pid }) => pid === child.pid);
      if (!wasKilled) this.findings.fault("crash", `the HTTP port has ended: ${this.log.slice(-300)}`);
      this.number = this.#start();
      for (const cable of this.#cables) cable.cut();
    });
    return number;
  }

  /**
   * The port keeps as many connections to the listener as it once needed at the same time, up to a bound. This takes it
   * to that bound, so that two readings can be compared.
   */
  async fillSpares() {
    const headers = { authorization: `Bearer ${[...this.tokens.values()][0]}`, expect: "100-continue" };
    const url = `http://127.0.0.1:${await this.number}/v1/tools/list_browser_states`;
    const calls = Array.from({ length: CALLS_AT_ONCE }, () => request(url, { method: "POST", headers, agent: false }));
    await Promise.all(calls.map((call) => once(call, "continue")));
    await Promise.all(calls.map(async (call) => (await once(call.end("{}"), "response"))[0].resume()));
  }

  /** @param {number} time */
  wasKilledSince(time) {
    return this.killer.struck([PORT], time, performance.now());
  }

  /** @param {string} principal */
  async cable(principal) {
    const cable = new Cable(this, principal, String(this.tokens.get(principal)));
    this.#cables.push(cable);
    await cable.listen();
    return cable;
  }

  async close() {
    this.#isStopped = true;
    for (const cable of this.#cables) cable.close();
    if (this.#child?.kill()) await once(this.#child, "exit");
  }
}
