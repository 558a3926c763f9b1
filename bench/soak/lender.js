// A person who lends a tab of their own browser again and again, and the agent that pays for an order in it.
/** @import {ChildProcess} from "node:child_process" */
/** @import {Launch} from "../types.js" */
/** @import {World} from "./agent.js" */
/** @import {Random} from "./random.js" */
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, Failed, tolerate } from "./client.js";
import { Stdio } from "./faces/stdio.js";

const BETWEEN_LOANS_MS = /** @type {const} */ ([8000, 20_000]);
const RECOVERY_MS = 120_000;
const POLL_MS = 500;
/** The tab that is never lent bears an agent's name, so any result that shows it is data in the wrong session. */
const PRIVATE_USER = "agent99";

export class Lender {
  /** @type {ChildProcess | undefined} */
  #browser;
  #profile = "";
  /** The address of the browser's debugging port, through which the person opens and closes tabs. */
  #url = "";
  #loans = 0;

  /**
   * @param {string} user
   * @param {Random} random
   * @param {World} world
   */
  constructor(user, random, world) {
    this.user = user;
    this.random = random;
    this.world = world;
    this.client = new Client(user, Stdio.local(world.berth.env.HOME, world), random, world);
  }

  /** Starts the browser outside the installation, so that no kill reaches it. @param {Launch} launch */
  async open({ dir, env, chrome }) {
    this.#profile = `${dir}/profile`;
    const flags = ["--headless", "--remote-debugging-port=0", `--user-data-dir=${this.#profile}`];
    const page = `${this.world.shop.url}catalogue?as=${PRIVATE_USER}`;
    const browser = (this.#browser = spawn(chrome, [...flags, page], { env, stdio: ["ignore", "ignore", "pipe"] }));
    for await (const [said] of on(browser.stderr, "data", { signal: AbortSignal.timeout(60_000) })) {
      const host = String(said).match(/listening on ws:\/\/([^/]+)/)?.[1];
      if (host) return void (this.#url = `http://${host}`);
    }
  }

  async close() {
    if (this.#browser?.kill()) await once(this.#browser, "exit");
  }

  /**
   * Ends attached, with no session and no tab lent.
   * @param {AbortSignal} stop
   */
  async work(stop) {
    while (await sleep(this.random.between(...BETWEEN_LOANS_MS), true, { signal: stop }).catch(() => false)) {
      const id = `${this.user}-${++this.#loans}`;
      const url = `${this.world.shop.url}order?as=${this.user}&id=${id}`;
      const tab = await (await fetch(`${this.#url}/json/new?${encodeURIComponent(url)}`, { method: "PUT" })).json();
      await this.#lend(id, url).catch(tolerate);
      await this.#tidy();
      await this.#judgeTabs(url);
      await fetch(`${this.#url}/json/close/${tab.id}`);
    }
    await this.#tidy();
  }

  /**
   * @param {string} id of the order
   * @param {string} url of its tab
   */
  async #lend(id, url) {
    const { client, world } = this;
    const tab = await this.#tabAt(url);
    await this.#berth("tabs", "lend", tab);
    const sessionId = (await client.call("open_browser_session", { name: id, tab })).structuredContent?.sessionId;
    await client.call("type", { sessionId, selector: "#note", text: `For ${this.user}`, timeout: 5000 });

    const held = await client.call("click", { sessionId, selector: "#script", timeout: 5000 }).catch(tolerate);
    const approvalId = held instanceof Failed ? held.message.match(/approvalId=(\w+)/)?.[1] : undefined;
    /** In the person's browser a payment is never sent before they have said yes. @type {import("./orders.js").Order} */
    const order = { id, way: "a lent tab", report: "not sent", said: held instanceof Failed ? held.message : held.text };
    world.orders.push(order);
    if (!approvalId) return;
    order.report = "uncertain";
    await this.#berth("approvals", "approve", approvalId);
    const reply = await client.call("await_approval", { approvalId }).catch(tolerate);
    if (reply instanceof Failed) return;
    await client.call("wait_for", { sessionId, text: "Receipt", timeout: 10_000 });
    [order.report, order.said] = ["done", reply.text];

    await this.#berth("tabs", "take-back", tab);
    const late = await client.call("take_snapshot", { sessionId }).catch(tolerate);
    if (!(late instanceof Failed) && late.text.includes(id)) world.findings.fault("lentTab", `${id} was read after it was taken back`);
    world.findings.count("checked loans of a tab");
  }

  /** Attaches if need be, and gives Berth's id of the tab. @param {string} url */
  async #tabAt(url) {
    await this.#berth("attach", this.#profile);
    for (let tries = 0; tries < 20; tries++, await sleep(POLL_MS)) {
      /** @type {{id: string, url: string}[]} */
      const tabs = JSON.parse(await this.#berth("tabs", "list", "--json"));
      const found = tabs.find((tab) => tab.url === url);
      if (found) return found.id;
    }
    throw new Failed("", `${url} is not among the tabs`);
  }

  /** Closes the agent's sessions, whatever a kill has left of them, and attaches again. */
  async #tidy() {
    const attempt = async () => {
      await this.#berth("up", "--detach");
      /** @type {{sessionId: string, name?: string}[]} */
      const sessions = JSON.parse(await this.#berth("sessions", "--json"));
      for (const { sessionId, name } of sessions) {
        if (name?.startsWith(`${this.user}-`)) await this.client.call("close_browser_session", { sessionId });
      }
      await this.#berth("attach", this.#profile);
    };
    for (const end = performance.now() + RECOVERY_MS; ; await sleep(POLL_MS)) {
      const result = await attempt().catch(tolerate);
      if (!(result instanceof Failed)) return;
      if (performance.now() > end) return this.world.findings.fault("stuck", result.message);
    }
  }

  /** Both of the person's tabs must still be where they were. @param {string} url of the one that was lent */
  async #judgeTabs(url) {
    /** @type {{type: string, url: string}[]} */
    const targets = await (await fetch(`${this.#url}/json/list`)).json();
    const open = targets.filter(({ type }) => type === "page").map((page) => page.url);
    if (!open.includes(url) || !open.some((one) => one.endsWith(PRIVATE_USER))) {
      this.world.findings.fault("lentTab", `after the loan of ${url}, the person has ${open.join(" and ")}`);
    }
  }

  /** Runs a command of the person's, which fails while the daemons are down. @param {string[]} args */
  async #berth(...args) {
    return this.world.berth.run(args).catch((error) => {
      this.world.findings.log(`${this.user} ${error.message.replaceAll("\n", " ")}`);
      throw new Failed("", error.message);
    });
  }
}
