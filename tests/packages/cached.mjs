// What must hold of a package that npx or uvx runs from its cache.
import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { assertSignedIn, connect, doTheJob, OLD_PACKAGES, openShop, PACKAGES, run, scratch, StdioClientTransport } from "./lib.mjs";

/** `offer` makes a folder's packages the ones to be had. `command` gives the words that run a program, and `cache` is under the home. */
export async function tryFromACache(test, { offer, command, cache, env: more }) {
  const [home, shop] = [scratch(), await openShop(test)];
  const env = { PATH: process.env.PATH, HOME: home, STATE_DIR: `${home}/state`, TAKEOVER_BIND: "127.0.0.1:0", ...more };
  const say = (name, ...args) => run([...command(name), ...args], { env, cwd: home });
  const start = () => {
    const [program, ...args] = command("berth-mcp");
    return connect(test, new StdioClientTransport({ command: program, args, env, cwd: home }));
  };
  const pidOf = async (name) => JSON.parse(await say("berth", "status", "--json")).find((it) => it.name === name).pid;
  const clean = () => rmSync(`${home}/${cache}`, { recursive: true });
  const hasOld = readdirSync(OLD_PACKAGES).length > 0;

  offer(hasOld ? OLD_PACKAGES : PACKAGES);
  await say("berth", "allow", shop.host);
  const agent = await start();
  try {
    await test.test("does the job", () => doTheJob(agent, shop));

    await test.test("has berth-do, and passes its exit status on", async () => {
      assert.match(await say("berth-do", "open", shop.url), /Sign in/);
      await assert.rejects(say("berth-do", "no-such-tool"), { code: 1 });
    });

    await test.test("outlasts the cache, and a kill", async () => {
      await say("berth", "restart");
      const listener = await pidOf("listener");
      clean();
      process.kill(listener, "SIGKILL");
      await agent.call("list_browser_sessions", {});
      await assertSignedIn(agent, shop);
    });

    if (!hasOld) return;
    await test.test("is upgraded by a newer client, still signed in", async () => {
      offer(PACKAGES);
      await assertSignedIn(await start(), shop);
      await assertSignedIn(agent, shop);
      assert.match(await run(["ps", "-o", "command=", "-p", await pidOf("listener")]), /programs\/[\d.]+-[\da-f]{12}\/berth-listener/);
    });
  } finally {
    await say("berth", "down");
  }
}
