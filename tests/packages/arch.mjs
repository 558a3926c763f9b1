import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { assertInstalled } from "./layout.mjs";
import { filesIn, PACKAGES, run, scratch } from "./lib.mjs";

test("pacman reads, installs and checks it", async () => {
  const [[file], root] = [filesIn(PACKAGES, /\.pkg\.tar\.zst$/), scratch()];
  writeFileSync(`${root}/pacman.conf`, "[options]\nArchitecture = auto\nSigLevel = Never\n");
  const pacman = (...args) =>
    run(["unshare", "--map-root-user", "pacman", "--config", `${root}/pacman.conf`, "--root", root, "--dbpath", root, "--logfile", "/dev/null", ...args]);
  assert.match(await pacman("--query", "--info", "--file", file), /chromium>=140.*Install Script *: Yes/s);
  await pacman("--upgrade", "--nodeps", "--nodeps", "--noscriptlet", "--noconfirm", file);
  assert.match(await pacman("--query", "--check", "--check", "berth"), / 0 altered files/);
  assert.match(readFileSync(`${filesIn(`${root}/local`, /^berth-/)[0]}/install`, "utf8"), /^post_install\(\)/m);
  await assertInstalled(root);
});
