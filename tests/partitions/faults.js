// The faults. Each begins, lasts and is mended in its `run`, whose argument is the round.
//
// `causes` are the parts that an error may name meanwhile. A node that has lost its lease blames the database, and
// the others blame that node.
import { setTimeout as sleep } from "node:timers/promises";
import { cut, signal } from "./network.js";

const LEASE_MS = 8000;

const briefly = ({ random }) => sleep(random.between(500, 4000));
const pastALease = ({ random }) => sleep(LEASE_MS + random.between(500, 3000));
/** A node's fence, the end of its lease and a successor's claim all fall in this span. */
const aboutALease = ({ random }) => sleep(LEASE_MS + random.between(-3000, 1000));

/** The victim's sessions then go on elsewhere for a moment, so that a page which was left behind would show. */
async function untilMoved(round) {
  await round.wakeElsewhere();
  await sleep(round.random.between(500, 1500));
}

/** Makes a fault's `run` of a function that begins the fault and returns its remedy, and one that waits. */
const lasting = (wait, begin) => async (round) => {
  const mend = await begin(round);
  await wait(round);
  await mend();
};

async function pauseNode({ victim }) {
  victim.takesCommands = false;
  const resume = await victim.host.pause();
  return () => {
    resume();
    victim.takesCommands = true;
  };
}

async function pauseListener({ victim }) {
  const pids = await victim.host.pids("berth-listener");
  if (!pids.length) throw new Error(`${victim.name} has no listener to pause.`);
  signal(pids, "SIGSTOP");
  return () => signal(pids, "SIGCONT");
}

function unplug({ victim }) {
  victim.wasGone = true;
  return victim.host.unplug();
}

const cutFrom =
  (...parts) =>
  ({ victim, cluster }) => {
    const hosts = {
      database: [cluster.postgres.place],
      s3: [cluster.s3.place],
      nodes: cluster.others(victim).map(({ host }) => host),
    };
    return cut(
      victim.host,
      parts.flatMap((part) => hosts[part]),
    );
  };

const pauseServer =
  (name) =>
  ({ cluster }) =>
    cluster[name].place.pause();

const killServer =
  (name) =>
  async ({ cluster }) => {
    await cluster[name].place.kill();
    return () => cluster[name].start();
  };

/** The node's processes die, its kernel resets their connections, and it comes back with its disk. */
async function killNode(round) {
  const { victim } = round;
  const diedAt = Date.now();
  await victim.kill();
  await round.wakeAfterDeath(diedAt);
  await victim.start();
}

/** The node's machine vanishes without a packet, and an empty one takes its address. */
async function loseMachine(round) {
  const { victim } = round;
  const diedAt = Date.now();
  const plugIn = await victim.host.unplug();
  await victim.kill();
  victim.abandonRequests();
  await round.wakeAfterDeath(diedAt);
  await victim.eraseDisk();
  await plugIn();
  await victim.start();
}

/** The node is back before its lease has ended, and must not take its former self for alive. */
async function killAndRestart(round) {
  const { victim } = round;
  const diedAt = Date.now();
  await victim.kill();
  await Promise.all([round.wakeAfterDeath(diedAt), victim.start()]);
}

async function drain({ victim, cluster, record }) {
  const started = Date.now();
  await victim.command("cluster", "drain", "--timeout", "1m");
  record.time("A drain", Date.now() - started);
  const row = (await cluster.leases(victim)).find(({ address }) => address === victim.peerAddress);
  if (!row?.isDraining || row.sessions.length) record.violation(`After its drain, ${victim.name} is ${JSON.stringify(row)}.`);
  await victim.stop();
  await victim.start();
}

const NODE = ["node", "database"];

/** A run begins with these, one of each family. */
export const FIRST = ["lose-machine", "pause-listener", "isolate", "unplug", "kill-database", "drain"];

export const FAULTS = {
  "kill-node": { causes: ["node"], run: killNode },
  "kill-and-restart": { causes: ["node"], run: killAndRestart },
  "lose-machine": { causes: ["node"], run: loseMachine },
  "pause-node": { causes: NODE, run: lasting(untilMoved, pauseNode) },
  "pause-node-briefly": { causes: NODE, run: lasting(briefly, pauseNode) },
  "pause-node-about-a-lease": { causes: NODE, run: lasting(aboutALease, pauseNode) },
  "pause-listener": { causes: NODE, run: lasting(untilMoved, pauseListener) },
  "pause-listener-briefly": { causes: NODE, run: lasting(briefly, pauseListener) },
  "cut-from-database": { causes: NODE, run: lasting(untilMoved, cutFrom("database")) },
  "cut-from-database-about-a-lease": { causes: NODE, run: lasting(aboutALease, cutFrom("database")) },
  "cut-from-s3": { causes: ["s3"], run: lasting(pastALease, cutFrom("s3")) },
  "cut-from-nodes": { causes: ["node"], run: lasting(pastALease, cutFrom("nodes")) },
  isolate: { causes: [...NODE, "s3"], run: lasting(untilMoved, cutFrom("database", "s3", "nodes")) },
  unplug: { causes: [...NODE, "s3"], run: lasting(untilMoved, unplug) },
  "kill-database": { causes: ["database"], run: lasting(pastALease, killServer("postgres")) },
  "kill-database-briefly": { causes: ["database"], run: lasting(briefly, killServer("postgres")) },
  "pause-database": { causes: ["database"], run: lasting(pastALease, pauseServer("postgres")) },
  "pause-database-briefly": { causes: ["database"], run: lasting(briefly, pauseServer("postgres")) },
  "kill-s3": { causes: ["s3"], run: lasting(briefly, killServer("s3")) },
  "pause-s3": { causes: ["s3"], run: lasting(pastALease, pauseServer("s3")) },
  drain: { causes: [], run: drain },
};
