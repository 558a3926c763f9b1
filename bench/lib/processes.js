// What processes cost, from /proc.
import { readdir, readFile, writeFile } from "node:fs/promises";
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

const everyProcess = async () => (await readdir("/proc")).filter((name) => /^\d+$/.test(name)).map(Number);

/**
 * These processes and all that descend from them.
 * @param {number[]} pids
 */
export async function family(...pids) {
  const all = await everyProcess();
  const parents = await Promise.all(all.map(async (one) => field(await read(`${one}/status`), "PPid")));
  const found = new Set(pids);
  for (const parent of found) all.filter((_, index) => parents[index] === parent).forEach((pid) => found.add(pid));
  return [...found];
}

/**
 * The processes whose home is `dir` or lies within it, and their families: Chromium's helpers overwrite their environment.
 * @param {string} dir
 */
export async function livingIn(dir) {
  const all = await everyProcess();
  const environments = await Promise.all(all.map((pid) => read(`${pid}/environ`)));
  const heads = all.filter((_, index) => ["/", "\0"].some((end) => environments[index].includes(`HOME=${dir}${end}`)));
  return family(...heads);
}

/** @param {number} pid */
export const programOf = (pid) => read(`${pid}/comm`);

/**
 * The processes of one installation, also those that have lost their parent. A kind is the name of one of Berth's
 * programs, `supervisor`, `berth-mcp --http`, `browser`, or the type of one of Chrome's helpers, such as `renderer`.
 * @param {string} stateDir
 */
export async function processesOf(stateDir) {
  const all = await everyProcess();
  const marks = await Promise.all(all.map(async (pid) => (await read(`${pid}/environ`)) + (await read(`${pid}/cmdline`))));
  const heads = all.filter((_, at) => marks[at].includes(`STATE_DIR=${stateDir}\0`) || marks[at].includes(`=${stateDir}/`));
  const found = await Promise.all((await family(...heads)).map(async (pid) => ({ pid, kind: await kindOf(pid) })));
  return found.filter(({ kind }) => kind);
}

/** Gives a process's kind, which is empty once it has ended. @param {number} pid */
export async function kindOf(pid) {
  const [program, line] = [(await programOf(pid)).trim(), (await read(`${pid}/cmdline`)).replaceAll("\0", " ")];
  if (!line) return "";
  if (program === "berth" && line.includes(" supervise")) return "supervisor";
  if (program === "berth-mcp" && line.includes(" --http")) return "berth-mcp --http";
  const helper = line.match(/--utility-sub-type=\S*\.(\w+)/) ?? line.match(/--type=(\S+)/);
  return helper?.[1] ?? (line.includes("--remote-debugging-pipe") ? "browser" : program);
}

/** @param {number[]} pids */
export const countThreads = async (pids) => (await Promise.all(pids.map(threads))).flat().length;

/** @param {number[]} pids */
export const countOpenFiles = async (pids) =>
  (await Promise.all(pids.map((pid) => readdir(`/proc/${pid}/fd`).catch(() => [])))).flat().length;

/**
 * Starts to watch how high their resident sets go.
 * @param {number[]} pids
 * @returns {Promise<() => Promise<number>>} by how many MB the peaks of those that still run have passed what they had
 */
export async function watchPeaks(pids) {
  const peaks = () => Promise.all(pids.map(async (pid) => field(await read(`${pid}/status`), "VmHWM")));
  await Promise.all(pids.map((pid) => writeFile(`/proc/${pid}/clear_refs`, "5").catch(() => "It has ended.")));
  const before = await peaks();
  return async () => (sum((await peaks()).map((kib, index) => Math.max(0, kib - before[index]))) * 1024) / 1e6;
}

/**
 * @param {number[]} pids
 * @param {"Pss" | "Rss" | "Anonymous"} kind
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
