// Everything that lasts through a run: the cluster, the shop, the agents and their ledgers.
import { Random } from "../../bench/soak/random.js";
import { Passerby, Regular } from "./agents.js";
import { Client } from "./client.js";
import { Cluster } from "./cluster.js";
import { Errors } from "./errors.js";
import { Logins } from "./logins.js";
import { becomeRouter } from "./network.js";
import { Owners } from "./owners.js";
import { until } from "./record.js";
import { Shop } from "./shop.js";
import { Tokens } from "./tokens.js";
import { Uploads } from "./uploads.js";
import { areCurrent } from "./visit.js";

export class World {
  cluster = new Cluster();
  shop = new Shop();
  /** Every order that an agent has tried to pay. */
  orders = [];

  constructor(record, seed) {
    this.record = record;
    this.errors = new Errors(record);
    this.owners = new Owners(this);
    this.logins = new Logins(record);
    const client = (name) => new Client(this, new Random(`${seed} ${name}`));
    this.regulars = ["first", "second", "third"].map((name) => new Regular(this, client(name)));
    this.others = [Passerby, Tokens, Uploads].map((Worker) => new Worker(this, client(Worker.name)));
    this.workers = [...this.regulars, ...this.others];
  }

  /** Starts the cluster, and signs one regular in on each node, so that every node has a Chrome at work. */
  async start(bin, dir) {
    await becomeRouter();
    await this.shop.open();
    await this.cluster.start(bin, dir);
    this.owners.watchDatabase();
    const settle = async ({ visit, random }, at) => {
      await visit.open(new Client(this, random, () => [this.cluster.nodes[at]]));
      await until("a sign-in", () => visit.signIn());
    };
    await Promise.all(this.regulars.map(settle));
    await this.logins.save(this.regulars[0].visit);
  }

  /** Checks all that has been acknowledged. No agent may be at work. */
  async audit(client) {
    const [visits, started] = [this.regulars.map(({ visit }) => visit), Date.now()];
    await Promise.all([
      ...visits.map((visit) => visit.look(client)),
      ...[this.logins, ...this.others].map((ledger) => ledger.audit(client)),
    ]);
    await until("every session's beacon", async () => visits.every((visit) => this.owners.wasHeard(visit, started)));
    const leases = await this.cluster.leases(client.random.pick(this.cluster.nodes));
    const withLease = new Set(leases.map(({ address }) => address));
    if (!this.cluster.nodes.every(({ peerAddress }) => withLease.has(peerAddress)))
      this.record.violation(`Only ${[...withLease]} have a lease.`);
    this.owners.compare(visits, leases);
    this.#auditPayments();
  }

  async stop() {
    this.owners.stopWatching();
    await this.cluster.remove();
  }

  #auditPayments() {
    for (const { name, ticket, isAcknowledged } of this.orders) {
      const payments = this.shop.payments.get(name) ?? [];
      const shown = JSON.stringify(payments);
      if (payments.length > 1) this.record.violation(`${name} was paid more than once: ${shown}`);
      if (isAcknowledged && !payments.length) this.record.violation(`${name} was acknowledged, and never paid.`);
      if (!payments.every((tickets) => areCurrent(tickets, ticket)))
        this.record.violation(`A write is lost: ${ticket} was acknowledged before ${name}, which came with ${shown}`);
    }
  }
}
