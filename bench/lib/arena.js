// What a benchmark works with: the site, the contestants, their turns and their samples.
/** @import {Contestant, Driver, Measure} from "../types.js" */
/** @import {Installation} from "./installation.js" */
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findChrome, TOP } from "./machine.js";
import { Site } from "./site.js";

/** @typedef {{berthBin: string, save?: string, sessions: number, minutes: number, seed: number}} Options */

export class Arena {
  site = new Site();
  /** @type {Map<string, {measure: Measure, samples: Map<Contestant, number[]>}>} */
  rows = new Map();
  /** @type {Set<Contestant>} */
  failed = new Set();
  /** Lines to print under the table. @type {string[]} */
  notes = [];
  /** @type {Set<Promise<Driver>>} */
  #running = new Set();
  /** @type {Map<Contestant, Promise<Driver>>} */
  #kept = new Map();
  /** @type {Promise<unknown>} */
  #stopped = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  #closed;

  /**
   * @param {Contestant[]} contestants
   * @param {Options} options
   */
  static async open(contestants, options) {
    const arena = new Arena(contestants, options, findChrome(), await mkdtemp(join(tmpdir(), "bench")));
    await arena.site.listen();
    return arena;
  }

  /**
   * @param {Contestant[]} contestants
   * @param {Options} options
   * @param {string} chrome
   * @param {string} dir
   */
  constructor(contestants, options, chrome, dir) {
    this.contestants = contestants;
    this.options = options;
    this.chrome = chrome;
    this.dir = dir;
  }

  /**
   * Surroundings with none of the user's settings.
   * @param {Record<string, string>} [more] for the environment
   * @returns {Promise<import("../types.js").Launch>}
   */
  async launch(more) {
    const dir = await mkdtemp(`${this.dir}/`);
    return {
      dir,
      env: { PATH: process.env.PATH ?? "", HOME: dir, TMPDIR: dir, BENCH_CHROME: this.chrome, ...more },
      chrome: join(TOP, "bench/chromium"),
      viewport: { width: 1280, height: 800 },
      berthBin: this.options.berthBin,
      site: this.site,
    };
  }

  /**
   * Starts a new instance of a contestant. It runs until `stopAll`.
   * @param {Contestant} contestant
   * @param {Record<string, string>} [more] for its environment
   */
  start(contestant, more) {
    if (this.#closed) throw new Error("The run was interrupted.");
    const started = this.launch(more).then((launch) => contestant.start(launch));
    this.#running.add(started);
    return started;
  }

  /**
   * The instance of a contestant that lasts through this benchmark.
   * @param {Contestant} contestant
   */
  driver(contestant) {
    const driver = this.#kept.get(contestant) ?? this.start(contestant);
    this.#kept.set(contestant, driver);
    return driver;
  }

  /**
   * Gives every contestant a turn in each round, with a different one first each time, so that a slow spell of the
   * machine falls on all alike. One whose turn throws is out of the run.
   * @param {number} rounds
   * @param {(contestant: Contestant, round: number) => Promise<unknown>} turn
   */
  async interleave(rounds, turn) {
    for (let round = 0; round < rounds; round++) {
      const first = round % this.contestants.length;
      for (const contestant of [...this.contestants.slice(first), ...this.contestants.slice(0, first)]) {
        if (this.failed.has(contestant) || this.#closed) continue;
        await turn(contestant, round).catch((error) => {
          if (this.#closed) return;
          this.failed.add(contestant);
          this.notes.push(`${contestant.title} failed: ${error.message}`);
          console.error(this.notes.at(-1));
        });
      }
    }
  }

  /**
   * Gives a turn to Berth only, with its lasting instance.
   * @param {(berth: Installation, record: (measure: Measure, value: number) => void) => Promise<unknown>} turn
   */
  alone(turn) {
    return this.interleave(1, async (one) => {
      const berth = one.kind === "berth" && (await this.driver(one)).installation;
      if (berth) await turn(berth, (measure, value) => this.record(measure, one, value));
    });
  }

  /**
   * @param {Measure} measure
   * @param {Contestant} contestant
   * @param {number} value
   */
  record(measure, contestant, value) {
    const row = this.rows.get(measure.title) ?? { measure, samples: new Map() };
    row.samples.set(contestant, [...(row.samples.get(contestant) ?? []), value]);
    this.rows.set(measure.title, row);
  }

  /**
   * Keeps a file for a person to read, if `--save` was given.
   * @param {string} name
   * @param {string} text
   */
  async save(name, text) {
    if (!this.options.save) return;
    await mkdir(this.options.save, { recursive: true });
    await writeFile(join(this.options.save, name), text);
  }

  async stopAll() {
    const stopping = [...this.#running].map((started) =>
      started.then(
        (driver) => driver.stop().catch((error) => console.error(`Could not stop a contestant: ${error.message}`)),
        () => "Its turn reported why it did not start.",
      ),
    );
    this.#kept.clear();
    this.#running.clear();
    this.#stopped = Promise.all([this.#stopped, ...stopping]);
    await this.#stopped;
  }

  /** May be called again, as it is after a signal. */
  close() {
    this.#closed ??= this.stopAll().then(() => {
      this.site.close();
      return rm(this.dir, { recursive: true, force: true, maxRetries: 5 });
    });
    return this.#closed;
  }
}
