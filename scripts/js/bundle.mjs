// Bundles crates/scripts/js into crates/scripts/dist. With --check, it only says whether dist is up to date.
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const CRATE = fileURLToPath(new URL("../../crates/scripts", import.meta.url));
const [SOURCES, DIST] = [join(CRATE, "js"), join(CRATE, "dist")];

/**
 * Joins a module and its imports into plain statements. Names are kept, since stack traces and Rust rely on them.
 * @param {string} entry a module with one export
 * @returns {{code: string, exported: string}}
 */
function bundle(entry) {
  const { outputFiles } = buildSync({
    absWorkingDir: SOURCES,
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    minifyWhitespace: true,
    lineLimit: 120,
    write: false,
  });
  const [, code, exported] = outputFiles[0].text.match(/^([^]*?)\s*export\s*\{\s*(\w+)\s*\};\s*$/) ?? [];
  if (!exported) throw new Error(`${entry} must export exactly one name.`);
  return { code, exported };
}

/**
 * Makes a statement that puts a module's export on the global object, unless it is there already.
 * @param {string} entry
 * @returns {string}
 */
function installedOnce(entry) {
  const { code, exported: name } = bundle(entry);
  // `hasOwn`, because a page can put an element of any name on the global object's prototype.
  return `if (!Object.hasOwn(globalThis, '${name}')) globalThis.${name} = (() => {'use strict';\n${code}\nreturn ${name};})();\n`;
}

/**
 * Makes the function that loads the agent script into a document and returns its `api`.
 * @param {string} early the early script, which a document that was open before Berth attached has not run
 * @returns {string}
 */
function agentFunction(early) {
  const agent = installedOnce("api.js");
  for (const name of ["Stale", "BadSelector"]) {
    if (!new RegExp(`\\b${name}\\s*=\\s*class\\s*extends\\b`).test(agent)) {
      throw new Error(`The class ${name} lost its name, by which Rust tells it from other errors.`);
    }
  }
  return `function () {\n${early}${agent}return api;}`;
}

/**
 * Makes a script of `main/` into one function, which can be sent as an expression or as a declaration.
 * @param {string} entry
 * @returns {string}
 */
function singleFunction(entry) {
  const { code, exported } = bundle(entry);
  // The arguments are passed on by name, since a page may have broken spreading and `apply`.
  const isAlone = new RegExp(`^(async )?function ${exported}\\(`).test(code);
  const whole = isAlone ? code : `function (a, b, c, d) {${code}\nreturn ${exported}(a, b, c, d);}`;
  // This throws if anything follows a function that seemed to be alone.
  new Function(`(${whole})`);
  // esbuild drops comments, and this one names the script in profiles and stack traces.
  const name = readFileSync(join(SOURCES, entry), "utf8").match(/^\/\/# sourceURL=.*\n/m)?.[0] ?? "";
  return `${whole}\n${name}`;
}

/**
 * Escapes all but ASCII. One other character would make Chrome keep two bytes for each.
 * @param {string} code
 * @returns {string}
 */
function inAscii(code) {
  return code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const early = installedOnce("early/early.js");
/** @type {Map<string, string>} */
const scripts = new Map([
  ["early.js", early],
  ["agent.js", agentFunction(early)],
]);
for (const name of readdirSync(join(SOURCES, "main"))) scripts.set(name, singleFunction(`main/${name}`));

if (process.argv.includes("--check")) {
  const present = new Map(readdirSync(DIST).map((name) => [name, readFileSync(join(DIST, name), "utf8")]));
  const names = [...new Set([...scripts.keys(), ...present.keys()])];
  const stale = names.filter((name) => present.get(name) !== inAscii(scripts.get(name) ?? ""));
  if (stale.length > 0) {
    console.error(`error: crates/scripts/dist is out of date (${stale.join(", ")}). Run: scripts/bundle`);
    process.exitCode = 1;
  }
} else {
  rmSync(DIST, { recursive: true, force: true });
  mkdirSync(DIST);
  for (const [name, code] of scripts) writeFileSync(join(DIST, name), inAscii(code));
}
