// MCP on standard input, from a `berth-mcp` of the agent's own: a local one, or a bridge to the HTTP port.
/** @import {Server} from "../../lib/mcp.js" */
/** @import {World} from "../agent.js" */
/** @import {Cable} from "../cable.js" */
/** @import {Face} from "./face.js" */
import { CutOff } from "./face.js";

/** @implements {Face} */
export class Stdio {
  /** @type {Server | undefined} */
  #server;

  /**
   * @param {string} project
   * @param {World} world
   */
  static local = (project, world) => new Stdio({ name: "MCP on stdio", principal: "owner", project }, world);

  /**
   * @param {Cable} cable
   * @param {World} world
   */
  static bridge(cable, world) {
    const env = { BERTH_CONNECT: cable.url, BERTH_TOKEN: cable.token };
    return new Stdio({ name: "the bridge", principal: cable.principal, env, drop: () => cable.cut() }, world);
  }

  /**
   * @param {Pick<Face, "name" | "principal" | "project" | "drop"> & {env?: Record<string, string>}} kind
   * @param {World} world
   */
  constructor({ name, principal, project, drop, env }, world) {
    this.name = name;
    this.principal = principal;
    this.project = project;
    this.drop = drop;
    this.env = env;
    this.world = world;
  }

  /** @type {Face["attempt"]} */
  async attempt(tool, args, ms) {
    const server = await this.#connected();
    return server.attempt(tool, args, ms).catch((error) => {
      throw this.#wasKilled(server) ? new CutOff(error.message) : error;
    });
  }

  /** The program goes on running, so that the readings show what it has leaked. */
  async rest() {
    const server = this.#server;
    if (server && (server.stderr.includes("panicked") || (server.hasEnded && !this.#wasKilled(server)))) {
      this.world.findings.fault("crash", `berth-mcp panicked or ended: ${server.stderr.slice(-300)}`);
    }
  }

  async #connected() {
    if (this.#server?.hasEnded) {
      await this.rest();
      this.#server = undefined;
    }
    this.#server ??= await this.world.berth.connect(this.project, this.env).catch((error) => {
      throw new CutOff(error.message);
    });
    return this.#server;
  }

  /** @param {Server} server */
  #wasKilled(server) {
    return this.world.killer.strikes.some(({ pid }) => pid === server.pid);
  }
}
