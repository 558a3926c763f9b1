// MCP over HTTP, through the official client.
/** @import {Cable} from "../cable.js" */
/** @import {Face} from "./face.js" */
import { Server } from "../../lib/mcp.js";

/** @implements {Face} */
export class RemoteMcp {
  name = "MCP over HTTP";
  /** @type {Server | undefined} */
  #server;

  /** @param {Cable} cable */
  constructor(cable) {
    this.cable = cable;
    this.principal = cable.principal;
    // The official client would wait until its timeout for an answer whose event stream has broken.
    cable.onBreak = () => void this.rest();
  }

  /** @type {Face["attempt"]} */
  attempt(tool, args, ms) {
    return this.cable.carry(async () => {
      this.#server ??= await Server.reach(`${this.cable.url}/mcp`, this.cable.token);
      return this.#server.attempt(tool, args, ms);
    });
  }

  drop() {
    this.cable.cut();
  }

  async rest() {
    const server = this.#server;
    this.#server = undefined;
    await server?.close();
  }
}
