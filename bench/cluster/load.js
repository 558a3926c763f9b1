// What nodes and their sessions ask of the database and of S3.
/** @import {Measure} from "../types.js" */
/** @import {Port} from "./port.js" */
/** @import {Testbed} from "./testbed.js" */
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "../lib/measure.js";
import { family } from "../lib/processes.js";
import { STORING } from "./forwarding.js";

const WINDOW_S = 15;
/** The time in which a new session's first checkpoints are written. */
const SETTLE_MS = 6000;
const IDLE_SESSIONS = 20;
const BUSY_SESSIONS = 5;

const FIGURES = ["statements", "commits that write", "bytes of WAL", "µs of the database's CPU", "S3 requests"];

/** Only a transaction that writes takes an id. This query runs in another database, and so does not count itself. */
const COUNTERS = `SELECT
  (SELECT coalesce(sum(calls), 0) FROM pg_stat_statements JOIN pg_database ON pg_database.oid = dbid WHERE datname = 'berth'),
  pg_snapshot_xmax(pg_current_snapshot()),
  pg_current_wal_insert_lsn() - '0/0'`;

/** @param {number} pid */
const cpuMicroseconds = async (pid) => parseInt(await readFile(`/proc/${pid}/schedstat`, "utf8").catch(() => "0")) / 1000;

/**
 * Gives each of `FIGURES` for one second of the work.
 * @param {Testbed} testbed
 * @param {() => Promise<unknown>} work
 */
async function rates({ postgres, s3 }, work) {
  const counters = async () => [...(await postgres.query(COUNTERS, "postgres"))[0].map(Number), await s3.requests()];
  const processes = async () => {
    const pids = await family(Number(postgres.service?.child.pid));
    return new Map(await Promise.all(pids.map(async (pid) => /** @type {const} */ ([pid, await cpuMicroseconds(pid)]))));
  };
  const [before, cpuBefore, started] = [await counters(), await processes(), performance.now()];
  await work();
  const [seconds, cpuAfter, after] = [(performance.now() - started) / 1000, await processes(), await counters()];
  const cpu = sum([...cpuAfter].map(([pid, used]) => Math.max(0, used - (cpuBefore.get(pid) ?? 0))));
  const [statements, commits, wal, requests] = after.map((count, at) => count - before[at]);
  return [statements, commits, wal, cpu, requests].map((amount) => amount / seconds);
}

/**
 * Each second, reads the page and changes its site data, through each node in turn.
 * @param {Port[]} ports
 * @param {string} sessionId
 */
async function keepBusy(ports, sessionId) {
  for (let second = 0; second < WINDOW_S; second++) {
    const port = ports[second % ports.length];
    const calls = port.call("take_snapshot", { sessionId }).then(() => port.call("evaluate", { sessionId, ...STORING }));
    await Promise.all([calls, sleep(1000)]);
  }
}

/**
 * @param {Testbed} testbed
 * @param {Port[]} ports those of all nodes, which have no session yet
 * @param {string} url
 * @param {(measure: Measure, value: number) => void} record
 */
export async function measureLoad(testbed, ports, url, record) {
  const wait = () => sleep(WINDOW_S * 1000);
  await sleep(SETTLE_MS);
  const empty = await rates(testbed, wait);

  /** @type {string[]} */
  const sessions = [];
  while (sessions.length < IDLE_SESSIONS) sessions.push(await ports[sessions.length % ports.length].open(url));
  await sleep(SETTLE_MS);
  const idle = await rates(testbed, wait);

  const busy = await rates(testbed, () => Promise.all(sessions.slice(0, BUSY_SESSIONS).map((id) => keepBusy(ports, id))));
  for (const id of sessions) await ports[0].close(id);

  FIGURES.forEach((figure, at) => record({ title: `An idle node: ${figure} a second` }, empty[at] / ports.length));
  FIGURES.forEach((figure, at) =>
    record({ title: `An idle awake session adds: ${figure} a minute` }, ((idle[at] - empty[at]) * 60) / IDLE_SESSIONS),
  );
  FIGURES.forEach((figure, at) =>
    record({ title: `A busy session adds: ${figure} a second` }, (busy[at] - idle[at]) / BUSY_SESSIONS),
  );
}
