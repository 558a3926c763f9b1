// What the agents do, a step at a time.
import { Visit } from "./visit.js";

/** Keeps one session through the whole run, in which it pays, saves its login and now and then signs in again. */
export class Regular {
  pauseMs = 400;
  paidAt = 0;

  constructor(world, client) {
    this.world = world;
    this.random = client.random;
    this.visit = new Visit(world, client);
  }

  async step() {
    const roll = this.random.between(0, 10);
    if (roll === 0) await this.visit.signIn();
    else if (roll === 1) await this.world.logins.save(this.visit);
    else if (roll === 2) await this.visit.look();
    else {
      const started = Date.now();
      if (await this.visit.pay()) this.paidAt = started;
    }
  }
}

/** Opens a session, signs in, pays and closes it, again and again. */
export class Passerby {
  pauseMs = 1000;
  /** The ids of the sessions whose closing was acknowledged. */
  closed = [];
  #visit;

  constructor(world, client) {
    this.world = world;
    this.client = client;
  }

  async step() {
    if (!this.#visit) {
      this.#visit = new Visit(this.world, this.client);
      await this.#visit.open();
    } else if (!this.#visit.ticket) {
      await this.#visit.signIn();
    } else {
      await this.#visit.pay();
      await this.#visit.look();
      await this.#visit.close();
      this.closed.push(this.#visit.sessionId);
      this.world.record.count("Acknowledged: sessions closed");
      this.#visit = undefined;
    }
  }

  async audit(client) {
    const { data } = await client.call("list_browser_sessions", {});
    for (const { sessionId } of data.sessions) {
      if (this.closed.includes(sessionId)) this.world.record.violation(`A write is lost: ${sessionId} was closed, and is listed.`);
    }
  }
}
