// One round: the agents work, a fault strikes during a payment and is mended, all goes on, and everything is audited.
import { on } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "./client.js";
import { inTime, until } from "./record.js";
import { PAYMENT_MS } from "./shop.js";

const WAKE_MS = 15_000;

export class Round {
  /** The node that the fault strikes, if it strikes a node. */
  victim;
  #isWorking = true;
  /** The visits whose sessions the victim had. */
  #stranded = [];

  constructor(world, random) {
    this.world = world;
    this.cluster = world.cluster;
    this.record = world.record;
    this.random = random;
  }

  async play(fault) {
    const { errors, workers } = this.world;
    errors.causes = fault.causes;
    const working = workers.map((worker) => this.#work(worker));
    try {
      await Promise.race([this.#strike(fault), ...working]);
    } finally {
      this.#isWorking = false;
    }
    await inTime("the agents' last calls", Promise.all(working));
    for (const node of this.cluster.nodes) node.wasGone = false;
    errors.causes = [];
    await this.world.audit(new Client(this.world, this.random));
  }

  /** Calls the victim's sessions through the other nodes, until each has woken on one of those. */
  wakeElsewhere() {
    const hasMoved = async (visit) => {
      await this.#lookThroughOthers(visit);
      return this.world.owners.nodeOf(visit) !== this.victim;
    };
    return Promise.all(
      this.#stranded.map((visit) => until(`${visit.sessionId} to leave ${this.victim.name}`, () => hasMoved(visit))),
    );
  }

  /** Checks that each of the victim's sessions answers in time, signed in. */
  wakeAfterDeath(diedAt) {
    const wake = async (visit) => {
      await this.#lookThroughOthers(visit);
      const ms = Date.now() - diedAt;
      this.record.time("From a node's death to its session signed in", ms);
      if (ms > WAKE_MS) this.record.violation(`${visit.sessionId} answered ${ms} ms after the death of ${this.victim.name}.`);
    };
    return Promise.all(this.#stranded.map(wake));
  }

  #lookThroughOthers(visit) {
    return visit.look(new Client(this.world, visit.client.random, () => this.cluster.others(this.victim)));
  }

  async #work(worker) {
    while (this.#isWorking) {
      await worker.step();
      await sleep(worker.pauseMs);
    }
  }

  async #strike(fault) {
    const { regulars, owners } = this.world;
    // The fault falls before the shop's answer, or between that and Berth's.
    const [payer, leadMs, delayMs] = [
      this.random.pick(regulars),
      this.random.between(200, 1200),
      this.random.between(0, 2 * PAYMENT_MS),
    ];
    await sleep(leadMs);
    await inTime("a payment", this.#paymentOf(payer));
    this.victim = owners.nodeOf(payer.visit);
    this.#stranded = regulars.map(({ visit }) => visit).filter((visit) => owners.nodeOf(visit) === this.victim);
    await sleep(delayMs);

    this.record.note(`THE FAULT BEGINS, during a payment on ${this.victim.name}`);
    await fault.run(this);
    this.record.note("THE FAULT IS MENDED");
    const mendedAt = Date.now();
    await until("every agent to pay again", async () => regulars.every(({ paidAt }) => paidAt > mendedAt), 50);
    this.record.time("From the mending until every agent has paid again", Date.now() - mendedAt);
    for (const node of this.cluster.nodes) await this.#serves(node);
  }

  async #paymentOf({ visit }) {
    for await (const [page] of on(this.world.shop, "payment")) if (page.counter === visit.counter) return;
  }

  /** Waits until the node has its lease, and reaches the database, S3 and every session. */
  async #serves(node) {
    const client = new Client(this.world, this.random, () => [node]);
    await client.insist("PUT /files/probe", { method: "PUT", path: "/files/probe", body: "probe" });
    await Promise.all(this.world.regulars.map(({ visit }) => visit.look(client)));
  }
}
