// A server program that a run starts, waits for and ends. The fault test in tests/partitions uses these too.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const START_MS = 90_000;

/** The servers that are to be ended if the run is interrupted. @type {Set<import("node:child_process").ChildProcess>} */
const running = new Set();
process.once("exit", () => running.forEach((child) => child.kill()));

/**
 * Where a server runs.
 * @typedef {object} Place
 * @property {string} address
 * @property {string[]} enter The words that run a command there, such as `ip netns exec NAME`.
 */

/** @type {Place} */
export const LOOPBACK = { address: "127.0.0.1", enter: [] };

/**
 * Runs a command to its end, and gives its output.
 * @param {string[]} words
 * @param {import("node:child_process").ExecFileOptions} [options]
 */
export async function run([command, ...args], options) {
  return String((await promisify(execFile)(command, args, { maxBuffer: Infinity, ...options })).stdout);
}

/** @param {number} count */
export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK.address));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => /** @type {import("node:net").AddressInfo} */ (server.address()).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

export class Service {
  /**
   * @param {string[]} words
   * @param {{log: string, cwd: string, env: Record<string, string>}} launch
   */
  constructor([command, ...args], { log, cwd, env }) {
    const output = openSync(log, "a");
    this.log = log;
    this.child = spawn(command, args, { cwd, env, stdio: ["ignore", output, output] });
    this.ended = once(this.child, "exit").catch(() => "It could not be started, which `answers` reports.");
    closeSync(output);
    running.add(this.child);
    this.ended.then(() => running.delete(this.child));
  }

  get hasEnded() {
    return this.child.exitCode !== null || this.child.signalCode !== null;
  }

  /**
   * Tries the probe until it no longer throws.
   * @param {() => Promise<unknown>} probe
   */
  async answers(probe) {
    for (const deadline = performance.now() + START_MS; ; await sleep(100)) {
      try {
        return void (await probe());
      } catch (cause) {
        if (!this.hasEnded && performance.now() < deadline) continue;
        const end = readFileSync(this.log, "utf8").slice(-2000);
        throw new Error(`A server did not start: ${cause}\n${this.log} ends with:\n${end}`, { cause });
      }
    }
  }

  /** @param {NodeJS.Signals} [signal] */
  async stop(signal = "SIGTERM") {
    this.child.kill(signal);
    await this.ended;
  }
}
