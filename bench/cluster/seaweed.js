// An S3 server of the run's own, with an empty bucket for Berth.
import { randomBytes } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePorts, run, Service } from "./service.js";

export const BUCKET = "berth";
const REGION = "us-east-1";
const PORT_FLAGS = ["s3", "master", "volume", "filer"]
  .flatMap((part) => [`${part}.port`, `${part}.port.grpc`])
  .concat("metricsPort");

export class Seaweed {
  /** @type {Service | undefined} */
  service;
  #dir = "";
  /** @type {Record<string, number>} */
  #ports = {};
  #keys = { accessKey: "berth", secretKey: randomBytes(16).toString("hex") };
  #env = { PATH: process.env.PATH ?? "" };

  /**
   * @param {import("./service.js").Place} place
   * @param {string} log
   */
  constructor(place, log) {
    this.place = place;
    this.log = log;
  }

  /** The environment with which Berth reaches this server, and no other. */
  get variables() {
    return {
      AWS_ACCESS_KEY_ID: this.#keys.accessKey,
      AWS_SECRET_ACCESS_KEY: this.#keys.secretKey,
      AWS_REGION: REGION,
      AWS_ENDPOINT: `http://${this.place.address}:${this.#ports["s3.port"]}`,
    };
  }

  async create() {
    this.#ports = Object.fromEntries((await freePorts(PORT_FLAGS.length)).map((port, at) => [PORT_FLAGS[at], port]));
    this.#dir = await mkdtemp(join(tmpdir(), "seaweed"));
    const identity = { name: "berth", credentials: [this.#keys], actions: ["Admin", "Read", "Write", "List"] };
    await writeFile(join(this.#dir, "s3.json"), JSON.stringify({ identities: [identity] }));
    await this.#launch().answers(() => this.#put(BUCKET, ""));
    await this.#takesObjects();
  }

  /** Starts the server again after it was killed. */
  async start() {
    this.#launch();
    await this.#takesObjects();
  }

  /** How many S3 requests it has answered so far. */
  async requests() {
    const metrics = await (await fetch(`http://${this.place.address}:${this.#ports.metricsPort}/metrics`)).text();
    return [...metrics.matchAll(/^SeaweedFS_s3_request_total\S* (\S+)/gm)].reduce((total, [, count]) => total + Number(count), 0);
  }

  async remove() {
    await this.service?.stop("SIGKILL");
    // SeaweedFS names a socket in /tmp after each port, whatever TMPDIR says.
    const sockets = Object.entries(this.#ports).map(
      ([flag, port]) => `/tmp/seaweedfs-${flag.replace(".port", "").replace(".", "-")}-${port}.sock`,
    );
    await Promise.all([this.#dir, ...sockets].filter(Boolean).map((path) => rm(path, { recursive: true, force: true })));
  }

  #launch() {
    const flags = {
      ...this.#ports,
      dir: this.#dir,
      ip: this.place.address,
      "master.peers": "none",
      "master.telemetry": false,
      "master.volumeSizeLimitMB": 256,
      "volume.max": 32,
      "volume.minFreeSpace": "100MiB",
      s3: true,
      "s3.config": "s3.json",
      "s3.port.iceberg": 0,
    };
    const words = [...this.place.enter, "weed", "server", ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)];
    return (this.service = new Service(words, {
      log: this.log,
      cwd: this.#dir,
      env: { ...this.#env, HOME: this.#dir, TMPDIR: this.#dir },
    }));
  }

  /** The S3 port answers before there is a volume to write to, and a new server's second write waits for about 13 s. */
  async #takesObjects() {
    for (const nth of [1, 2]) await this.service?.answers(() => this.#put(`${BUCKET}/probe-${Date.now()}-${nth}`, "probe"));
  }

  /**
   * @param {string} path
   * @param {string} body
   */
  #put(path, body) {
    const { accessKey, secretKey } = this.#keys;
    const signed = [
      "--aws-sigv4",
      `aws:amz:${REGION}:s3`,
      "--user",
      `${accessKey}:${secretKey}`,
      "--header",
      "x-amz-content-sha256: UNSIGNED-PAYLOAD",
    ];
    const request = [
      "--request",
      "PUT",
      "--header",
      "content-type: text/plain",
      "--data-binary",
      body,
      `${this.variables.AWS_ENDPOINT}/${path}`,
    ];
    return run(["curl", "--disable", "--silent", "--show-error", "--fail", "--max-time", "30", ...signed, ...request], {
      env: this.#env,
    });
  }
}
