// One agent: a session, and a random round of tasks in it.
/** @import {Installation} from "../lib/installation.js" */
/** @import {Face} from "./faces/face.js" */
/** @import {Findings} from "./findings.js" */
/** @import {Killer} from "./killer.js" */
/** @import {Order} from "./orders.js" */
/** @import {Passkeys} from "./passkeys.js" */
/** @import {Port} from "./port.js" */
/** @import {Random} from "./random.js" */
/** @import {Shop} from "./shop.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { Client, Failed, tolerate } from "./client.js";
import { HOSTILE } from "./hostile.js";
import { Logins } from "./logins.js";
import { Mocks } from "./mocks.js";
import { order } from "./orders.js";
import { signInWithPasskey } from "./passkeys.js";
import { writeNotes } from "./project.js";

/**
 * @typedef {object} World
 * @property {Installation} berth
 * @property {Port} port
 * @property {Shop} shop
 * @property {Passkeys} passkeys
 * @property {string} hostileUrl
 * @property {Order[]} orders
 * @property {Killer} killer
 * @property {Findings} findings
 */

const THINKING_MS = /** @type {const} */ ([4000, 14_000]);
/** Long enough for the session to be frozen, and often hibernated. */
const BREAK_MS = /** @type {const} */ ([18_000, 40_000]);
const RECOVERY_MS = 120_000;
const BETWEEN_TRIES_MS = 1000;

/** @type {[string, Record<string, unknown>][]} */
const LOOKS = [
  ["take_snapshot", {}],
  ["take_snapshot", { find: "Lamp 7" }],
  ["read_page", {}],
  ["take_screenshot", {}],
  ["scroll", {}],
  ["evaluate", { expression: "location.href + document.cookie + localStorage.login", timeout: 2000 }],
  ["list_console_messages", {}],
  ["list_network_requests", {}],
  ["list_pages", {}],
  ["artifacts", { action: "list" }],
];

export class Agent {
  sessionId = "";
  /** Of its sessions and addresses, so that each is unlike any other. */
  #serial = 0;
  /** A name under which a session may be open that it has no more use for. */
  #abandoned = "";

  /**
   * @param {string} user
   * @param {Face} face
   * @param {Random} random
   * @param {World} world
   */
  constructor(user, face, random, world) {
    this.user = user;
    this.random = random;
    this.world = world;
    this.client = new Client(user, face, random, world);
    this.mocks = new Mocks(this);
    this.logins = new Logins(user, world);
  }

  /**
   * Ends on the shop's page, with its login checked.
   * @param {AbortSignal} stop
   */
  async work(stop) {
    const { project } = this.client.face;
    /** @type {[number, () => Promise<unknown>][]} */
    const weighted = [
      [7, () => order(this)],
      [3, () => this.#logIn()],
      [3, () => this.#check()],
      [3, () => this.#browse()],
      [3, () => this.#brave()],
      [2, () => this.mocks.change()],
      [2, () => signInWithPasskey(this)],
      [project ? 3 : 0, () => writeNotes(this, String(project))],
      [1, () => this.#persist(() => this.#changeSession())],
    ];
    const tasks = weighted.flatMap(([weight, task]) => Array.from({ length: weight }, () => task));
    for (;;) {
      const [least, most] = this.sessionId && this.random.chance(10) ? BREAK_MS : THINKING_MS;
      if (await sleep(this.random.between(least, most), false, { signal: stop }).catch(() => true)) break;
      const begin = () => this.#persist(() => this.#changeSession()).then(() => this.#logIn());
      const task = this.sessionId ? this.random.pick(tasks) : begin;
      if ((await task().catch(tolerate)) instanceof Failed) await this.#recover();
    }
    // Serving a project takes a connection, which every reading should then include.
    if (project && this.sessionId) await writeNotes(this, project).catch(tolerate);
    await this.#recover();
  }

  /**
   * @param {string} tool
   * @param {Record<string, unknown>} [args]
   * @param {number} [dropPercent] the chance that its connection is dropped
   */
  async call(tool, args, dropPercent) {
    return this.client.call(tool, { sessionId: this.sessionId, ...args }, dropPercent).catch((failure) => {
      if (failure.code === "no_such_session") this.sessionId = "";
      throw failure;
    });
  }

  /**
   * @param {string} page
   * @param {Record<string, string>} [more] for its query
   * @param {string} [site]
   */
  async visit(page, more, site = this.world.shop.url) {
    const id = `${this.user}-${++this.#serial}`;
    const url = `${site}${page}?${new URLSearchParams({ as: this.user, id, ...more })}`;
    await this.call("navigate", { url });
    return { id, url };
  }

  /**
   * Waits until the page has reported to its site, and gives that report.
   * @template T
   * @param {Map<string, T>} reports
   * @param {string} id of the page's address
   */
  async heard(reports, id) {
    await this.call("wait_for", { text: "The shop knows", timeout: 10_000 });
    const report = reports.get(id);
    // A session that was restored meanwhile can be on an earlier page.
    if (report === undefined) throw new Failed("", `${this.user}: the shop has not heard from ${id}`);
    return report;
  }

  async #check() {
    this.logins.judge(await this.heard(this.world.shop.held, (await this.visit("check")).id));
  }

  async #logIn() {
    // A new login would cover the loss of the last.
    await this.#check();
    const { id } = await this.visit("login", { login: this.logins.next() });
    await this.call("fill_form", { fields: [{ selector: "#name", value: this.user }] });
    await this.call("click", { selector: "button", timeout: 5000 });
    this.logins.judge(await this.heard(this.world.shop.held, id));
    if (this.random.chance(50) && this.logins.owed > this.logins.saved) {
      await this.call("save_browser_state", { name: this.user });
      this.logins.wasSaved();
      this.world.findings.count("login saved");
    }
  }

  async #browse() {
    await this.visit("catalogue");
    for (let looks = 0; looks < 2; looks++) await this.call(...this.random.pick(LOOKS));
  }

  async #brave() {
    const page = this.random.pick(HOSTILE);
    this.world.findings.count("hostile");
    const url = `${this.world.hostileUrl}${page}?as=${this.user}`;
    const going = this.random.chance(25) ? this.call("new_page", { url }) : this.call("navigate", { url, timeout: 3000 });
    await going.catch(tolerate);
    const clicked = await this.call("click", { selector: "#go", timeout: 1000 }).catch(tolerate);
    if (clicked instanceof Failed && clicked.code === "dialog_open") {
      for (let n = 0; n < 5; n++) await this.call("handle_dialog", { accept: this.random.chance(50) }).catch(tolerate);
    }
    await this.call(...this.random.pick(LOOKS)).catch(tolerate);
    await this.#recover();
  }

  /** Sessions have names so that one whose opening got no answer can be found and closed. */
  async #changeSession() {
    const close = (/** @type {unknown} */ sessionId) =>
      this.client.call("close_browser_session", { sessionId }).catch((failure) => {
        if (failure.code !== "no_such_session") throw failure;
      });
    if (this.sessionId) {
      await close(this.sessionId);
      this.sessionId = "";
    }
    if (this.#abandoned) {
      await close((await this.client.call("open_browser_session", { name: this.#abandoned })).structuredContent?.sessionId);
    }
    const name = (this.#abandoned = `${this.user}-${++this.#serial}`);
    const state = this.logins.saved && this.random.chance(75) ? this.user : undefined;
    const { structuredContent } = await this.client.call("open_browser_session", { name, state });
    [this.sessionId, this.#abandoned] = [String(structuredContent?.sessionId), ""];
    this.logins.sessionOpened(Boolean(state));
    this.mocks.sessionOpened();
    this.world.findings.count("session");
  }

  /** Back to one tab, on the shop, whatever a page or a kill has left. */
  #recover() {
    return this.#persist(async () => {
      if (!this.sessionId) await this.#changeSession();
      const pages = /** @type {unknown[]} */ ((await this.call("list_pages")).structuredContent?.pages);
      for (let tabIndex = pages.length - 1; tabIndex > 0; tabIndex--) await this.call("close_tab", { tabIndex });
      await this.#check().catch(async (failure) => {
        if (failure.code === "dialog_open") await this.call("handle_dialog", { accept: true });
        throw failure;
      });
    });
  }

  /** @param {() => Promise<unknown>} attempt */
  async #persist(attempt) {
    for (const end = performance.now() + RECOVERY_MS; ; await sleep(BETWEEN_TRIES_MS)) {
      const result = await attempt().catch(tolerate);
      if (!(result instanceof Failed)) return;
      if (performance.now() > end) return this.world.findings.fault("stuck", result.message);
    }
  }
}
