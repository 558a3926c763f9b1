// What a command costs: berth-do and the peers' command lines, beside the same call over MCP.
/** @import {Launch, Measure} from "../types.js" */
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { PROGRAM as AGENT_BROWSER } from "../contestants/agent-browser.js";
import { MODULES } from "../lib/machine.js";
import { timed } from "../lib/measure.js";

/** @type {Measure} */
const JOB = { title: "Five commands in a shell, ms", targets: [{ atMost: 1, times: "best peer" }] };
/** @type {Measure} */
const ONE = { title: "One command that reads the title, ms", targets: [{ atMost: 1, times: "best peer" }] };
/** @type {Measure} */
const ADDED = { title: "What that adds to its call over MCP, ms", targets: [{ atMost: 10 }] };
const WARM_UP_ROUNDS = 2;

const FORM = `<!doctype html><title>Search</title><h1>Search</h1><label>Words <input id="words"></label>
<button id="go" onclick="if (event.isTrusted) document.title = words.value">Go</button>`;

/**
 * @typedef {(...words: string[]) => Promise<string>} Run
 * @typedef {{run: Run, go: string, fill: string, overMcp?: () => Promise<unknown>, stop: () => Promise<unknown>}} Shell
 */

/** @type {(program: string, launch: Pick<Launch, "dir" | "env">, ...more: string[]) => Run} */
const runner = (program, { dir, env }, ...more) => async (...words) =>
  (await promisify(execFile)(program, [...words, ...more], { env, cwd: dir, timeout: 60_000 })).stdout;

/**
 * Starts a contestant's command line, if it has one.
 * @param {import("../lib/arena.js").Arena} arena
 * @param {import("../types.js").Contestant} one
 * @returns {Promise<Shell | undefined>}
 */
async function start(arena, one) {
  const launch = await arena.launch({ NO_UPDATE_NOTIFIER: "1", AGENT_BROWSER_NO_VERSION_CHECK: "1" });
  if (one.kind === "berth") {
    const { installation: berth, evaluate } = await arena.driver(one);
    if (!berth) return undefined;
    await runner(`${launch.berthBin}/berth`, { ...launch, env: berth.env })("allow", arena.site.host);
    const run = runner(`${launch.berthBin}/berth-do`, { ...launch, env: berth.env }, "--session-id", berth.firstSession);
    return { run, go: "navigate", fill: "type", overMcp: () => evaluate("document.title"), stop: async () => {} };
  } else if (one.id === "agent-browser") {
    const run = runner(AGENT_BROWSER, { ...launch, env: { ...launch.env, AGENT_BROWSER_EXECUTABLE_PATH: launch.chrome } });
    return { run, go: "open", fill: "fill", stop: () => run("close", "--all") };
  } else if (one.id === "playwright") {
    const browser = { browserName: "chromium", isolated: true, launchOptions: { executablePath: launch.chrome, headless: true } };
    await mkdir(`${launch.dir}/.playwright`);
    await writeFile(`${launch.dir}/.playwright/cli.config.json`, JSON.stringify({ browser }));
    const run = runner(`${MODULES}/.bin/playwright-cli`, launch);
    await run("open");
    return { run, go: "goto", fill: "fill", stop: () => run("close") };
  }
  return undefined;
}

/** @type {import("../types.js").Benchmark} */
export const shell = {
  id: "shell",
  rounds: 15,
  async run(arena, rounds) {
    const url = arena.site.route("shell", () => ({ body: FORM }));
    /** @type {Map<string, Shell | undefined>} */
    const shells = new Map();
    await arena.interleave(WARM_UP_ROUNDS + rounds, async (one, round) => {
      if (!shells.has(one.id)) shells.set(one.id, await start(arena, one));
      const its = shells.get(one.id);
      if (!its) return;
      const [text, title] = [randomUUID().slice(0, 8), () => its.run("eval", "document.title")];
      const job = await timed(async () => {
        for (const words of [[its.go, url], ["snapshot"], [its.fill, "#words", text], ["click", "#go"]]) await its.run(...words);
        return title();
      });
      if (!job.value.includes(text)) throw new Error(`The commands did nothing: the title is ${job.value}`);
      const [command, call] = [await timed(title), its.overMcp && (await timed(its.overMcp))];
      if (round < WARM_UP_ROUNDS) return;
      arena.record(JOB, one, job.ms);
      arena.record(ONE, one, command.ms);
      if (call) arena.record(ADDED, one, command.ms - call.ms);
    });
    await Promise.all([...shells.values()].map((it) => it?.stop()));
  },
};
