// One session at the shop, and what Berth has acknowledged of it.
import { counterUrl } from "./shop.js";

const serial = (ticket) => Number(ticket.split(".")[1]);

/** Reads the tickets that a result shows. If it lists a change, the newer ones come last. */
export function ticketsIn(text) {
  const [, cookie, stored] = [...text.matchAll(/cookie=([\w.-]+) stored=([\w.-]+)/g)].at(-1) ?? [];
  return cookie && { cookie, stored };
}

/** Says whether both tickets are the acknowledged one, or later ones of the same user. */
export function areCurrent(tickets, acknowledged) {
  const user = acknowledged.split(".")[0];
  return (
    Boolean(tickets) &&
    [tickets.cookie, tickets.stored].every((it) => it.startsWith(`${user}.`) && serial(it) >= serial(acknowledged))
  );
}

export class Visit {
  static #counters = 0;
  counter = ++Visit.#counters;
  user = `user${this.counter}`;
  sessionId = "";
  /** The newest ticket that an action's answer has shown. The session may never again hold an older one. */
  ticket = "";
  #orders = 0;

  constructor(world, client) {
    this.world = world;
    this.client = client;
  }

  /** The session has a name, so that opening it can be repeated. */
  async open(client = this.client) {
    const { data } = await client.call("open_browser_session", { name: this.user, url: counterUrl(this.counter) });
    this.sessionId = data.sessionId;
    this.world.owners.name(this.counter, this.sessionId);
  }

  /** Says whether the sign-in was acknowledged. */
  async signIn() {
    const isAccepted = await this.#submit("#user", this.user);
    if (isAccepted) this.world.record.count("Acknowledged: sign-ins");
    return isAccepted;
  }

  /** Says whether the payment was acknowledged. An order whose fate is unknown is not tried again. */
  async pay() {
    const order = { name: `order-${this.counter}-${++this.#orders}`, ticket: this.ticket, isAcknowledged: false };
    this.world.orders.push(order);
    order.isAcknowledged = await this.#submit("#order", order.name);
    this.world.record.count(order.isAcknowledged ? "Acknowledged: payments" : "Payments left uncertain");
    return order.isAcknowledged;
  }

  /** Checks that the session is signed in, with nothing acknowledged lost. */
  async look(client = this.client) {
    const acknowledged = this.ticket;
    const { text } = await client.call("take_snapshot", { sessionId: this.sessionId });
    if (ticketsIn(text)) return this.#check(text, acknowledged);
    // A page that was to load while its node had no network shows Chrome's error.
    this.world.errors.pageFailed(`session ${this.sessionId} shows: ${text}`);
    this.#check((await client.call("navigate", { sessionId: this.sessionId, url: counterUrl(this.counter) })).text, acknowledged);
  }

  async close() {
    await this.client.call("close_browser_session", { sessionId: this.sessionId });
  }

  #check(text, acknowledged) {
    if (!acknowledged || areCurrent(ticketsIn(text), acknowledged)) return;
    this.world.record.violation(`A write is lost: ${acknowledged} was acknowledged, and session ${this.sessionId} shows: ${text}`);
  }

  async #submit(selector, text) {
    for (;;) {
      const answer = await this.client.act("type", { sessionId: this.sessionId, selector, text, clear: true, submit: true });
      const isAccepted = answer.isOk && answer.text.includes(`Accepted ${text} for `);
      if (isAccepted) {
        this.ticket = ticketsIn(answer.text).stored;
        return true;
      }
      if (answer.isOk) this.world.errors.pageFailed(`${text} gave: ${answer.text}`);
      await this.look();
      if (answer.error?.code !== "page_reloaded") return false;
      this.world.record.count("Input withheld from a woken page, and sent again");
    }
  }
}
