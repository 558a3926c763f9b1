// The command line of the fault test. See README.md beside this file; `run` makes the namespaces that this needs.
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { Random } from "../../bench/soak/random.js";
import { FAULTS, FIRST } from "./faults.js";
import { Record } from "./record.js";
import { Round } from "./round.js";
import { World } from "./world.js";

const USAGE = `usage: tests/partitions/run [OPTION...]

  --bin DIR       Berth's programs, instead of building target/debug
  --rounds N      instead of ${FIRST.length}
  --seed N        instead of 1
  --faults A,B    only some of: ${Object.keys(FAULTS).join(", ")}
  --keep          keep the logs of a run that passes`;

function readOptions() {
  const text = { type: "string" };
  const { values } = parseArgs({
    options: { bin: text, rounds: text, seed: text, faults: text, keep: { type: "boolean" }, help: { type: "boolean" } },
  });
  for (const name of ["rounds", "seed"]) {
    if (!/^[1-9]\d*$/.test(values[name] ?? "1")) throw new Error(`--${name} takes a whole number from 1, not "${values[name]}".`);
  }
  const faults = values.faults?.split(",");
  const unknown = faults?.find((name) => !Object.hasOwn(FAULTS, name));
  if (unknown !== undefined) throw new Error(`There is no fault "${unknown}".`);
  return { ...values, faults, rounds: Number(values.rounds ?? (faults ?? FIRST).length), seed: values.seed ?? "1" };
}

/** After the first rounds, each fault comes once before any comes again. */
function plan({ faults, rounds, seed }) {
  const [names, random] = [[...(faults ?? FIRST)], new Random(`${seed} plan`)];
  while (names.length < rounds) names.push(...random.shuffled(faults ?? Object.keys(FAULTS)));
  return names.slice(0, rounds);
}

/** Stops after the first round that breaks a promise, so that the logs end with it. */
async function playRounds(world, options) {
  const { record } = world;
  for (const [at, name] of plan(options).entries()) {
    if (record.violations.length) return;
    const [started, round] = [Date.now(), new Round(world, new Random(`${options.seed} round ${at}`))];
    record.note(`ROUND ${at + 1}: ${name}`);
    process.stderr.write(`==> Round ${at + 1} of ${options.rounds}: ${name}`);
    await round.play(FAULTS[name]).finally(() => console.error(`, ${Math.round((Date.now() - started) / 1000)} s`));
    record.count("Rounds");
  }
}

async function test(options) {
  const dir = await mkdtemp(join(tmpdir(), "partitions"));
  // The servers keep their data there too, and PostgreSQL's account must be able to reach its own.
  await chmod(dir, 0o755);
  process.env.TMPDIR = dir;
  const record = new Record(join(dir, "test.log"));
  const world = new World(record, options.seed);
  const interrupted = new Promise((_, reject) => process.once("SIGINT", () => reject(new Error("The run was interrupted."))));
  const played = world.start(resolve(options.bin), dir).then(() => playRounds(world, options));
  await Promise.race([played, interrupted]).catch((error) => {
    record.note(error.stack);
    record.violation(error.message);
  });

  const hasFailed = record.violations.length > 0;
  console.log(record.table());
  for (const violation of record.violations) console.log(`\nerror: ${violation}`);
  if (hasFailed) {
    const faults = options.faults ? ` --faults ${options.faults}` : "";
    console.log(`\nTo repeat this run: tests/partitions/run --seed ${options.seed} --rounds ${options.rounds}${faults}`);
  }
  record.note("THE RUN ENDS");
  await world.stop();
  if (hasFailed || options.keep) console.log(`The logs are in ${dir}.`);
  else await rm(dir, { recursive: true });
  return hasFailed ? 1 : 0;
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`error: ${error.message}\n\n${USAGE}`);
  process.exit(2);
}
if (options.help) console.log(USAGE);
else process.exit(await test(options));
