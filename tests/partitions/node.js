// One node of the cluster: `berth up` and `berth-mcp --http` on a host of their own.
import { mkdir, rm, writeFile } from "node:fs/promises";
import { env as inherited } from "node:process";
import { BUCKET } from "../../bench/cluster/seaweed.js";
import { run, Service } from "../../bench/cluster/service.js";
import { findChrome } from "../../bench/lib/machine.js";
import { exchange } from "./http.js";
import { SHOP } from "./shop.js";

const PEER_PORT = 9225;
const HTTP_PORT = 9224;
const COMMAND_MS = 90_000;

export class Node {
  /** Whether a load balancer would send it calls. It stays true through a fault, which a balancer is slow to notice. */
  isListed = true;
  /** Whether commands can be run on its host. On a host without daemons they would start some. */
  takesCommands = false;
  /** Whether it has been killed or unplugged in this round, which excuses a missing answer. */
  wasGone = false;
  /** The requests and commands that are under way. */
  #pending = new Set();
  #connections = new AbortController();
  #services = [];

  constructor(host, { bin, dir, keyFile, token, postgres, s3 }) {
    this.host = host;
    this.name = host.name;
    this.peerAddress = `${host.address}:${PEER_PORT}`;
    this.bin = bin;
    this.token = token;
    this.home = `${dir}/${host.name}`;
    this.log = `${dir}/${host.name}.log`;
    this.settings = `[cluster]
database = "${postgres.url()}"
blobs = "s3://${BUCKET}/partitions"
listen = "${this.peerAddress}"
advertise = "${this.peerAddress}"

[egress]
allow_private = ["${SHOP}"]
`;
    this.env = {
      ...s3.variables,
      PATH: inherited.PATH,
      HOME: this.home,
      STATE_DIR: `${this.home}/state`,
      BERTH_CONFIG: `${this.home}/berth.toml`,
      BERTH_KEY_FILE: keyFile,
      BERTH_CHROME: findChrome(),
      MCP_HTTP_TOKEN: token,
    };
  }

  async start() {
    await mkdir(this.home, { recursive: true });
    await writeFile(this.env.BERTH_CONFIG, this.settings);
    await this.#serve("berth", "up").answers(() => this.command("status"));
    await this.#serve("berth-mcp", "--http", `${this.host.address}:${HTTP_PORT}`).answers(async () => {
      const { status, body } = await this.request({ method: "GET", path: "/v1/whoami" });
      if (status !== 200) throw new Error(`${this.name} answers ${status}: ${body}`);
    });
    this.isListed = this.takesCommands = true;
  }

  /** Stops it as an orchestrator does: it gets no new calls, ends those that it has, and is then sent SIGTERM. */
  async stop() {
    this.isListed = this.takesCommands = false;
    await Promise.allSettled(this.#pending);
    for (const service of this.#services.splice(0).reverse()) await service.stop();
  }

  async kill() {
    this.wasGone = true;
    this.takesCommands = false;
    await this.host.kill();
    this.#services = [];
  }

  /** Leaves nothing of the killed node, as when another machine takes its place. */
  async eraseDisk() {
    await rm(this.home, { recursive: true });
  }

  /** Gives up the requests that wait for an answer, as TCP's keep-alive would in the end. */
  abandonRequests() {
    this.#connections.abort();
    this.#connections = new AbortController();
  }

  request({ token = this.token, headers, ...rest }) {
    const to = { host: this.host.address, port: HTTP_PORT, signal: this.#connections.signal };
    return this.#track(exchange({ ...rest, ...to, headers: { authorization: `Bearer ${token}`, ...headers } }));
  }

  command(...args) {
    return this.#track(
      run([...this.host.enter, `${this.bin}/berth`, ...args], { env: this.env, cwd: this.home, timeout: COMMAND_MS }),
    );
  }

  #serve(program, ...args) {
    const service = new Service([...this.host.enter, `${this.bin}/${program}`, ...args], {
      log: this.log,
      cwd: this.home,
      env: this.env,
    });
    this.#services.push(service);
    return service;
  }

  #track(work) {
    this.#pending.add(work);
    return work.finally(() => this.#pending.delete(work));
  }
}
