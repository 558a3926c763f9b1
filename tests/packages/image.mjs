// Runs the shipped Compose file with podman. The shop is on the host's end of the network that Compose makes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSignedIn, connect, doTheJob, filesIn, openShop, PACKAGES, run, StdioClientTransport, StreamableHTTPClientTransport } from "./lib.mjs";

const [PROJECT, CONTAINER] = ["berthtest", "berthtest_berth_1"];

test("the container", async (test) => {
  const BERTH_IMAGE = (await run(["podman", "load", "--quiet", "--input", filesIn(PACKAGES, /-image-.*\.tar$/)[0]])).match(/: (\S+)/)[1];
  const compose = (...args) => run(["podman-compose", "--project-name", PROJECT, ...args], { cwd: "packaging/image", env: { ...process.env, BERTH_IMAGE } });
  const inside = (...words) => run(["podman", "exec", CONTAINER, ...words]);
  const inspect = async () => JSON.parse(await run(["podman", "inspect", CONTAINER]))[0];
  async function start() {
    await compose("up", "--detach");
    const deadline = Date.now() + 120_000;
    while (!(await fetch("http://127.0.0.1:9224/mcp").then(() => true, () => false))) {
      assert.ok(Date.now() < deadline, "The port did not answer");
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
  }
  test.after(() => compose("down", "--volumes"));
  await start();

  const { NetworkSettings: network, Id: firstId } = await inspect();
  const shop = await openShop(test, Object.values(network.Networks)[0].Gateway);
  const requestInit = { headers: { authorization: `Bearer ${(await inside("berth", "token", "add", "laptop")).trim()}`, connection: "close" } };
  const overHttp = () => connect(test, new StreamableHTTPClientTransport(new URL("http://127.0.0.1:9224/mcp"), { requestInit }));
  const overStdio = () => connect(test, new StdioClientTransport({ command: "podman", args: ["exec", "-i", CONTAINER, "berth-mcp"] }));

  await test.test("is not root, is healthy, and has Chrome's sandbox and fonts", async () => {
    assert.equal(await inside("id", "-u"), "10001\n");
    assert.match(await inside("cat", "/proc/self/status"), /^CapBnd:\s0+$.*^Seccomp:\s2$/ms);
    await run(["podman", "healthcheck", "run", CONTAINER]);
    const checks = JSON.parse(await inside("berth", "doctor", "--json"));
    for (const name of ["chrome", "sandbox", "fonts"]) assert.equal(checks.find((it) => it.check === name).state, "ok", name);
    for (const language of ["ar", "he", "hi", "th", "ru"]) assert.notEqual(await inside("fc-list", `:lang=${language}`), "", language);
  });

  await test.test("publishes its ports on loopback only, and its pages cannot reach the host", async () => {
    assert.deepEqual(Object.values(network.Ports).flat().map((it) => it.HostIp), ["127.0.0.1", "127.0.0.1"]);
    const refused = await (await overStdio()).attempt("open_browser_session", { url: shop.url });
    assert.ok(refused.isError && !shop.received("/"), refused.text);
  });

  await test.test("does the job over HTTP and over stdio, and its links open", async () => {
    await inside("berth", "allow", shop.host);
    await doTheJob(await overHttp(), shop, { hasScripts: false });
    const owner = await overStdio();
    await doTheJob(owner, shop);
    const { url } = (await owner.call("request_human_takeover", { sessionId: await owner.open(), reason: "Sign in" })).structuredContent;
    assert.match(url, /^http:\/\/(127\.0\.0\.1|localhost):9223\//);
    assert.equal((await fetch(url)).status, 200);
  });

  await test.test("keeps the key off the volume of its data", async () => {
    const key = (await inside("cat", "/key/key")).trim();
    assert.equal(await inside("sh", "-c", `grep -rlF ${key} /data || true`), "");
  });

  await test.test("does not start without a lasting place for the key", async () => {
    const said = await run(["sh", "-c", 'podman run --rm --timeout 30 --network none "$0" 2>&1; echo "status $?"', BERTH_IMAGE]);
    assert.match(said, /Add -v berth-key:\/key.*^status 1$/ms);
  });

  for (const [signal, status] of [["TERM", "0"], ["KILL", "137"]]) {
    await test.test(`is still signed in when the container has been replaced after SIG${signal}`, async () => {
      await run(["podman", "stop", "--time", signal === "TERM" ? "30" : "0", CONTAINER]);
      assert.equal(String((await inspect()).State.ExitCode), status);
      await compose("down");
      await start();
      assert.notEqual((await inspect()).Id, firstId);
      await assertSignedIn(await overHttp(), shop);
      await assertSignedIn(await overStdio(), shop);
    });
  }
});
