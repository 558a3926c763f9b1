// One agent's way to the HTTP port: a relay on loopback whose connections can be cut.
/** @import {IncomingMessage} from "node:http" */
/** @import {AddressInfo, Socket} from "node:net" */
/** @import {Port} from "./port.js" */
import { once } from "node:events";
import { request } from "node:http";
import { connect, createServer } from "node:net";
import { json } from "node:stream/consumers";
import { CutOff } from "./faces/face.js";

/** For so long after a cut, a client may still pick a connection that it does not know to be dead. */
const AFTERMATH_MS = 500;

export class Cable {
  url = "";
  /** Is called when the cable is cut, and when the port's process ends. */
  onBreak = () => {};
  #cutAt = -Infinity;
  /** @type {Set<Socket>} */
  #sockets = new Set();
  #server = createServer({ noDelay: true }, (socket) => this.#relay(socket));

  /**
   * @param {Port} port
   * @param {string} principal
   * @param {string} token
   */
  constructor(port, principal, token) {
    this.port = port;
    this.findings = port.findings;
    this.principal = principal;
    this.token = token;
  }

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${/** @type {AddressInfo} */ (this.#server.address()).port}`;
  }

  /** A connection that comes while the port is starting waits for it. @param {Socket} near */
  async #relay(near) {
    this.#sockets.add(near);
    near.on("error", () => near.destroy()).on("close", () => this.#sockets.delete(near));
    const port = await this.port.number;
    if (near.destroyed) return;
    const far = connect({ host: "127.0.0.1", port, noDelay: true });
    far.on("error", () => near.destroy());
    near.on("close", () => far.destroy());
    near.pipe(far).pipe(near);
  }

  cut() {
    this.#cutAt = performance.now();
    for (const socket of this.#sockets) socket.destroy();
    this.onBreak();
  }

  /**
   * Runs an exchange, whose failure is a `CutOff` if the cable was cut or the port was killed meanwhile.
   * @template T
   * @param {() => Promise<T>} exchange
   */
  async carry(exchange) {
    const began = performance.now();
    return exchange().catch((error) => {
      throw this.#cutAt > began - AFTERMATH_MS || this.port.wasKilledSince(began) ? new CutOff(error.message) : error;
    });
  }

  /**
   * Sends JSON with the token, on a connection of its own.
   * @param {string} method
   * @param {string} path
   * @param {unknown} body
   * @param {AbortSignal} signal
   * @param {Record<string, string>} [more] headers
   */
  request(method, path, body, signal, more) {
    return this.carry(async () => {
      const headers = { authorization: `Bearer ${this.token}`, ...more };
      const sent = request(this.url + path, { method, headers, signal, agent: false });
      const answered = once(sent, "response");
      // An error after the response has begun is reported by its body.
      sent.on("error", () => {}).end(JSON.stringify(body));
      const [response] = /** @type {IncomingMessage[]} */ (await answered);
      return { status: response.statusCode, headers: response.headers, body: /** @type {any} */ (await json(response)) };
    });
  }

  close() {
    this.#server.close();
    this.cut();
  }
}
