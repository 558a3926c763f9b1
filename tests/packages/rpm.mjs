import assert from "node:assert/strict";
import { test } from "node:test";
import { assertInstalled } from "./layout.mjs";
import { filesIn, PACKAGES, run, scratch } from "./lib.mjs";

test("rpm reads, installs and verifies it", async () => {
  const [[file], root] = [filesIn(PACKAGES, /\.rpm$/), scratch()];
  const ask = (question) => run(["rpm", "--query", "--package", question, file]);
  assert.match(await ask("--requires"), /^libc\.so\.6.*^systemd >= 252$/ms);
  assert.match(await ask("--recommends"), /chromium >= 140/);
  assert.match(await ask("--scripts"), /systemd-sysusers berth\.conf.*then post_install.*then pre_remove.*then post_remove/s);
  // Installing into another root takes the right to chroot.
  const rpm = (...args) => run(["unshare", "--map-root-user", "rpm", "--root", root, "--nodeps", "--noscripts", ...args]);
  await rpm("--install", file);
  assert.equal(await rpm("--verify", "--nouser", "--nogroup", "berth"), "");
  await assertInstalled(root);
});
