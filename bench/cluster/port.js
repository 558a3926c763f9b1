// Berth's HTTP port, called with as little work in the client as can be.
import { once } from "node:events";
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import { freePorts, LOOPBACK, Service } from "./service.js";

const TOKEN = crypto.randomUUID();

export class Port {
  #agent = new Agent({ keepAlive: true });

  /**
   * Starts `berth-mcp --http` for daemons that are running.
   * @param {string} bin
   * @param {Record<string, string>} env
   */
  static async serve(bin, env) {
    const address = `${LOOPBACK.address}:${(await freePorts(1))[0]}`;
    const launch = { log: `${env.HOME}/port.log`, cwd: env.HOME, env: { ...env, MCP_HTTP_TOKEN: TOKEN } };
    const port = new Port(address, new Service([`${bin}/berth-mcp`, "--http", address], launch));
    await port.service.answers(() => port.call("get_status", {}));
    return port;
  }

  /**
   * @param {string} address
   * @param {Service} service
   */
  constructor(address, service) {
    this.address = address;
    this.service = service;
  }

  /**
   * Throws if the answer is an error.
   * @param {string} tool
   * @param {Record<string, unknown>} args
   */
  async call(tool, args) {
    const options = { method: "POST", agent: this.#agent, headers: { authorization: `Bearer ${TOKEN}` } };
    const [response] = await once(
      request(`http://${this.address}/v1/tools/${tool}`, options).end(JSON.stringify(args)),
      "response",
    );
    const answer = /** @type {{text: string, data?: any, error?: {message: string}}} */ (await json(response));
    if (answer.error) throw new Error(`${tool}: ${answer.error.message}`);
    return answer;
  }

  /**
   * @param {string} url
   * @param {string} [name]
   * @returns {Promise<string>} the session's id
   */
  async open(url, name) {
    return (await this.call("open_browser_session", { url, name, observe: false })).data.sessionId;
  }

  /** @param {string} sessionId */
  close(sessionId) {
    return this.call("close_browser_session", { sessionId });
  }

  stop() {
    this.#agent.destroy();
    return this.service.stop();
  }
}
