// Finds the gallery's applications, and builds them.
import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { TOP } from "../../../bench/lib/machine.js";

export const SETS = join(TOP, "tests/gallery/sets");
const { build } = createRequire(join(TOP, "scripts/js/"))("esbuild");
const ASSETS = [".png", ".gif", ".jpg", ".webp", ".svg", ".woff", ".woff2", ".ttf", ".eot", ".wasm"];

const folders = (dir) => readdirSync(dir, { withFileTypes: true }).flatMap((it) => (it.isDirectory() ? it.name : []));

/** Every application whose `SET/NAME` is, or is in, one of `wanted`. */
export function applications(wanted) {
  return folders(SETS)
    .flatMap((set) => folders(join(SETS, set)).map((name) => ({ set, id: `${set}/${name}`, dir: join(SETS, set, name) })))
    .filter(({ dir }) => existsSync(join(dir, "tasks.js")))
    .filter(({ set, id }) => wanted.includes(set) || wanted.includes(id));
}

/** Bundles an application's `app.jsx`, and any `*.worker.js`, into `out`. */
export async function buildApplication({ dir }, out) {
  await build({
    entryPoints: readdirSync(dir).flatMap((name) => (/^app\.jsx$|\.worker\.js$/.test(name) ? join(dir, name) : [])),
    outdir: out,
    bundle: true,
    format: "esm",
    jsx: "automatic",
    conditions: ["production"],
    define: { "process.env.NODE_ENV": '"production"', global: "globalThis" },
    loader: Object.fromEntries(ASSETS.map((ending) => [ending, "file"])),
    logLevel: "error",
  });
}
