// What an installation holds while its agents rest.
/** @import {Installation} from "../lib/installation.js" */
import { lstat, readdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "../lib/measure.js";
import { countOpenFiles, countThreads, megabytes, processesOf } from "../lib/processes.js";
import { DAEMONS } from "./killer.js";

/** Longer than the listener waits between two returns of free memory. */
const SETTLE_MS = 12_000;
/** Chrome stops 2 s after the last session, and has 2 s to do so. */
const CHROME_STOPS_MS = 6000;

/** @typedef {{title: string, value: number, slack: number}} Gauge `slack` is by how much a later value may be higher. */

/**
 * @param {string} path of a folder or a file
 * @returns {Promise<{files: number, mb: number}>}
 */
export async function onDisk(path) {
  const stat = await lstat(path).catch(() => undefined);
  if (!stat?.isDirectory()) return { files: stat ? 1 : 0, mb: (stat?.size ?? 0) / 1e6 };
  const parts = await Promise.all((await readdir(path).catch(() => [])).map((name) => onDisk(`${path}/${name}`)));
  return { files: sum(parts.map(({ files }) => files)), mb: sum(parts.map(({ mb }) => mb)) };
}

/** @param {Installation} berth */
export async function census({ env }) {
  const all = await processesOf(env.STATE_DIR);
  const pids = (/** @type {(kind: string) => boolean} */ wanted) => all.filter(({ kind }) => wanted(kind)).map(({ pid }) => pid);
  return {
    daemons: pids((kind) => DAEMONS.includes(kind)),
    clients: pids((kind) => kind.startsWith("berth-mcp")),
    chrome: pids((kind) => kind !== "supervisor" && !kind.startsWith("berth")),
  };
}

/**
 * Chrome's end frees all that hangs on it, so this is taken before, with one blank session that keeps it running.
 * @param {Installation} berth
 * @returns {Promise<Gauge[]>}
 */
async function withChrome(berth) {
  const stay = () => berth.evaluate(berth.firstSession, "new Promise((done) => setTimeout(done, 500))");
  await stay();
  let settled = false;
  const staying = async () => {
    while (!settled) await stay();
  };
  await Promise.all([staying(), berth.hibernateAll(1).then(() => sleep(SETTLE_MS)).finally(() => (settled = true))]);
  const { daemons, clients, chrome } = await census(berth);
  const gauges = [
    { title: "The daemons' heap, MB", value: await megabytes(daemons, "Anonymous"), slack: 5 },
    { title: "The daemons' open files", value: await countOpenFiles(daemons), slack: 4 },
    { title: "The daemons' threads", value: await countThreads(daemons), slack: 3 },
    { title: "The heap of every berth-mcp together, MB", value: await megabytes(clients, "Anonymous"), slack: clients.length / 2 },
    { title: "Their open files", value: await countOpenFiles(clients), slack: 4 },
    { title: "Their threads", value: await countThreads(clients), slack: 3 },
    { title: "Chrome's memory, MB", value: await megabytes(chrome, "Pss"), slack: 100 },
    { title: "Chrome's processes", value: chrome.length, slack: 2 },
    { title: "Chrome's open files", value: await countOpenFiles(chrome), slack: 80 },
    { title: "Chrome's profile, MB", value: (await onDisk(`${berth.env.STATE_DIR}/chrome-scratch`)).mb, slack: 5 },
  ];
  const status = await berth.status();
  return [
    ...gauges,
    { title: "Chrome's contexts", value: sum(status.map(({ contexts }) => contexts ?? 0)), slack: 0 },
    { title: "The listener's tasks", value: sum(status.map(({ tasks }) => tasks ?? 0)), slack: 4 },
  ];
}

/**
 * @param {Installation} berth
 * @returns {Promise<Gauge[]>}
 */
async function withoutChrome(berth) {
  await berth.hibernateAll();
  await sleep(CHROME_STOPS_MS);
  const { daemons, chrome } = await census(berth);
  const disk = (/** @type {string} */ name) => onDisk(`${berth.env.STATE_DIR}/${name}`);
  const [checkpoints, store, home] = [await disk("checkpoints"), await disk("db"), await onDisk(berth.env.HOME)];
  const bounded = await Promise.all(["logs", "artifacts", "audit", "berth.log", "berth.log.1"].map(disk));
  bounded.push(await onDisk(`${berth.env.HOME}/projects`));
  return [
    { title: "Once Chrome has stopped: the daemons' heap, MB", value: await megabytes(daemons, "Anonymous"), slack: 2 },
    { title: "Processes left of Chrome", value: chrome.length, slack: -chrome.length },
    { title: "Files of checkpoints and logins", value: checkpoints.files, slack: 30 },
    { title: "The store, MB", value: store.mb, slack: 3 },
    { title: "All other files without a bound, MB", value: home.mb - store.mb - sum(bounded.map(({ mb }) => mb)), slack: 0.5 },
  ];
}

/** Hibernates every session. @param {Installation} berth */
export const readGauges = async (berth) => [...(await withChrome(berth)), ...(await withoutChrome(berth))];
