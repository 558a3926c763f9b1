// Helm and kubectl, against the cluster that tests/helm/run has started.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

export const CHART = "packaging/helm/berth";
export const LEAST = ["--values", "tests/helm/values/least.yaml"];
export const MOST = [...LEAST, "--values", "tests/helm/values/most.yaml"];

async function run(command, args, input = "") {
  const running = promisify(execFile)(command, args, { timeout: 600_000, maxBuffer: 1 << 26 });
  running.child.stdin.on("error", () => {}).end(input);
  return (await running).stdout;
}

export const kubectl = (...args) => run("kubectl", args);
export const helm = (...args) => run("helm", args);
export const get = async (...what) => JSON.parse(await kubectl("get", "--output", "json", ...what));
export const apply = (object) => run("kubectl", ["apply", "--filename", "-"], JSON.stringify(object));

/** Installs or upgrades the release "berth", with `values` on top of the files that `flags` name. */
export const deploy = (flags, values = {}) => run("helm", ["upgrade", "--install", "berth", CHART, ...flags, "--values", "-"], JSON.stringify(values));

/** Asks the API server to evict a pod, as `kubectl drain` does. */
export const evict = (name) =>
  run("kubectl", ["create", "--raw", `/api/v1/namespaces/agents/pods/${name}/eviction`, "--filename", "-"], JSON.stringify({ apiVersion: "policy/v1", kind: "Eviction", metadata: { name } }));

export const pods = async () => (await get("pods", "--selector", "app.kubernetes.io/name=berth")).items;
export const isReady = (pod) => !pod.metadata.deletionTimestamp && pod.status.conditions?.some((it) => it.type === "Ready" && it.status === "True");

/** Runs `check` until it does not throw, and returns its result. */
export async function eventually(check, seconds = 60) {
  for (const deadline = Date.now() + seconds * 1000; ; await sleep(500)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits until there are exactly so many pods, and returns them. */
export const awaitPods = (count, seconds) =>
  eventually(async () => {
    const found = await pods();
    assert.equal(found.length, count);
    return found;
  }, seconds);
