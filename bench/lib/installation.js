// A running Berth, for the benchmarks that no other contestant can enter.
import { execFile } from "node:child_process";
import { appendFile, readFile, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { Server } from "./mcp.js";
import { family } from "./processes.js";

/** On a loaded machine one slow call should not end a run of many minutes. */
const EVALUATE_TIMEOUT_MS = 50_000;

export class Installation {
  firstSession = "";
  /** @type {Promise<Server>[]} */
  #clients = [];
  #isStopped = false;

  /**
   * @param {string} bin
   * @param {Record<string, string>} env
   * @param {Server} server
   */
  constructor(bin, env, server) {
    this.bin = bin;
    this.env = env;
    this.server = server;
  }

  /**
   * @param {string[]} args
   * @param {Record<string, string>} [more] for its environment
   */
  async run(args, more) {
    const options = { env: { ...this.env, ...more }, maxBuffer: Infinity };
    return (await promisify(execFile)(`${this.bin}/berth`, args, options)).stdout;
  }

  /**
   * Restarts it with more in its `berth.toml`.
   * @param {string} settings
   */
  async configure(settings) {
    await appendFile(this.env.BERTH_CONFIG, settings);
    await this.run(["restart"]);
  }

  /**
   * Starts one more client, with a `berth-mcp` of its own.
   * @param {string} [dir] its working directory
   * @param {Record<string, string>} [more] for its environment
   */
  async connect(dir = this.env.HOME, more) {
    if (this.#isStopped) throw new Error("Berth has been stopped.");
    const client = Server.start(`${this.bin}/berth-mcp`, [], { dir, env: { ...this.env, ...more } });
    this.#clients.push(client);
    return client;
  }

  /** Its clients go first, since any of them would start the daemons again. */
  async stop() {
    this.#isStopped = true;
    await Promise.allSettled([this.server, ...this.#clients].map(async (client) => (await client).close()));
    await this.run(["down"]);
  }

  /** @returns {Promise<{name: string, pid: number | null, tasks?: number, contexts?: number}[]>} */
  async status() {
    return JSON.parse(await this.run(["status", "--json"]));
  }

  /** @param {string} url */
  async open(url) {
    const { structuredContent } = await this.server.call("open_browser_session", { url, observe: false });
    return String(structuredContent?.sessionId);
  }

  /**
   * @param {string} sessionId
   * @param {string} expression
   */
  async evaluate(sessionId, expression) {
    const reply = await this.server.call("evaluate", { sessionId, expression, timeout: EVALUATE_TIMEOUT_MS });
    return reply.structuredContent?.result;
  }

  /** How many sessions are awake or frozen. */
  async inMemory() {
    /** @type {{status: string}[]} */
    const sessions = JSON.parse(await this.run(["sessions", "--json"]));
    return sessions.filter(({ status }) => status !== "hibernated").length;
  }

  /**
   * One pass of the reaper, to which every session is due.
   * @param {number} [inUse] how many are in calls meanwhile, and so stay
   */
  async hibernateAll(inUse = 0) {
    const file = `${this.env.BERTH_CONFIG}.once`;
    const others = (await readFile(this.env.BERTH_CONFIG, "utf8")).replace(/\[reaper\][^[]*/, "");
    await writeFile(file, `${others}\n[reaper]\nhibernate_after = "1ms"\n`);
    for (let pass = 0; (await this.inMemory()) > inUse; pass++) {
      if (pass === 10) throw new Error("Some sessions do not hibernate.");
      await this.run(["reaper", "--once"], { BERTH_CONFIG: file });
    }
  }

  /** The supervisor with its daemons, and Chrome's processes. */
  async processes() {
    const rows = await this.status();
    const daemons = rows.flatMap(({ name, pid }) => (name === "chrome" ? [] : (pid ?? [])));
    const supervisor = rows.find(({ name }) => name === "supervisor")?.pid;
    if (!supervisor) throw new Error("Berth has no supervisor.");
    return { daemons, chrome: async () => (await family(supervisor)).filter((pid) => !daemons.includes(pid)) };
  }
}
