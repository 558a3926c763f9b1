// Hosts in network namespaces. The test's own namespace is the router between them, and holds the shop and the agents.
import { readFile, writeFile } from "node:fs/promises";
import { kill } from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { run } from "../../bench/cluster/service.js";

export const ROUTER = { address: "10.77.0.1" };

const ip = (words) => run(["ip", ...words.split(" ")]);

/** Fails unless this namespace is new and empty, so that the machine's own network is never changed. */
export async function becomeRouter() {
  if ((await ip("address show up")).trim()) throw new Error("Start this test with tests/partitions/run.");
  await ip("link set dev lo up");
  await ip(`address add ${ROUTER.address}/32 dev lo`);
  await writeFile("/proc/sys/net/ipv4/ip_forward", "1");
}

/** Drops the packets between a host and others without a word, and returns the function that mends that. */
export async function cut(host, others) {
  const rules = others.flatMap(({ address }) => [`from ${host.address} to ${address}`, `from ${address} to ${host.address}`]);
  const change = async (verb) => {
    for (const rule of rules) await ip(`rule ${verb} ${rule} blackhole`);
  };
  await change("add");
  return () => change("delete");
}

/** Sends a signal to processes, any of which may have ended. */
export function signal(pids, name) {
  for (const pid of pids) {
    try {
      kill(pid, name);
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
}

export class Host {
  static #count = 0;

  static async create(name) {
    const subnet = `10.77.${++Host.#count}`;
    await ip(`netns add ${name}`);
    await ip(`link add name ${name} type veth peer name eth0 netns ${name}`);
    await ip(`address add ${subnet}.1/24 dev ${name}`);
    await ip(`link set dev ${name} up`);
    // The agents' packets come from the router's own address, which a host reaches only by its default route.
    await ip(`route replace ${subnet}.0/24 dev ${name} src ${ROUTER.address}`);
    const inside = [
      "link set dev lo up",
      `address add ${subnet}.2/24 dev eth0`,
      "link set dev eth0 up",
      `route add default via ${subnet}.1`,
    ];
    for (const words of inside) await ip(`-netns ${name} ${words}`);
    return new Host(name, `${subnet}.2`, `${subnet}.1`);
  }

  constructor(name, address, gateway) {
    this.name = name;
    this.address = address;
    this.gateway = gateway;
    this.enter = ["ip", "netns", "exec", name];
  }

  /** Lists the host's processes, or only those of one program. */
  async pids(program) {
    const pids = ((await ip(`netns pids ${this.name}`)).match(/\d+/g) ?? []).map(Number);
    if (!program) return pids;
    const names = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/comm`, "utf8").catch(() => "")));
    return pids.filter((_, at) => names[at].trim() === program);
  }

  /** Stops every process, those that were being started too, and returns the function that lets them go on. */
  async pause() {
    const stopped = new Set();
    for (let more; (more = (await this.pids()).filter((pid) => !stopped.has(pid))).length;) {
      signal(more, "SIGSTOP");
      for (const pid of more) stopped.add(pid);
    }
    return () => signal(stopped, "SIGCONT");
  }

  /** Stops the processes before it kills them, so that none can act on another's death. */
  async kill() {
    await this.pause();
    for (let left; (left = await this.pids()).length; await sleep(20)) signal(left, "SIGKILL");
  }

  /** Makes the host deaf and mute, so that not even a reset tells of its death. Returns the function that mends that. */
  async unplug() {
    const route = (how) => ip(`-netns ${this.name} route replace ${how}`);
    await route("blackhole default");
    return () => route(`default via ${this.gateway}`);
  }
}
