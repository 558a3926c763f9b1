// A PostgreSQL server of the run's own, with an empty database for Berth.
import { chown, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePorts, run, Service } from "./service.js";

/** PostgreSQL refuses to run as root. */
export const NOBODY = 65534;
const IS_ROOT = process.getuid?.() === 0;
const UNPRIVILEGED = IS_ROOT ? ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : [];

export class Postgres {
  /** @type {Service | undefined} */
  service;
  #dir = "";
  #port = 0;
  #env = { PATH: process.env.PATH ?? "", LC_ALL: "C" };

  /**
   * @param {import("./service.js").Place} place
   * @param {string} log
   * @param {string[]} [settings] each as `name=value`
   */
  constructor(place, log, settings = []) {
    this.place = place;
    this.log = log;
    this.settings = settings;
  }

  /** @param {string} [database] */
  url(database = "berth") {
    return `postgres://berth@${this.place.address}:${this.#port}/${database}?sslmode=disable`;
  }

  async create() {
    [this.#port] = await freePorts(1);
    this.#dir = await mkdtemp(join(tmpdir(), "postgres"));
    if (IS_ROOT) await chown(this.#dir, NOBODY, NOBODY);
    const launch = { cwd: this.#dir, env: this.#env };
    await run(
      [...UNPRIVILEGED, "initdb", "--pgdata=data", "--username=berth", "--auth=trust", "--encoding=UTF8", "--no-sync"],
      launch,
    );
    await run([...UNPRIVILEGED, "sh", "-c", "echo host all berth all trust >> data/pg_hba.conf"], launch);
    await this.start();
    await this.query("CREATE DATABASE berth", "postgres");
  }

  /** Starts the server, also after it was killed. */
  async start() {
    const own = [`listen_addresses=${this.place.address}`, `port=${this.#port}`, `unix_socket_directories=${this.#dir}`];
    const settings = [...own, ...this.settings].flatMap((setting) => ["-c", setting]);
    const words = [...this.place.enter, ...UNPRIVILEGED, "postgres", "-D", "data", ...settings];
    this.service = new Service(words, { log: this.log, cwd: this.#dir, env: this.#env });
    await this.service.answers(() => this.query("SELECT 1", "postgres"));
  }

  /**
   * The command for a client on the server's Unix socket, which prints rows with tabs between their columns.
   * @param {string} [database]
   */
  client(database = "berth") {
    const server = [`--host=${this.#dir}`, `--port=${this.#port}`, "--username=berth", `--dbname=${database}`];
    return ["psql", ...server, "--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--field-separator=\t"];
  }

  /**
   * @param {string} sql
   * @param {string} [database]
   */
  async query(sql, database) {
    const lines = (await run([...this.client(database), "--command", sql], { env: this.#env })).split("\n");
    return lines.filter(Boolean).map((line) => line.split("\t"));
  }

  async remove() {
    await this.service?.stop("SIGQUIT");
    if (this.#dir) await rm(this.#dir, { recursive: true, force: true });
  }
}
