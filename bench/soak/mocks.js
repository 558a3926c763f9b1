// A session's mock of the shop's price, which must last through every kill and answer in no other session.
/** @import {Agent} from "./agent.js" */
import { LIST_PRICE } from "./shop.js";

export class Mocks {
  /** What the session's pages may be told. A call that failed may have changed the mock or not. */
  #prices = [LIST_PRICE];
  #serial = 0;

  /** @param {Agent} agent */
  constructor(agent) {
    this.agent = agent;
  }

  sessionOpened() {
    this.#prices = [LIST_PRICE];
  }

  /** Checks the mock that an earlier task has left, changes it, and checks that too. */
  async change() {
    const { agent } = this;
    await this.#check();
    const price = `Offer ${++this.#serial} for ${agent.user}`;
    await (agent.random.chance(75) ? this.#set(price, { url: "/shop/price", body: price }) : this.clear());
    await this.#check();
  }

  async clear() {
    if (this.#prices.some((price) => price !== LIST_PRICE)) await this.#set(LIST_PRICE, { action: "clear" });
  }

  /**
   * @param {string} price
   * @param {Record<string, unknown>} args
   */
  async #set(price, args) {
    this.#prices.push(price);
    await this.agent.call("mock_requests", args);
    this.#prices = [price];
  }

  async #check() {
    const { agent } = this;
    const { findings, shop } = agent.world;
    const price = await agent.heard(shop.quoted, (await agent.visit("quote")).id);
    findings.count(price === LIST_PRICE ? "checked prices without a mock" : "checked mocks");
    if (!this.#prices.includes(price)) {
      findings.fault("wrongMock", `${agent.user} was told "${price}", and not ${JSON.stringify(this.#prices)}`);
    }
  }
}
