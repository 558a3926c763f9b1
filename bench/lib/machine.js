// What is installed here.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { delimiter, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const TOP = fileURLToPath(new URL("../..", import.meta.url));
export const MODULES = resolve(TOP, "bench/node_modules");

const CHROMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

export function findChrome() {
  const names = process.env.BERTH_CHROME ? [process.env.BERTH_CHROME] : CHROMES;
  const dirs = [...(process.env.PATH ?? "").split(delimiter), "/opt/google/chrome"];
  const found = names.flatMap((name) => dirs.map((dir) => resolve(dir, name))).find(existsSync);
  if (!found) throw new Error("No Chromium was found. Set BERTH_CHROME to its path.");
  return found;
}

/**
 * @param {string} command
 * @param {string[]} args
 */
export const outputOf = (command, ...args) => execFileSync(command, args, { encoding: "utf8", stdio: "pipe" }).trim();

/** @param {string} name */
export const versionOf = (name) => JSON.parse(readFileSync(`${MODULES}/${name}/package.json`, "utf8")).version;

export function describeMachine() {
  const chrome = outputOf(findChrome(), "--version").replace(/ built on.*/, "");
  const memory = Math.round(totalmem() / 2 ** 30);
  const cores = `${availableParallelism()} cores (${cpus()[0]?.model})`;
  return `${cores}, ${memory} GB, ${chrome}, Node ${process.versions.node}`;
}
