// The command line: picks benchmarks and contestants, runs them, prints the report.
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { checkpoints } from "./benchmarks/checkpoints.js";
import { cluster } from "./benchmarks/cluster.js";
import { download } from "./benchmarks/download.js";
import { holds } from "./benchmarks/holds.js";
import { http } from "./benchmarks/http.js";
import { install } from "./benchmarks/install.js";
import { job, reactJob, smallJob } from "./benchmarks/job.js";
import { live } from "./benchmarks/live.js";
import { records } from "./benchmarks/records.js";
import { scaling } from "./benchmarks/scaling.js";
import { sessions } from "./benchmarks/sessions.js";
import { shell } from "./benchmarks/shell.js";
import { snapshots } from "./benchmarks/snapshots.js";
import { soak } from "./benchmarks/soak.js";
import { crowd, start } from "./benchmarks/starting.js";
import { tools } from "./benchmarks/tools.js";
import { webdriver } from "./benchmarks/webdriver.js";
import { agentBrowser } from "./contestants/agent-browser.js";
import { berth } from "./contestants/berth.js";
import { devtools } from "./contestants/devtools.js";
import { floor, keys } from "./contestants/floor.js";
import { playwright } from "./contestants/playwright.js";
import { Arena } from "./lib/arena.js";
import { chart } from "./lib/chart.js";
import { TOP } from "./lib/machine.js";
import { report } from "./lib/report.js";

const USUAL = [job, reactJob, smallJob, start, install, crowd, snapshots, tools, shell, download, sessions, checkpoints, records, live, holds, http, webdriver, scaling];
const BENCHMARKS = [...USUAL, cluster, soak];
const USUAL_CONTESTANTS = [playwright, devtools, agentBrowser, floor, berth];
const CONTESTANTS = [playwright, devtools, agentBrowser, floor, keys, berth];

/** @param {{id: string}[]} list */
const ids = (list) => list.map(({ id }) => id).join(", ");

const USAGE = `usage: bench/run [BENCHMARK...] [OPTION...]

Benchmarks, all by default: ${ids(USUAL)}
Only when named: cluster, and soak, which implies --check

  --contestants A,B  some of: ${ids(CONTESTANTS)}
  --rounds N         instead of each benchmark's own number
  --sessions N       how many "sessions" holds, instead of 1000
  --minutes N        how long "soak" works, instead of 30
  --seed N           for the choices of "soak", instead of 1
  --bin DIR          Berth's binaries, instead of building target/dist
  --detail           add a row for each call and each page
  --save DIR         write the snapshots there, and the logs of "soak"
  --chart FILE       draw the headline rows there, as SVG
  --check            exit with 1 if Berth misses a target`;

/**
 * @template {{id: string}} T
 * @param {T[]} all
 * @param {string[]} wanted
 */
function pick(all, wanted) {
  const unknown = wanted.find((id) => !all.some((one) => one.id === id));
  if (unknown !== undefined) throw new Error(`There is no "${unknown}". Choose from: ${ids(all)}.`);
  return wanted.length ? all.filter(({ id }) => wanted.includes(id)) : all;
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      contestants: { type: "string" },
      rounds: { type: "string" },
      sessions: { type: "string" },
      minutes: { type: "string" },
      seed: { type: "string" },
      bin: { type: "string" },
      save: { type: "string" },
      chart: { type: "string" },
      detail: { type: "boolean" },
      check: { type: "boolean" },
      help: { type: "boolean" },
    },
  });
  if (values.help) return console.log(USAGE);
  for (const name of /** @type {const} */ (["rounds", "sessions", "minutes", "seed"])) {
    const value = values[name];
    if (!/^[1-9]\d*$/.test(value ?? "1")) throw new Error(`--${name} takes a whole number from 1, not "${value}".`);
  }
  const benchmarks = positionals.length ? pick(BENCHMARKS, positionals) : USUAL;
  const contestants = values.contestants ? pick(CONTESTANTS, values.contestants.split(",").map((id) => id.trim())) : USUAL_CONTESTANTS;
  const berthBin = resolve(values.bin ?? `${process.env.CARGO_TARGET_DIR ?? `${TOP}/target`}/dist`);

  const options = {
    berthBin,
    save: values.save,
    sessions: Number(values.sessions ?? 1000),
    minutes: Number(values.minutes ?? 30),
    seed: Number(values.seed ?? 1),
  };
  const arena = await Arena.open(contestants, options);
  // Some contestants run daemons, which a signal to this process group does not reach.
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => arena.close().then(() => process.exit(130)));
  }
  try {
    for (const benchmark of benchmarks) {
      console.error(`==> ${benchmark.id}`);
      await benchmark.run(arena, Number(values.rounds ?? benchmark.rounds));
      await arena.stopAll();
    }
  } finally {
    await arena.close();
  }
  const { markdown, missed } = report(arena, Boolean(values.detail));
  console.log(markdown);
  if (values.chart) await writeFile(values.chart, chart(arena));
  if (arena.failed.size || (missed && (values.check || benchmarks.includes(soak)))) process.exitCode = 1;
}

await main().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 2;
});
