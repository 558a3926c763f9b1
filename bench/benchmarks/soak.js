// Twenty agents on ordinary and hostile pages, while Chrome and the daemons are killed. See docs/load.md.
/** @import {Arena} from "../lib/arena.js" */
/** @import {Installation} from "../lib/installation.js" */
/** @import {World} from "../soak/agent.js" */
/** @import {Measure} from "../types.js" */
import { setMaxListeners } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { megabytes } from "../lib/processes.js";
import { Agent } from "../soak/agent.js";
import { FAULTS, Findings } from "../soak/findings.js";
import { census, onDisk, readGauges } from "../soak/gauges.js";
import { serveHostile } from "../soak/hostile.js";
import { CHROME, EVERYTHING, Killer, RENDERERS } from "../soak/killer.js";
import { judgeOrders } from "../soak/orders.js";
import { Random } from "../soak/random.js";
import { Shop } from "../soak/shop.js";

const AGENTS = 20;
const SAMPLE_EVERY_MS = 10_000;
const FAULTS_SHOWN = 20;

/** Short times and small bounds, so that a run meets them. */
const [LOG_MB, FOLDER_MB, AUDIT_MB] = [1, 4, 1];
const SETTINGS = `[limits]
tabs = 6
file_mb = 2
folder_mb = ${FOLDER_MB}
log_mb = ${LOG_MB}
audit_mb = ${AUDIT_MB}
[reaper]
freeze_after = "15s"
hibernate_after = "25s"
`;

/** @typedef {(measure: Measure, value: number) => void} Recorder */

/**
 * The agents work through these stretches, and then each checks its login.
 * @param {World} world
 * @param {Agent[]} agents
 * @param {[victims: string[], ms: number][]} stretches
 */
async function shift({ killer }, agents, ...stretches) {
  const over = new AbortController();
  setMaxListeners(agents.length + 1, over.signal);
  const killing = async () => {
    for (const [victims, ms] of stretches) await killer.rage(victims, ms, over.signal);
  };
  const all = [killing(), ...agents.map((agent) => agent.work(over.signal))];
  await Promise.all(all.map((one) => one.finally(() => over.abort())));
}

/**
 * Also saves the logs so far, for a run that is interrupted.
 * @param {Arena} arena
 * @param {World} world
 * @param {AbortSignal} stop
 * @returns {Promise<number>} the most memory seen
 */
async function watch(arena, world, stop) {
  const { berth, findings } = world;
  let peak = 0;
  while (await sleep(SAMPLE_EVERY_MS, true, { signal: stop }).catch(() => false)) {
    const { daemons, clients, chrome } = await census(berth);
    const [all, heap] = [await megabytes([...daemons, ...clients, ...chrome], "Pss"), await megabytes(daemons, "Anonymous")];
    findings.log(`MEMORY ${all.toFixed()} MB in all, ${heap.toFixed(1)} MB of the daemons' heap`);
    peak = Math.max(peak, all);
    await saveLogs(arena, world);
  }
  return peak;
}

/** @param {Installation} berth */
async function readLog({ env }) {
  const read = (/** @type {string} */ name) => readFile(`${env.STATE_DIR}/${name}`, "utf8").catch(() => "");
  return (await read("berth.log.1")) + (await read("berth.log"));
}

/**
 * @param {Arena} arena
 * @param {World} world
 */
async function saveLogs(arena, { berth, findings }) {
  await arena.save("soak-trace.log", findings.trace.join("\n"));
  await arena.save("soak-berth.log", await readLog(berth));
}

/**
 * Berth must have the agents' sessions, and of any other only its artifacts.
 * @param {World} world
 * @param {Agent[]} agents
 */
async function judgeSessions({ berth, findings }, agents) {
  /** @type {{sessionId: string}[]} */
  const listed = JSON.parse(await berth.run(["sessions", "--json"]));
  const open = [berth.firstSession, ...agents.map(({ sessionId }) => sessionId)];
  for (const { sessionId } of listed) if (!open.includes(sessionId)) findings.fault("lostSession", `${sessionId} is still open`);
  /** @type {{name: string}[]} */
  const kept = JSON.parse(await berth.run(["files", "list", "--ended", "--json"]));
  const owners = { logs: open, artifacts: [...open, ...kept.map(({ name }) => name.split("/")[0])] };
  for (const [folder, known] of Object.entries(owners)) {
    const names = await readdir(`${berth.env.STATE_DIR}/${folder}`);
    for (const name of names) if (!known.includes(name)) findings.fault("leftFiles", `${folder}/${name} is of no session`);
  }
}

/**
 * @param {Installation} berth
 * @param {Recorder} record
 */
async function recordBounded({ env }, record) {
  const mb = async (/** @type {string} */ name) => (await onDisk(`${env.STATE_DIR}/${name}`)).mb;
  const largest = async (/** @type {string} */ folder) =>
    Math.max(0, ...(await Promise.all((await readdir(`${env.STATE_DIR}/${folder}`)).map((name) => mb(`${folder}/${name}`)))));
  const bounded = (/** @type {string} */ title, /** @type {number} */ atMost) => ({ title: `${title}, MB`, targets: [{ atMost }] });
  record(bounded("The largest session's records", LOG_MB), await largest("logs"));
  record(bounded("The largest session's artifacts", FOLDER_MB), await largest("artifacts"));
  record(bounded("The journal", AUDIT_MB), await mb("audit"));
  record(bounded("The daemons' log", (8 * 2 ** 20) / 1e6), (await mb("berth.log")) + (await mb("berth.log.1")));
}

/**
 * @param {Arena} arena
 * @param {Findings} findings
 * @param {Recorder} record
 */
function recordFindings({ notes, options }, findings, record) {
  record({ title: `Calls in ${options.minutes} minutes, with seed ${options.seed}` }, findings.total("call"));
  record({ title: "Visits to hostile pages" }, findings.total("hostile"));
  record({ title: "Sessions opened" }, findings.total("session"));
  record({ title: "The latest answer, s past its call's own deadline" }, findings.longestOverrunMs / 1000);
  for (const [kind, title] of Object.entries(FAULTS)) {
    record({ title, targets: [{ atMost: 0 }] }, findings.faults.filter((fault) => fault.kind === kind).length);
  }
  const groups = { kill: "Killed", order: "Orders", login: "Logins", wake: "Wakes", error: "Errors" };
  notes.push(...Object.entries(groups).map(([group, title]) => `${title}: ${findings.breakdown(group)}.`));
  notes.push(...findings.faults.slice(0, FAULTS_SHOWN).map(({ what }) => what.replaceAll("\n", " ")));
}

/**
 * A killed process forgets what it leaked. So from well before the first reading the daemons and clients are spared,
 * and for a stretch before the second, Chrome's main processes too.
 * @param {World} world
 * @param {Agent[]} agents
 * @param {number} ms
 */
async function strain(world, agents, ms) {
  const { berth, findings } = world;
  await shift(world, agents, [EVERYTHING, 0.4 * ms], [CHROME, 0.15 * ms]);
  const [early, before] = [await readGauges(berth), await census(berth)];
  await shift(world, agents, [CHROME, 0.2 * ms], [RENDERERS, 0.25 * ms]);
  const [late, after] = [await readGauges(berth), await census(berth)];
  for (const pid of before.daemons) if (!after.daemons.includes(pid)) findings.fault("crash", `the daemon ${pid} has ended`);
  await judgeSessions(world, agents);
  // What was only in memory is no proof.
  await berth.run(["restart"]);
  await shift(world, agents);
  return early.map((gauge, index) => ({ ...gauge, late: late[index].value }));
}

/** @type {import("../types.js").Benchmark} */
export const soak = {
  id: "soak",
  rounds: 1,
  run: (arena) =>
    arena.alone(async (berth, record) => {
      const { site, options } = arena;
      const [findings, random] = [new Findings(), (/** @type {string} */ who) => new Random(`${options.seed} ${who}`)];
      const killer = new Killer(berth.env.STATE_DIR, berth.server.pid, random("killer"), findings);
      const [shop, hostileUrl] = [new Shop(site, findings), serveHostile(site, findings)];
      const world = { berth, findings, killer, shop, hostileUrl, orders: [] };
      const users = Array.from({ length: AGENTS }, (_, index) => `agent${String(index).padStart(2, "0")}`);
      const agents = users.map((user) => new Agent(user, random(user), world));
      await berth.configure(SETTINGS);

      const over = new AbortController();
      const peak = watch(arena, world, over.signal);
      try {
        const gauges = await strain(world, agents, options.minutes * 60_000);
        for (const { client } of agents) client.judgeProgram();
        judgeOrders(world);
        for (const line of (await readLog(berth)).split("\n")) if (line.includes("panicked")) findings.fault("crash", line);
        over.abort();
        recordFindings(arena, findings, record);
        record({ title: "The most memory, with Chrome and every berth-mcp, MB" }, await peak);
        for (const { title, value, slack, late } of gauges) {
          record({ title: `${title} (early: ${Number(value.toFixed(1))})`, targets: [{ atMost: value + slack }] }, late);
        }
        await recordBounded(berth, record);
      } finally {
        over.abort();
        await saveLogs(arena, world);
      }
    }),
};
