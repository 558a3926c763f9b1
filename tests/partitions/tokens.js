// Tokens: one that was made must work on every node, and one that was revoked on none.
import { Client } from "./client.js";

const isRefusal = (_, { status }) => status === 401;
const whoami = (token) => ({ method: "GET", path: "/v1/whoami", token });

export class Tokens {
  pauseMs = 1500;
  #made = 0;
  /** The tokens whose last change was acknowledged, oldest first. */
  #known = [];

  constructor(world, client) {
    this.world = world;
    this.client = client;
  }

  /** Makes a token or revokes one, and tries it at once. The run's first is never revoked, and must outlast every fault. */
  async step() {
    const live = this.#known.slice(1).filter(({ isRevoked }) => !isRevoked);
    const changed = await (live.length > 1 ? this.#revoke(live[0]) : this.#add());
    if (changed) this.#judge(changed, await this.client.attempt(`whoami as ${changed.name}`, whoami(changed.token), isRefusal));
  }

  async audit({ random }) {
    for (const node of this.world.cluster.nodes) {
      const client = new Client(this.world, random, () => [node]);
      for (const known of this.#known)
        this.#judge(known, await client.insist(`whoami as ${known.name}`, whoami(known.token), isRefusal));
    }
    this.#known = this.#known.filter(({ isRevoked }) => !isRevoked);
  }

  #judge({ name, isRevoked }, { status }) {
    if (status !== (isRevoked ? 200 : 401)) return;
    this.world.record.violation(`A write is lost: the token of ${name} was ${isRevoked ? "revoked" : "made"}, and gets ${status}.`);
  }

  async #add() {
    const name = `agent${++this.#made}`;
    const token = await this.#command("add", name);
    if (token === undefined) return;
    this.#known.push({ name, token: token.trim(), isRevoked: false });
    this.world.record.count("Acknowledged: tokens made");
    return this.#known.at(-1);
  }

  /** If the command fails, the token may or may not work, and is forgotten. */
  async #revoke(known) {
    this.#known.splice(this.#known.indexOf(known), 1);
    if ((await this.#command("revoke", known.name)) === undefined) return;
    this.#known.push({ ...known, isRevoked: true });
    this.world.record.count("Acknowledged: tokens revoked");
    return this.#known.at(-1);
  }

  /** Gives the command's output, or nothing if it failed. */
  async #command(...args) {
    const { cluster, errors, record } = this.world;
    const node = this.client.random.pick(cluster.nodes.filter(({ takesCommands }) => takesCommands));
    const what = `berth token ${args.join(" ")} on ${node.name}`;
    try {
      const output = await node.command("token", ...args);
      record.note(`${what}: done`);
      return output;
    } catch ({ stderr, message }) {
      record.note(`${what}: ${stderr || message}`);
      if (!node.wasGone) errors.answered(what, { message: stderr || message });
    }
  }
}
