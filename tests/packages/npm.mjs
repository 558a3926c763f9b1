import assert from "node:assert/strict";
import { test } from "node:test";
import { Registry } from "../../bench/lib/registry.js";
import { tryFromACache } from "./cached.mjs";
import { filesIn, PACKAGES, run, scratch } from "./lib.mjs";

test("npx -y berth-mcp", async (test) => {
  const registry = await Registry.open();
  test.after(() => registry.close());
  await tryFromACache(test, {
    offer: (folder) => filesIn(folder, /\.tgz$/).forEach((file) => registry.publish(file)),
    command: (name) => (name === "berth-mcp" ? ["npx", "-y", name] : ["npx", "-y", "-p", "berth-mcp", name]),
    cache: ".npm",
    env: { ...registry.env, npm_config_ignore_scripts: "true" },
  });
});

test("where it has no programs, the launcher says what to do", async () => {
  const folder = scratch();
  await run(["tar", "-xzf", filesIn(PACKAGES, /^berth-mcp-\d.*\.tgz$/)[0], "-C", folder]);
  for (const [platform, stderr] of [["win32", /inside WSL/], ["freebsd", /no programs for freebsd/], ["linux", /--omit=optional/]]) {
    const pretend = `data:text/javascript,Object.defineProperty(process, "platform", { value: "${platform}" })`;
    await assert.rejects(run(["node", "--import", pretend, `${folder}/package/bin/berth-mcp.js`]), { code: 1, stdout: "", stderr });
  }
});
