// Agents on every face of Berth, on ordinary and hostile pages, while processes are killed and stopped and connections dropped.
// See docs/load.md.
/** @import {Arena} from "../lib/arena.js" */
/** @import {Installation} from "../lib/installation.js" */
/** @import {World} from "../soak/agent.js" */
/** @import {Measure} from "../types.js" */
import { setMaxListeners } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { megabytes } from "../lib/processes.js";
import { Agent } from "../soak/agent.js";
import { faceFor, REMOTE_PRINCIPALS } from "../soak/faces/index.js";
import { FAULTS, Findings } from "../soak/findings.js";
import { census, onDisk, readGauges } from "../soak/gauges.js";
import { serveHostile } from "../soak/hostile.js";
import { CHROME, EVERYTHING, Killer, RENDERERS } from "../soak/killer.js";
import { Lender } from "../soak/lender.js";
import { judgeOrders } from "../soak/orders.js";
import { Passkeys } from "../soak/passkeys.js";
import { Port } from "../soak/port.js";
import { judgeProject, makeProject } from "../soak/project.js";
import { Random } from "../soak/random.js";
import { Shop } from "../soak/shop.js";

const AGENTS = 20;
const SAMPLE_EVERY_MS = 10_000;
const FAULTS_SHOWN = 20;
/** The folder under `logs` that keeps the timelines of ended sessions. */
const ENDED = "ended";

/** Short times and small bounds, so that a run meets them. */
const [LOG_MB, FOLDER_MB, AUDIT_MB] = [1, 4, 1];
const SETTINGS = `[limits]
tabs = 6
file_mb = 2
folder_mb = ${FOLDER_MB}
log_mb = ${LOG_MB}
audit_mb = ${AUDIT_MB}
${REMOTE_PRINCIPALS.map((name) => `[principals.${name}]\nscripts = true\napprovals = "off"`).join("\n")}
[reaper]
freeze_after = "15s"
hibernate_after = "25s"
`;

/** @typedef {(measure: Measure, value: number) => void} Recorder */

/**
 * The agents work through these stretches, and then each checks its login.
 * @param {World} world
 * @param {(Agent | Lender)[]} agents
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
  await Promise.all(agents.map(({ client }) => client.face.rest()));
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
async function saveLogs(arena, { berth, findings, port }) {
  await arena.save("soak-trace.log", findings.trace.join("\n"));
  await arena.save("soak-berth.log", await readLog(berth));
  await arena.save("soak-port.log", port.log);
}

/**
 * Berth must have the agents' sessions, and of any other only its artifacts and its timeline.
 * @param {World} world
 * @param {Agent[]} agents
 */
async function judgeSessions({ berth, findings, port }, agents) {
  /** @type {{sessionId: string}[]} */
  const listed = JSON.parse(await berth.run(["sessions", "--json"]));
  const open = [berth.firstSession, ...agents.map(({ sessionId }) => sessionId)];
  for (const { sessionId } of listed) if (!open.includes(sessionId)) findings.fault("lostSession", `${sessionId} is still open`);
  const url = `http://127.0.0.1:${await port.number}`;
  const callers = [undefined, ...[...port.tokens.values()].map((token) => ({ BERTH_CONNECT: url, BERTH_TOKEN: token }))];
  const lists = await Promise.all(callers.map((env) => berth.run(["files", "list", "--ended", "--json"], env)));
  /** @type {{name: string}[]} */
  const kept = lists.flatMap((list) => JSON.parse(list));
  const owners = { logs: [...open, ENDED], artifacts: [...open, ...kept.map(({ name }) => name.split("/")[0])] };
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
  const largest = async (/** @type {string} */ folder) => {
    const sessions = (await readdir(`${env.STATE_DIR}/${folder}`).catch(() => [])).filter((name) => name !== ENDED);
    return Math.max(0, ...(await Promise.all(sessions.map((name) => mb(`${folder}/${name}`)))));
  };
  const bounded = (/** @type {string} */ title, /** @type {number} */ atMost) => ({ title: `${title}, MB`, targets: [{ atMost }] });
  record(bounded("The largest session's records", LOG_MB), Math.max(await largest("logs"), await largest(`logs/${ENDED}`)));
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
  const groups = {
    face: "Calls",
    kill: "Killed",
    hang: "Stopped",
    drop: "Dropped connections",
    order: "Orders",
    login: "Logins",
    checked: "Also checked",
    wake: "Wakes",
    error: "Errors",
  };
  notes.push(...Object.entries(groups).map(([group, title]) => `${title}: ${findings.breakdown(group)}.`));
  notes.push(...findings.faults.slice(0, FAULTS_SHOWN).map(({ what }) => what.replaceAll("\n", " ")));
}

/**
 * A killed process forgets what it leaked. So from well before the first reading the daemons and clients are spared,
 * and for a stretch before the second, Chrome's main processes too.
 * @param {World} world
 * @param {Agent[]} agents
 * @param {Lender} lender
 * @param {number} ms
 */
async function strain(world, agents, lender, ms) {
  const { berth, findings, port } = world;
  const read = () => port.fillSpares().then(() => readGauges(berth));
  await shift(world, [...agents, lender], [EVERYTHING, 0.4 * ms], [CHROME, 0.15 * ms]);
  const [early, before] = [await read(), await census(berth)];
  await shift(world, [...agents, lender], [CHROME, 0.2 * ms], [RENDERERS, 0.25 * ms]);
  const [late, after] = [await read(), await census(berth)];
  for (const pid of before.daemons) if (!after.daemons.includes(pid)) findings.fault("crash", `the daemon ${pid} has ended`);
  await judgeSessions(world, agents);
  // What was only in memory is no proof.
  await berth.run(["restart"]);
  await shift(world, agents);
  return early.map((gauge, index) => ({ ...gauge, late: late[index].value }));
}

/**
 * Configures Berth, opens its HTTP port, and gives each agent its face, its project and its passkey.
 * @param {World} world
 * @param {(who: string) => Random} random
 */
async function setUp(world, random) {
  const { berth, passkeys, port, shop } = world;
  await berth.configure(SETTINGS);
  // Only a client on standard input can allow a private address by its environment.
  for (const url of [shop.url, passkeys.url]) await berth.run(["allow", new URL(url).host]);
  await port.open(REMOTE_PRINCIPALS);
  const agents = [];
  for (let index = 0; index < AGENTS; index++) {
    const user = `agent${String(index).padStart(2, "0")}`;
    const face = await faceFor(index, await makeProject(`${berth.env.HOME}/projects/${user}`), world);
    await passkeys.enrol(berth, user, face.principal);
    agents.push(new Agent(user, face, random(user), world));
  }
  return agents;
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
      const [port, passkeys] = [new Port(berth, killer, findings), new Passkeys(site, findings)];
      const world = { berth, port, findings, killer, shop, passkeys, hostileUrl, orders: [] };
      const lender = new Lender(`agent${AGENTS}`, random("lender"), world);

      const over = new AbortController();
      const peak = watch(arena, world, over.signal);
      try {
        const agents = await setUp(world, random);
        await lender.open(await arena.launch());
        const gauges = await strain(world, agents, lender, options.minutes * 60_000);
        for (const { client } of agents) if (client.face.project) await judgeProject(client.face.project, findings);
        judgeOrders(world);
        const logged = `${await readLog(berth)}\n${port.log}`.split("\n");
        for (const line of logged) if (line.includes("panicked")) findings.fault("crash", line);
        over.abort();
        recordFindings(arena, findings, record);
        record({ title: "The most memory, with Chrome and every berth-mcp, MB" }, await peak);
        for (const { title, value, slack, late } of gauges) {
          record({ title: `${title} (early: ${Number(value.toFixed(1))})`, targets: [{ atMost: value + slack }] }, late);
        }
        await recordBounded(berth, record);
      } finally {
        over.abort();
        await Promise.all([port.close(), lender.close()]);
        await saveLogs(arena, world);
      }
    }),
};
