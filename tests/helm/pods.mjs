// Real pods of the chart, with PostgreSQL and S3. The agent calls through the Service, and the shop is on the machine.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import process from "node:process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertSignedIn, connect, doTheJob, openShop, StreamableHTTPClientTransport } from "../packages/lib.mjs";
import { apply, awaitPods, deploy, eventually, evict, get, helm, isReady, kubectl, LEAST, pods } from "./lib.mjs";

const { IMAGE, MACHINE, WORK } = process.env;
const ON_MACHINE = [{ ipBlock: { cidr: `${MACHINE}/32` } }];

const inside = (pod, ...words) => kubectl("exec", pod.metadata.name, "--", ...words);

async function awakeOn(pod) {
  const metrics = await (await fetch(`http://${pod.status.podIP}:9223/metrics`)).text();
  return Number(metrics.match(/^berth_sessions\{status="awake"\} (\S+)/m)[1]);
}

/** Waits until there are exactly so many pods, all ready. */
const settled = (count) =>
  eventually(async () => {
    const found = await pods();
    assert.deepEqual(found.map(isReady), Array(count).fill(true));
    return found;
  }, 300);

/** The pod that has the one awake session. */
async function owner() {
  const all = await pods();
  const counts = await Promise.all(all.map(awakeOn));
  assert.deepEqual(counts.filter(Boolean), [1]);
  return all[counts.indexOf(1)];
}

/** Stands in for Prometheus and its adapter: it serves what the pods' /metrics say to the autoscaler. */
async function serveCustomMetrics(test) {
  const apiVersion = "custom.metrics.k8s.io/v1beta2";
  const valueOf = async (pod) => ({
    describedObject: { kind: "Pod", namespace: "agents", name: pod.metadata.name },
    metric: { name: "berth_awake_sessions" },
    timestamp: new Date().toISOString(),
    value: String(await awakeOn(pod).catch(() => 0)),
  });
  const server = createServer({ key: readFileSync(`${WORK}/server.key`), cert: readFileSync(`${WORK}/server.crt`) }, async ({ url }, response) => {
    const send = (body) => response.setHeader("content-type", "application/json").end(JSON.stringify(body));
    if (url.includes("/berth_awake_sessions")) send({ apiVersion, kind: "MetricValueList", items: await Promise.all((await pods()).filter(isReady).map(valueOf)) });
    else if (url.startsWith(`/apis/${apiVersion}`)) {
      const resources = [{ name: "pods/berth_awake_sessions", namespaced: true, kind: "MetricValueList", verbs: ["get"] }];
      send({ apiVersion: "v1", kind: "APIResourceList", groupVersion: apiVersion, resources });
    } else response.writeHead(404).end();
  });
  await once(server.listen(0, MACHINE), "listening");
  test.after(() => server.close().closeAllConnections());
  await apply({ apiVersion: "v1", kind: "Service", metadata: { name: "adapter" }, spec: { type: "ExternalName", externalName: MACHINE } });
  await apply({
    apiVersion: "apiregistration.k8s.io/v1",
    kind: "APIService",
    metadata: { name: "v1beta2.custom.metrics.k8s.io" },
    spec: {
      group: "custom.metrics.k8s.io",
      version: "v1beta2",
      groupPriorityMinimum: 100,
      versionPriority: 100,
      insecureSkipTLSVerify: true,
      service: { namespace: "agents", name: "adapter", port: server.address().port },
    },
  });
}

test("real pods", async (test) => {
  const shop = await openShop(test, MACHINE);
  const values = {
    image: { tag: IMAGE.split(":")[1], pullPolicy: "Never" },
    replicas: 2,
    database: { url: `postgres://berth@${MACHINE}/berth`, ca: { configMap: "database-ca" } },
    blobs: { endpoint: `http://${MACHINE}:8333` },
    networkPolicy: { consoleFrom: ON_MACHINE, database: { to: ON_MACHINE }, blobs: { to: ON_MACHINE } },
    resources: { requests: { cpu: "100m", memory: "256Mi" } },
    drain: { timeoutSeconds: 60, lingerSeconds: 5 },
  };
  const change = (more) => deploy(LEAST, Object.assign(values, more));
  await change({});
  const first = await settled(2).catch(async (error) => {
    process.stderr.write(await kubectl("get", "events"));
    process.stderr.write(await kubectl("logs", "deployment/berth"));
    throw error;
  });

  const token = (await inside(first[0], "berth", "token", "add", "agent")).trim();
  // Each request has a connection of its own, so the Service spreads them over the pods.
  const requestInit = { headers: { authorization: `Bearer ${token}`, connection: "close" } };
  const agentAt = (address) => connect(test, new StreamableHTTPClientTransport(new URL(`http://${address}:9224/mcp`), { requestInit }));
  const { clusterIP } = (await get("service", "berth")).spec;
  const agent = await eventually(() => agentAt(clusterIP));

  /** Has the agent call, and be signed in, until `work` is done. */
  async function whileCalling(work) {
    let isDone = false;
    const calling = async () => {
      for (; !isDone; await sleep(200)) await assertSignedIn(agent, shop);
    };
    const [worked, called] = await Promise.allSettled([work().finally(() => (isDone = true)), calling()]);
    for (const { status, reason } of [worked, called]) if (status === "rejected") throw reason;
  }

  await test.test("form one cluster, with no warning", async () => {
    const status = await inside(first[1], "berth", "cluster", "status");
    for (const pod of first) assert.ok(status.includes(`${pod.status.podIP}:9225`), status);
    assert.match(await (await fetch(`http://${first[0].status.podIP}:9223/metrics`)).text(), /^berth_warnings 0/m, await inside(first[0], "berth", "status"));
  });

  await test.test("are not root, cannot write to their image, and have Chrome's sandbox", async () => {
    assert.match(await inside(first[0], "cat", "/proc/self/status"), /^Uid:\s10001.*^CapBnd:\s0+$.*^NoNewPrivs:\s1$.*^Seccomp:\s2$/ms);
    await assert.rejects(inside(first[0], "touch", "/var/tmp/file"), /Read-only/);
    const checks = JSON.parse(await inside(first[0], "berth", "doctor", "--json").catch((error) => error.stdout));
    for (const name of ["chrome", "sandbox"]) assert.equal(checks.find((it) => it.check === name).state, "ok", name);
  });

  await test.test("take up new rules and site tools while they run", async () => {
    const headers = { authorization: `Bearer ${(await inside(first[0], "berth", "token", "add", "clerk")).trim()}` };
    await change({
      config: `[egress]\nallow_private = ["${shop.host}"]\n[principals.clerk]\ntools = ["site"]`,
      siteTools: { find_bookings: readFileSync("docs/examples/find_bookings.toml", "utf8") },
    });
    for (const pod of first) {
      const whoami = async () => (await fetch(`http://${pod.status.podIP}:9224/v1/whoami`, { headers })).json();
      await eventually(async () => assert.deepEqual((await whoami()).tools.filter((name) => /^(find_bookings|navigate)$/.test(name)), ["find_bookings"]));
    }
    await doTheJob(agent, shop, { hasScripts: false });
    assert.deepEqual((await pods()).map((it) => it.metadata.uid), first.map((it) => it.metadata.uid));
  });

  await test.test("each take the session's calls", async () => {
    for (const pod of first) await assertSignedIn(await agentAt(pod.status.podIP), shop);
    await owner();
  });

  await test.test("fail no call when the session's pod is evicted", () =>
    whileCalling(async () => {
      await evict((await owner()).metadata.name);
      await settled(2);
    }),
  );

  await test.test("fail no call in a rolling upgrade", async () => {
    await whileCalling(async () => {
      await change({ podAnnotations: { round: "2" } });
      await kubectl("rollout", "status", "deployment/berth", "--timeout", "300s");
      await settled(2);
    });
    assert.deepEqual((await get("events", "--field-selector", "reason=FailedPreStopHook")).items, []);
  });

  await test.test("keep the login when the session's container is killed", async () => {
    const { containerID } = (await owner()).status.containerStatuses[0];
    process.kill(Number(readFileSync(`/run/containerd/io.containerd.runtime.v2.task/k8s.io/${containerID.split("//")[1]}/init.pid`, "utf8")), "SIGKILL");
    await eventually(() => assertSignedIn(agent, shop));
    await eventually(async () => assert.ok((await pods()).some((it) => it.status.containerStatuses[0].restartCount === 1)));
    await settled(2);
  });

  await test.test("each open a takeover link", async () => {
    const sessionId = (await agent.call("open_browser_session", {})).structuredContent.sessionId;
    const [path] = (await inside((await pods())[0], "berth", "sessions", "link", sessionId)).match(/(?<=http:\/\/127\.0\.0\.1:9223)\/takeover\/\S+/);
    for (const pod of await pods()) assert.equal((await fetch(`http://${pod.status.podIP}:9223${path}/link`)).status, 200);
    await agent.call("close_browser_session", { sessionId });
  });

  await test.test("grow in number with the awake sessions, and shrink again", async () => {
    await serveCustomMetrics(test);
    const behavior = { scaleDown: { stabilizationWindowSeconds: 5 } };
    await change({ autoscaling: { enabled: true, minReplicas: 2, maxReplicas: 3, awakeSessionsPerPod: 2, behavior } });
    const opened = [];
    while (opened.length < 5) opened.push((await agent.call("open_browser_session", { url: shop.url })).structuredContent.sessionId);
    await settled(3);
    for (const sessionId of opened) await agent.call("close_browser_session", { sessionId });
    await whileCalling(() => settled(2));
  });

  await test.test("keep the login when the release is uninstalled and installed again", async () => {
    await helm("uninstall", "berth");
    await awaitPods(0, 120);
    await change({ replicas: 1, autoscaling: { enabled: false } });
    const [pod] = await settled(1);
    await assertSignedIn(await agentAt(pod.status.podIP), shop);
  });
});
