// The user units: Berth on a person's own account, with the system's daemons off.
import assert from "node:assert/strict";
import { test } from "node:test";
import { overHttp, overStdio } from "../lib/agent.mjs";
import { attempt, run, until } from "../lib/commands.mjs";
import { assertSignedIn, renewLogin, signIn, visit } from "../lib/shop.mjs";

const PERSON = "laptop";
const STATE_DIR = `/home/${PERSON}/.local/state/berth`;
const inSession = (line) => `export XDG_RUNTIME_DIR=/run/user/$UID STATE_DIR=${STATE_DIR}; ${line}`;
const mine = (line) => run(inSession(line), PERSON);
const property = (name) => mine(`systemctl --user show --value --property=${name} berth`);

test("the user unit runs Berth for its owner", async (t) => {
  run("systemctl disable berth.target && berth down");
  run(`useradd --create-home ${PERSON} && loginctl enable-linger ${PERSON} && systemctl start user@$(id -u ${PERSON})`);
  mine("systemctl --user enable --now berth && berth allow shop.test");

  const agent = await overStdio(t, PERSON, { STATE_DIR });
  assert.equal((await agent.call("get_status")).data.principal, "owner");
  await signIn(agent);
  await assertSignedIn(agent);
  assert.match(run(`cat /proc/$(pgrep --uid ${PERSON} --exact berth-listener)/cgroup`), /\/berth\.service$/m);

  await t.test("the login outlasts a restart", async () => {
    await renewLogin(agent);
    const before = property("MainPID");
    mine("berth restart");
    assert.ok(![before, "0"].includes(property("MainPID")), "The unit did not make the restart");
    await assertSignedIn(agent);
  });

  await t.test("and SIGKILL", async () => {
    const before = property("MainPID");
    mine("systemctl --user kill --signal=KILL berth");
    await until("the unit is back", () => property("MainPID") !== before && property("ActiveState") === "active");
    await assertSignedIn(agent);
  });

  await t.test("its HTTP port serves a token", async (t) => {
    mine("systemctl --user enable --now berth-mcp");
    assert.equal(await visit(await overHttp(t, mine("berth token add phone"))), false);
  });

  await t.test("stopping it leaves no daemon", () => {
    mine("systemctl --user stop berth");
    assert.equal(attempt(`pgrep --list-name --uid ${PERSON} | grep -E 'berth-(lis|egr|tak|rea)|chromium'`).output, "");
  });
});
