// Runs the gallery's tasks. See README.md beside this file; scripts/gallery installs what this needs.
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { findChrome, TOP } from "../../bench/lib/machine.js";
import { applications, buildApplication, SETS } from "./lib/sets.js";
import { Site } from "./lib/site.js";
import { Transcript, tryTask } from "./lib/trial.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    with: { type: "string", default: "berth" },
    bin: { type: "string", default: join(TOP, "target/debug") },
    task: { type: "string", default: "" },
    out: { type: "string", default: join(TOP, "target/gallery") },
  },
});
const chosen = applications(positionals);
if (!chosen.length) {
  console.error("Name a set or an application in tests/gallery/sets, such as forms or forms/mui.");
  process.exit(2);
}

const [site, transcript, dir] = [new Site(), new Transcript(), await mkdtemp(join(tmpdir(), "gallery"))];
await site.listen();
const { start } = await import(`./drivers/${options.with}.js`);
const env = { PATH: process.env.PATH, HOME: dir, TMPDIR: dir, BENCH_CHROME: findChrome() };
const launch = { dir, env, site, chrome: join(TOP, "bench/chromium"), berthBin: resolve(options.bin), viewport: { width: 1280, height: 800 } };
const driver = await start(launch, transcript.log);
const counts = { pass: 0, fail: 0, "false success": 0 };

async function tryApplication(application) {
  const { id, set } = application;
  const [built, logs] = [join(dir, "built", id), join(options.out, options.with, id)];
  await Promise.all([buildApplication(application, built), mkdir(logs, { recursive: true })]);
  site.folders.set(`/${id}/modules/`, join(SETS, set, "node_modules")).set(`/${id}/`, built);
  const { default: tasks } = await import(join(application.dir, "tasks.js"));
  for (const task of tasks.filter(({ name }) => new RegExp(options.task, "i").test(name))) {
    const url = `http://${site.host}/${id}/${task.page ? `?${task.page}` : ""}`;
    const { outcome, why } = await tryTask(task, url, { driver, site, transcript });
    counts[outcome]++;
    console.log(`${outcome.padEnd(13)} ${id}: ${task.name}${why ? `\n              ${why}` : ""}`);
    const ending = `${outcome}: ${why ?? ""}\nreceived ${JSON.stringify(site.received)}\n`;
    await writeFile(join(logs, `${task.name.replace(/\W+/g, "-")}.txt`), transcript.text + ending);
  }
}

try {
  for (const application of chosen) await tryApplication(application);
} finally {
  await driver.stop();
  site.close();
  await rm(dir, { recursive: true, force: true, maxRetries: 5 });
}
const total = Object.values(counts).reduce((a, b) => a + b);
console.log(`\n${counts.pass} of ${total} tasks passed; ${counts["false success"]} false successes. Each task's calls are in ${options.out}.`);
process.exit(total && counts.pass === total ? 0 : 1);
