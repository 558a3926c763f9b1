// PostgreSQL, S3 and nodes on loopback. The nodes that share a database are one cluster.
/** @import {Arena} from "../lib/arena.js" */
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { Port } from "./port.js";
import { Postgres } from "./postgres.js";
import { BUCKET, Seaweed } from "./seaweed.js";
import { freePorts, LOOPBACK, run, Service } from "./service.js";

/**
 * @typedef {object} Node
 * @property {Port} port
 * @property {() => Promise<void>} hibernateAll
 */

export class Testbed {
  /** @type {Service[]} */
  #daemons = [];
  /** @type {Port[]} */
  #ports = [];

  /** @param {Arena} arena */
  constructor(arena) {
    this.arena = arena;
    this.keyFile = `${arena.dir}/cluster.key`;
    this.postgres = new Postgres(LOOPBACK, `${arena.dir}/database.log`, ["shared_preload_libraries=pg_stat_statements"]);
    this.s3 = new Seaweed(LOOPBACK, `${arena.dir}/s3.log`);
  }

  async start() {
    await writeFile(this.keyFile, randomBytes(32).toString("hex"), { mode: 0o600 });
    await this.postgres.create();
    await this.s3.create();
    await this.postgres.query("CREATE EXTENSION pg_stat_statements", "postgres");
  }

  /**
   * @param {string} database
   * @returns {Promise<Node>}
   */
  async addNode(database) {
    const { dir, env: base, chrome, berthBin, site } = await this.arena.launch();
    const address = `${LOOPBACK.address}:${(await freePorts(1))[0]}`;
    const paths = {
      STATE_DIR: `${dir}/state`,
      BERTH_CONFIG: `${dir}/berth.toml`,
      BERTH_KEY_FILE: this.keyFile,
      BERTH_CHROME: chrome,
    };
    const env = { ...base, ...this.s3.variables, ...paths, TAKEOVER_BIND: `${LOOPBACK.address}:0` };
    const settings = `[cluster]
database = "${this.postgres.url(database)}"
blobs = "s3://${BUCKET}/${database}"
listen = "${address}"
advertise = "${address}"

[egress]
allow_private = ["${site.host}"]

[limits]
sessions = 200000

[reaper]
max_awake = 50
`;
    const impatient = { ...env, BERTH_CONFIG: `${dir}/impatient.toml` };
    await writeFile(env.BERTH_CONFIG, settings);
    await writeFile(impatient.BERTH_CONFIG, `${settings}hibernate_after = "1ms"\n`);

    const daemons = new Service([`${berthBin}/berth`, "up"], { log: `${dir}/node.log`, cwd: dir, env });
    this.#daemons.push(daemons);
    await daemons.answers(() => run([`${berthBin}/berth`, "status"], { env }));
    const port = await Port.serve(berthBin, env);
    this.#ports.push(port);
    return { port, hibernateAll: async () => void (await run([`${berthBin}/berth-reaper`, "--once"], { env: impatient })) };
  }

  /** The ports go first, since each would start its daemons again. */
  async stopNodes() {
    await Promise.all(this.#ports.splice(0).map((port) => port.stop()));
    await Promise.all(this.#daemons.splice(0).map((daemons) => daemons.stop()));
  }

  async stop() {
    await this.stopNodes();
    await Promise.all([this.postgres.remove(), this.s3.remove()]);
  }
}
