// What processes cost, from /proc.
import { readdir, readFile } from "node:fs/promises";
import { sum } from "./measure.js";

/** A process may end at any moment, and then costs nothing. @param {string} path */
const read = (path) => readFile(`/proc/${path}`, "utf8").catch(() => "");

/**
 * @param {string} text
 * @param {string} key
 */
const field = (text, key) => Number(text.match(new RegExp(`^${key}:\\s+(\\d+)`, "m"))?.[1] ?? 0);

/** @param {number} pid */
const threads = (pid) => readdir(`/proc/${pid}/task`).catch(() => []);

/**
 * A process and all that descend from it.
 * @param {number} pid
 */
export async function family(pid) {
  const all = (await readdir("/proc")).filter((name) => /^\d+$/.test(name)).map(Number);
  const parents = await Promise.all(all.map(async (one) => field(await read(`${one}/status`), "PPid")));
  const found = [pid];
  for (const parent of found) found.push(...all.filter((_, index) => parents[index] === parent));
  return found;
}

/**
 * @param {number[]} pids
 * @param {"Pss" | "Rss"} kind
 */
export async function megabytes(pids, kind) {
  const kib = await Promise.all(pids.map(async (pid) => field(await read(`${pid}/smaps_rollup`), kind)));
  return (sum(kib) * 1024) / 1e6;
}

/**
 * How often their threads have gone to sleep so far.
 * @param {number[]} pids
 */
export async function sleeps(pids) {
  const paths = await Promise.all(pids.map(async (pid) => (await threads(pid)).map((id) => `${pid}/task/${id}`)));
  const count = async (/** @type {string} */ path) => field(await read(`${path}/status`), "voluntary_ctxt_switches");
  return new Map(await Promise.all(paths.flat().map(async (path) => /** @type {const} */ ([path, await count(path)]))));
}
