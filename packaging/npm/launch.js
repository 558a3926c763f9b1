// Finds the package that has Berth's programs for this system, and runs one of them.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";

const require = createRequire(import.meta.url);
/** @type {NodeJS.Signals[]} */
const PASSED_ON = ["SIGHUP", "SIGINT", "SIGTERM"];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  process.stderr.write(`error: ${message}\n`);
  process.exit(1);
}

/** @param {string} name */
function find(name) {
  const { platform, arch } = process;
  const wanted = `berth-mcp-${platform}-${arch}`;
  if (platform === "win32") {
    fail("On Windows, Berth runs inside WSL. Run `wsl --install -d Debian`, install Node.js and Chromium there, and give your MCP client the command `wsl npx -y berth-mcp`.");
  } else if (!(wanted in require("./package.json").optionalDependencies)) {
    fail(`Berth has no programs for ${platform} on ${arch}. It runs on Linux and macOS, on x64 and arm64.`);
  }
  try {
    return require.resolve(`${wanted}/bin/${name}`);
  } catch {
    const cure = "Install berth-mcp again, without --omit=optional or together with that package's file; for npx, first delete ~/.npm/_npx.";
    return fail(`The package ${wanted} is not installed. ${cure}${platform === "linux" ? " It needs glibc, which Alpine lacks." : ""}`);
  }
}

/** @param {string} name */
export function launch(name) {
  const program = find(name);
  // Only what was installed puts `berth` on the person's PATH.
  const isCached = /\/(_npx|dlx)\//.test(import.meta.url);
  const BERTH_COMMAND = isCached ? `npx -y -p berth-mcp@${require("./package.json").version} berth` : undefined;
  const child = spawn(program, process.argv.slice(2), { stdio: "inherit", env: { BERTH_COMMAND, ...process.env } });
  for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => fail(`Cannot run ${program}: ${error.message}. Install berth-mcp again.`));
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}
