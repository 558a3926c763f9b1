// What an API server and its controllers make of the chart. There is no kubelet, so the test says when a pod is ready.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BlockList, isIPv6 } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { apply, awaitPods, CHART, deploy, eventually, evict, get, helm, isReady, kubectl, LEAST, MOST, pods } from "./lib.mjs";

const OWN_PODS = { podSelector: { matchLabels: { "app.kubernetes.io/instance": "berth", "app.kubernetes.io/name": "berth" } } };
const KINDS = "deployments,replicasets,pods,services,configmaps,secrets,serviceaccounts,networkpolicies,ingresses,pdb,hpa,podmonitors";

const namespace = (name) => ({ namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": name } } });
const namesOf = (objects) => objects.map((it) => it.metadata.name).sort();
const envOf = (pod) => Object.fromEntries(pod.spec.containers[0].env.map((it) => [it.name, it.value ?? it.valueFrom]));
const peersOn = (rules, port) => rules.filter((rule) => rule.ports?.some((it) => it.port === port)).flatMap((rule) => rule.from ?? rule.to ?? "everyone");

const markReady = (pod) =>
  kubectl("patch", "pod", pod.metadata.name, "--subresource", "status", "--patch", JSON.stringify({ status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] } }));

/** Whether a policy's address blocks let a pod connect to port 443 of an address. */
function opens(policy, address) {
  const holds = (cidr) => {
    const [list, [start, bits]] = [new BlockList(), cidr.split("/")];
    list.addSubnet(start, Number(bits), isIPv6(start) ? "ipv6" : "ipv4");
    return isIPv6(start) === isIPv6(address) && list.check(address, isIPv6(address) ? "ipv6" : "ipv4");
  };
  const rules = policy.egress.filter((rule) => !rule.ports || rule.ports.some((it) => (it.port ?? 443) === 443));
  return rules.some((rule) => !rule.to || rule.to.some(({ ipBlock }) => ipBlock && holds(ipBlock.cidr) && !ipBlock.except?.some(holds)));
}

test("values that cannot work are refused, with what to do", async (test) => {
  await test.test("all that is missing, at once", () =>
    assert.rejects(deploy([]), /Set image\.repository.*Set key\.secret.*Set database\.url.*Set blobs\.url.*blobs\.credentials\.secret.*networkPolicy\.database\.to/s),
  );
  for (const [values, message] of [
    [{ database: { url: "postgres://berth:hunter2@db/berth" } }, /Take the password out of database\.url/],
    [{ database: { url: "postgres://berth@db/berth?password=hunter2" } }, /Take the password out of database\.url/],
    [{ database: { password: { value: "hunter2" } } }, /database.password.*value/],
    [{ database: { ca: { secret: "a", configMap: "b" } } }, /only one of database\.ca/],
    [{ database: { url: "postgres://db/berth?sslmode=disable", ca: { secret: "a" } } }, /take sslrootcert and sslmode=disable out/],
    [{ blobs: { url: "file:///data" } }, /Set blobs\.url/],
    [{ blobs: { webIdentity: true } }, /one of blobs\.credentials\.secret and blobs\.webIdentity/],
    [{ blobs: { endpoint: "https://key:hunter2@s3.example" } }, /with no credentials/],
    [{ blobs: { endpoint: "https://s3.example" } }, /networkPolicy\.blobs\.to/],
    [{ extraEnv: [{ name: "PGPASSWORD", value: "hunter2" }] }, /Give PGPASSWORD in extraEnv from a Secret/],
    [{ extraEnv: [{ name: "BERTH_UPSTREAM", value: "http://me:hunter2@proxy" }] }, /Give BERTH_UPSTREAM in extraEnv from a Secret/],
    [{ config: '[egress]\nupstream = "http://me:hunter2@proxy"' }, /Take the proxy's password out of config/],
    [{ config: "[reaper" }, /config is not TOML/],
    [{ config: "[cluster]" }, /Take \[cluster\] out of config/],
    [{ siteTools: { broken: "=" } }, /siteTools\.broken is not TOML/],
    [{ links: { ingress: { enabled: true } } }, /Set links\.ingress\.host.*networkPolicy\.ingressFrom/s],
    [{ links: { baseUrl: "https://a.example", ingress: { enabled: true, host: "b.example" } } }, /links\.baseUrl must have the host/],
    [{ autoscaling: { enabled: true } }, /Prometheus's pods in networkPolicy\.consoleFrom/],
    [{ autoscaling: { enabled: true }, config: "[reaper]\nmax_awake = 12" }, /below max_awake, which is 12/],
    [{ autoscaling: { enabled: true, minReplicas: 11 } }, /minReplicas is above/],
    [{ rollingUpdate: { maxSurge: 0 } }, /maxSurge/],
    [{ networkPolicy: { consoleFrom: [{}] } }, /consoleFrom/],
    [{ replicaCount: 2 }, /replicaCount/],
  ]) {
    await test.test(JSON.stringify(values), async () => {
      const { stderr } = await deploy(LEAST, values).then(assert.fail, (error) => error);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, /hunter2/);
    });
  }
  assert.equal(await helm("list", "--short"), "");
});

test("a release", async (test) => {
  await apply({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "podmonitors.monitoring.coreos.com" },
    spec: {
      group: "monitoring.coreos.com",
      scope: "Namespaced",
      names: { plural: "podmonitors", kind: "PodMonitor" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } } }],
    },
  });
  await kubectl("create", "secret", "generic", "berth-key", "--from-literal", "key=unused");
  const before = namesOf((await eventually(() => get(KINDS))).items);
  const notes = await deploy(LEAST);
  const first = await awaitPods(3);
  const [{ spec }] = first;
  const [container] = spec.containers;

  await test.test("has its pods admitted at the restricted level, which refuses a laxer one", async () => {
    assert.equal(container.securityContext.readOnlyRootFilesystem, true);
    assert.deepEqual(container.securityContext.seccompProfile, { type: "Localhost", localhostProfile: "berth/seccomp.json" });
    assert.match(notes, /seccomp\/berth\/seccomp\.json/);
    const lax = structuredClone(spec);
    lax.containers[0].securityContext.seccompProfile = { type: "Unconfined" };
    await assert.rejects(apply({ apiVersion: "v1", kind: "Pod", metadata: { name: "lax" }, spec: lax }), /violates PodSecurity "restricted/);
  });

  await test.test("has secrets only by reference, no token for the API and no lasting volume", async () => {
    const env = envOf(first[0]);
    assert.deepEqual(env.PGPASSWORD, { secretKeyRef: { name: "berth-database", key: "password" } });
    assert.equal(env.AWS_SECRET_ACCESS_KEY.secretKeyRef.name, "berth-s3");
    assert.equal(env.BERTH_CLUSTER_ADVERTISE.fieldRef.fieldPath, "status.podIP");
    assert.equal(spec.volumes.find((it) => it.name === "key").secret.defaultMode, 0o440);
    assert.deepEqual(spec.volumes.filter((it) => !it.emptyDir && !it.configMap && !it.secret), []);
    assert.doesNotMatch(await helm("get", "manifest", "berth"), /^kind: Secret/m);
  });

  await test.test("is probed, and has time to drain before it is stopped", () => {
    assert.deepEqual([container.readinessProbe.httpGet.path, container.livenessProbe.httpGet.path], ["/readyz", "/healthz"]);
    assert.match(container.lifecycle.preStop.exec.command.at(-1), /^berth cluster drain --timeout 300s;.* sleep 10;/);
    assert.equal(spec.terminationGracePeriodSeconds, 355);
  });

  await test.test("keeps the console and the nodes' port private", async () => {
    assert.deepEqual((await get("services")).items.map((it) => [it.metadata.name, it.spec.type, it.spec.ports.map(({ port }) => port)]), [
      ["berth", "ClusterIP", [9224]],
      ["berth-console", "ClusterIP", [9223]],
    ]);
    assert.deepEqual((await get("ingresses")).items, []);
    const policy = (await get("networkpolicy", "berth")).spec;
    assert.deepEqual([policy.podSelector, policy.policyTypes], [OWN_PODS.podSelector, ["Ingress", "Egress"]]);
    assert.deepEqual([9223, 9224, 9225].map((port) => peersOn(policy.ingress, port)), [[], [{ podSelector: {} }], [OWN_PODS]]);
    assert.deepEqual(peersOn(policy.egress, 9225), [OWN_PODS]);
  });

  await test.test("has a policy that opens the database and public addresses, but no private ones", async () => {
    const policy = (await get("networkpolicy", "berth")).spec;
    assert.deepEqual(peersOn(policy.egress, 5432), [{ ipBlock: { cidr: "10.1.2.3/32" } }]);
    for (const address of ["203.0.113.7", "2001:db8::7"]) assert.ok(opens(policy, address), address);
    for (const address of ["10.1.2.3", "172.31.0.1", "192.168.1.1", "100.100.100.200", "169.254.169.254", "168.63.129.16", "fd00:ec2::254", "fe80::1", "2002:a00:1::"]) {
      assert.ok(!opens(policy, address), address);
    }
  });

  await test.test("lets one pod be evicted at a time", async () => {
    await Promise.all(first.map(markReady));
    await eventually(async () => assert.equal((await get("pdb", "berth")).status.disruptionsAllowed, 1));
    await evict(first[0].metadata.name);
    await assert.rejects(evict(first[1].metadata.name), /disruption budget/);
    await Promise.all((await awaitPods(3)).map(markReady));
  });

  await test.test("keeps its pods when the rules or the site tools change", async () => {
    const { generation } = (await get("deployment", "berth")).metadata;
    await deploy(LEAST, { config: '[egress]\ndeny = ["ads.example"] # é, <&>', siteTools: { orders: 'description = "Orders"' } });
    assert.equal((await get("configmap", "berth")).data["berth.toml"], '[egress]\ndeny = ["ads.example"] # é, <&>\n[cluster]\nlisten = "0.0.0.0:9225"\n');
    assert.deepEqual((await get("configmap", "berth-tools")).data, { "orders.toml": 'description = "Orders"' });
    assert.equal((await get("deployment", "berth")).metadata.generation, generation);
  });

  await test.test("stops an old pod only when a new one is ready", async () => {
    const isNew = (pod) => pod.spec.containers[0].image === "localhost/berth:new";
    await deploy(LEAST, { image: { tag: "new" } });
    for (const old of [3, 2, 1]) {
      await eventually(async () => assert.equal((await pods()).filter(isNew).length, 4 - old));
      await sleep(1000);
      const now = await pods();
      assert.deepEqual([now.filter((it) => !isNew(it)).length, now.filter(isReady).length], [old, 3]);
      await markReady(now.find((it) => !isReady(it)));
    }
    await kubectl("rollout", "status", "deployment/berth", "--timeout", "60s");
  });

  await test.test("takes every optional part", async () => {
    await deploy(MOST);
    assert.ok((await get("deployment", "berth")).spec.replicas >= 3, "Turning autoscaling on stopped pods");
    const pod = await eventually(async () => (await pods()).find((it) => it.metadata.labels.team) ?? assert.fail("No new pod"));
    const env = envOf(pod);
    assert.equal(env.BERTH_CLUSTER_DATABASE, "postgres://berth@db.example:6432/berth?sslmode=require&sslrootcert=/database-ca/ca.crt");
    assert.equal(env.MCP_HTTP_ALLOWED_HOSTS, "berth,berth.agents,berth.agents.svc,berth.agents.svc.cluster.local,agents.example,berth.internal");
    assert.deepEqual([env.TAKEOVER_BASE_URL, env.TAKEOVER_BIND, env.AWS_ACCESS_KEY_ID], ["https://links.example", "[::]:9223", undefined]);
    assert.equal(pod.spec.terminationGracePeriodSeconds, 655);
    assert.equal((await get("service", "berth-console")).spec.type, "ClusterIP");

    const policy = (await get("networkpolicy", "berth")).spec;
    assert.deepEqual(peersOn(policy.ingress, 9223), [namespace("monitoring"), namespace("edge")]);
    assert.deepEqual(peersOn(policy.ingress, 9224), [namespace("edge")]);
    assert.deepEqual([peersOn(policy.egress, 8333), peersOn(policy.egress, 6432).length], [[namespace("storage")], 1]);
    assert.deepEqual(["203.0.113.7", "2001:db8::7", "10.9.0.1"].map((address) => opens(policy, address)), [false, false, true]);
  });

  await test.test("publishes what a link's page asks for, and no more of the console", async () => {
    const scripts = ["gate", "waiting"].map((name) => readFileSync(`crates/takeover/web/${name}.js`, "utf8")).join();
    const calls = [...scripts.matchAll(/desk\.ask\("([\w-]+)"/g)].map(([, call]) => `Exact /console/${call}`);
    const { paths } = (await get("ingress", "berth-links")).spec.rules[0].http;
    assert.deepEqual(new Set(paths.map((it) => `${it.pathType} ${it.path}`)), new Set(["Prefix /takeover", "Prefix /assets", ...calls]));
  });

  await test.test("leaves the number of pods to the autoscaler", async () => {
    const { metrics } = (await get("hpa", "berth")).spec;
    assert.deepEqual(metrics, [{ type: "Pods", pods: { metric: { name: "berth_awake_sessions" }, target: { type: "AverageValue", averageValue: "24" } } }]);
    await eventually(async () => assert.equal((await get("deployment", "berth")).spec.replicas, 4));
    await deploy(MOST, { config: "[reaper]\nmax_awake = 40" });
    assert.equal((await get("deployment", "berth")).spec.replicas, 4);
  });

  await test.test("can have the longest name, beside another release", async () => {
    const name = `a.${"x".repeat(51)}`;
    await helm("install", name, CHART, ...MOST);
    await helm("uninstall", name);
  });

  await test.test("leaves only the key when it is uninstalled", async () => {
    await helm("uninstall", "berth");
    await eventually(async () => assert.deepEqual(namesOf((await get(KINDS)).items), before));
  });
});
