// Which of an agent's logins Berth owes it. Each has a higher number than the last, and 0 is none.
/** @import {Findings} from "./findings.js" */
/** @import {Killer} from "./killer.js" */
import { HOLD_PAGES } from "./killer.js";

/** "What a site stored 5 s before a crash is on disk", says docs/sessions.md. */
const CHECKPOINT_DELAY_MS = 5000;

export class Logins {
  /** The least that its saved login must hold. */
  saved = 0;
  #latest = 0;
  /** What its session held when Berth last said that it was on disk. */
  #durable = 0;
  /** What the shop has seen in that session since. @type {{number: number, at: number}[]} */
  #seen = [];
  /** Whether the session has had no chance to get a login. */
  #isGuest = true;

  /**
   * @param {string} user
   * @param {{findings: Findings, killer: Killer}} world
   */
  constructor(user, { findings, killer }) {
    this.user = user;
    this.findings = findings;
    this.killer = killer;
  }

  /** The least that its session must hold. */
  get owed() {
    const safe = this.#seen.filter(({ at }) => !this.killer.struck(HOLD_PAGES, at, at + CHECKPOINT_DELAY_MS));
    return Math.max(this.#durable, ...safe.map(({ number }) => number));
  }

  next() {
    this.#isGuest = false;
    return `${this.user}.${++this.#latest}`;
  }

  /** @param {boolean} fromSaved */
  sessionOpened(fromSaved) {
    [this.#durable, this.#seen, this.#isGuest] = [fromSaved ? this.saved : 0, [], !fromSaved];
  }

  wasSaved() {
    this.saved = this.#durable = this.owed;
  }

  /** @param {{logins: (string | null | undefined)[], at: number}} held in the cookie, localStorage and IndexedDB */
  judge({ logins, at }) {
    const { user, findings, owed } = this;
    const number = Math.min(...logins.map((login) => Number(login?.split(".")[1] ?? 0)));
    const found = `${user} has ${JSON.stringify(logins)} in its cookie, localStorage and IndexedDB`;
    if (logins.some((login) => login && (this.#isGuest || !login.startsWith(`${user}.`)))) findings.fault("strayData", found);
    if (owed) findings.count("login checked");
    if (number < owed) {
      findings.fault("lostLogin", `${found}, but is owed number ${owed}`);
      [this.#durable, this.#seen, this.saved] = [0, [], 0];
    }
    this.#seen.push({ number, at });
  }
}
