// Fails if more than two of a crate's top-level modules import one another in a circle.
//
// It reads paths that start at the crate's root, and follows what lib.rs re-exports. Tests are left out, and so are
// the items that lib.rs itself defines.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CRATES = fileURLToPath(new URL("../../crates", import.meta.url));

/** Matches a comment, a raw string, a string or a character. */
const NOT_CODE = /\/\/.*|\/\*[^]*?\*\/|\bb?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'/g;

/**
 * Reads a file's code, without its comments, literals and test module.
 * @param {string} path
 * @returns {string}
 */
function codeOf(path) {
  return readFileSync(path, "utf8")
    .replace(NOT_CODE, " ")
    .replace(/^#\[cfg\(test\)\]\s*mod \w+ \{[^]*?^\}/gm, "");
}

/**
 * Lists the first names of what follows a `::`, which is one name or a group in braces.
 * @param {string} rest
 * @returns {string[]}
 */
function firstNames(rest) {
  if (!rest.startsWith("{")) return rest.match(/^\w+/) ?? [];
  const names = [];
  let [depth, previous] = [0, ""];
  for (const [token] of rest.matchAll(/\w+|[{},]/g)) {
    if (token === "{") depth++;
    else if (token === "}" && --depth === 0) break;
    else if (depth === 1 && /[{,]/.test(previous) && /\w/.test(token)) names.push(token);
    previous = token;
  }
  return names;
}

/**
 * Finds what each top-level module imports.
 * @param {string} source a crate's `src`
 * @returns {Map<string, Map<string, string>>} for each module, those that it imports, with a place where it does
 */
function importsIn(source) {
  const files = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".rs") && !/^(lib\.rs|bin\/)|(^|[/_])tests?(\.rs$|\/)/.test(file))
    .sort();
  const moduleOf = (/** @type {string} */ file) => file.split(/[/.]/)[0];
  const imports = new Map(files.map((file) => [moduleOf(file), new Map()]));

  const owners = new Map([...imports.keys()].map((module) => [module, module]));
  for (const [, module, names] of codeOf(join(source, "lib.rs")).matchAll(/\buse (?:self::|crate::)?(\w+)::([^;]+);/g)) {
    if (!imports.has(module)) continue;
    for (const name of names.match(/\w+(?=\s*(?:[,}]|$))/g) ?? []) if (!owners.has(name)) owners.set(name, module);
  }

  for (const file of files) {
    const [code, module] = [codeOf(join(source, file)), moduleOf(file)];
    const depth = file.replace(/\/mod\.rs$/, "").split("/").length;
    for (const path of code.matchAll(new RegExp(`(?<![\\w:])(?:crate::|(?:super::){${depth}})`, "g"))) {
      for (const name of firstNames(code.slice(path.index + path[0].length))) {
        const owner = owners.get(name);
        if (owner && owner !== module) imports.get(module)?.set(owner, `${name} in ${file}`);
      }
    }
  }
  return imports;
}

/**
 * Finds the groups of modules in which each can reach every other.
 * @param {Map<string, Map<string, string>>} imports
 * @returns {string[][]}
 */
function circlesIn(imports) {
  const reach = new Map();
  for (const module of imports.keys()) {
    const reached = new Set([module]);
    for (const from of reached) for (const to of imports.get(from)?.keys() ?? []) reached.add(to);
    reach.set(module, reached);
  }
  const circleOf = (/** @type {string} */ module) => [...reach.get(module)].filter((it) => reach.get(it).has(module)).sort();
  return [...imports.keys()].flatMap((module) => (circleOf(module)[0] === module ? [circleOf(module)] : []));
}

for (const crate of readdirSync(CRATES)) {
  const source = join(CRATES, crate, "src");
  if (!existsSync(join(source, "lib.rs"))) continue;
  const imports = importsIn(source);
  const circles = circlesIn(imports).filter((circle) => circle.length > 2);
  if (circles.length > 0) process.exitCode = 1;
  for (const circle of circles) {
    console.error(`error: in crates/${crate}, these modules import one another in a circle:`);
    for (const module of circle) {
      const within = [...(imports.get(module) ?? [])].filter(([to]) => circle.includes(to));
      console.error(`  ${module} -> ${within.map(([to, place]) => `${to} (${place})`).join(", ")}`);
    }
  }
}
