// Runs the MiniWoB++ tasks. See README.md beside this file; scripts/miniwob fetches the pages.
import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { berth } from "../../../bench/contestants/berth.js";
import { findChrome, TOP } from "../../../bench/lib/machine.js";
import { Page, Unwinnable } from "./page.js";
import { Site } from "./site.js";
import { NOT_ATTEMPTED, SOLVERS } from "./tasks.js";

/** How long a page may take to report, after the last action. */
const REWARD_MS = 2000;
/** How many games of chance are dealt for one seed. */
const DEALS = 6;
/** Some rewards are sums of fractions. */
const FULL_REWARD = 1 - 1e-9;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    pages: { type: "string" },
    bin: { type: "string", default: join(TOP, "target/debug") },
    seeds: { type: "string", default: "1" },
    out: { type: "string", default: join(TOP, "target/miniwob") },
  },
});

function refuse(why) {
  console.error(why);
  process.exit(2);
}

if (!options.pages) refuse("Run this through scripts/miniwob.");
if (!/^[1-9]\d*$/.test(options.seeds)) refuse("--seeds takes a whole number from 1.");
const all = (await readdir(join(options.pages, "miniwob"))).map((file) => basename(file, ".html")).sort();
const unknown = positionals.filter((task) => !all.includes(task));
if (unknown.length) refuse(`No such task: ${unknown.join(", ")}.`);
const unlisted = all.filter((task) => task in SOLVERS === task in NOT_ATTEMPTED);
if (unlisted.length) refuse(`These need either a solver or a reason in tasks.js: ${unlisted.join(", ")}.`);

const [site, dir] = [new Site(options.pages), await mkdtemp(join(tmpdir(), "miniwob"))];
await Promise.all([site.listen(), mkdir(options.out, { recursive: true })]);
const env = { PATH: process.env.PATH, HOME: dir, TMPDIR: dir, BENCH_CHROME: findChrome() };
const launch = { dir, env, site, chrome: join(TOP, "bench/chromium"), berthBin: resolve(options.bin), viewport: { width: 1280, height: 800 } };
const { installation, stop } = await berth.start(launch);

/** Why the episode failed, or nothing if it was solved. */
async function play(page, task, seed, deal = 1) {
  const { url, reward } = site.episode(task, `${seed} ${deal}`);
  try {
    await page.open(url);
    await SOLVERS[task](page);
  } catch (error) {
    return error instanceof Unwinnable && deal < DEALS ? play(page, task, seed, deal + 1) : error.message;
  }
  const received = await Promise.race([reward, sleep(REWARD_MS, "none")]);
  return received >= FULL_REWARD ? undefined : `The reward was ${received}.`;
}

/** A line for each seed that failed. */
async function failuresOf(task) {
  const failures = [];
  for (let seed = 1; seed <= Number(options.seeds); seed++) {
    const page = new Page(installation.server, installation.firstSession);
    const why = await play(page, task, seed);
    await writeFile(join(options.out, `${task}-${seed}.txt`), `${page.transcript}${why ? `failed: ${why}` : "solved"}\n`);
    if (why) failures.push(`seed ${seed}: ${why}`);
  }
  return failures;
}

const counts = { solved: 0, failed: 0, "not attempted": 0 };
try {
  for (const task of positionals.length ? positionals : all) {
    const reasons = task in SOLVERS ? await failuresOf(task) : [NOT_ATTEMPTED[task]];
    const outcome = task in SOLVERS ? (reasons.length ? "failed" : "solved") : "not attempted";
    counts[outcome]++;
    console.log([`${outcome.padEnd(13)} ${task}`, ...reasons].join(`\n${" ".repeat(16)}`));
  }
} finally {
  await stop();
  site.close();
  await rm(dir, { recursive: true, force: true, maxRetries: 5 });
}
const summary = Object.entries(counts).map(([outcome, count]) => `${count} ${outcome}`);
console.log(`\n${summary.join(", ")}. Each episode's calls are in ${options.out}.`);
process.exit(counts.failed ? 1 : 0);
