// Checks that a session never has two owners, by what reaches the shop and by what the database says.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { AUDITORS_COUNTER } from "./shop.js";

const HOLDERS = `SELECT sessions.id, nodes.address, (extract(epoch FROM statement_timestamp()) * 1000)::bigint
  FROM berth.sessions JOIN berth.nodes ON nodes.id = sessions.node WHERE ended_at IS NULL \\watch 0.2\n`;

/** This process may read a request that came before one of the database's rows only after that row. */
const REORDERING_MS = 100;

export class Owners {
  #counterOf = new Map();
  /** For each counter, the pages that have been loaded, oldest first. */
  #pages = new Map();
  /** For each page that must be silent, since when and why. */
  #silenced = new Map();
  #heardAt = new Map();
  #rowsRead = 0;
  #watching = new AbortController();

  constructor({ cluster, shop, record }) {
    this.cluster = cluster;
    this.record = record;
    shop.on("request", (page, path) => this.#hear(page, path));
  }

  name(counter, sessionId) {
    this.#counterOf.set(sessionId, counter);
  }

  /** The node from which the session's page was last loaded. */
  nodeOf({ counter }) {
    return this.cluster.nodeAt(this.#pages.get(counter).at(-1).address);
  }

  /** Whether the session's newest page has reached the shop since that time. */
  wasHeard({ counter }, since) {
    return this.#heardAt.get(this.#pages.get(counter).at(-1)) > since;
  }

  /** Reads the holders of all sessions five times a second, on a socket that no partition cuts. */
  async watchDatabase() {
    const [command, ...args] = this.cluster.postgres.client();
    for (const { signal } = this.#watching; !signal.aborted; await sleep(200)) {
      const psql = spawn(command, args, { stdio: ["pipe", "pipe", "ignore"], signal });
      psql.stdin.on("error", () => "The database is down.").end(HOLDERS);
      createInterface(psql.stdout).on("line", (line) => this.#read(line.split("\t")));
      await once(psql, "close").catch(() => "The watch has ended.");
    }
  }

  stopWatching() {
    this.#watching.abort();
  }

  /** Checks, while no call runs, that `berth cluster status` lists each session under the node that its page is on. */
  compare(visits, leases) {
    if (!this.#rowsRead) this.record.violation("The holders of sessions could not be read from the database.");
    for (const visit of visits) {
      const holders = leases.filter(({ sessions }) => sessions.includes(visit.sessionId)).map(({ address }) => address);
      const { peerAddress } = this.nodeOf(visit);
      if (holders.join() !== peerAddress)
        this.record.violation(`The page of ${visit.sessionId} is on ${peerAddress}, and its holders are [${holders}].`);
    }
  }

  #read([sessionId, address, askedAt]) {
    const holder = this.cluster.nodeAt(address);
    if (!holder) return;
    this.#rowsRead++;
    const earlier = this.#pages.get(this.#counterOf.get(sessionId))?.filter(({ loadedAt }) => loadedAt < Number(askedAt));
    this.#silence(earlier ?? [], holder, Date.now() + REORDERING_MS, `the database gave ${sessionId} to ${holder.name}`);
  }

  #hear(page, path) {
    if (page.counter === AUDITORS_COUNTER) return;
    const node = this.cluster.nodeAt(page.address);
    if (!this.#heardAt.has(page)) {
      const earlier = this.#pages.get(page.counter) ?? [];
      if (earlier.length && earlier.at(-1).address !== page.address) this.record.count("Moves of a session to another node");
      this.record.note(`The page of counter ${page.counter} loads on ${node.name}.`);
      this.#silence(earlier, node, 0, `that session's page had loaded on ${node.name}`);
      this.#pages.set(page.counter, [...earlier, page]);
    }
    this.#heardAt.set(page, Date.now());
    this.record.count("Requests of pages checked for their node");
    const silenced = this.#silenced.get(page);
    if (silenced?.since <= Date.now())
      this.record.violation(`Two owners: ${path} of counter ${page.counter} came from ${node.name} after ${silenced.why}.`);
  }

  #silence(pages, owner, since, why) {
    for (const page of pages) {
      if (page.address !== owner.host.address && !(this.#silenced.get(page)?.since <= since))
        this.#silenced.set(page, { since, why });
    }
  }
}
