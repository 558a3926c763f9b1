// The loopback web server that every contestant visits.
/** @import {IncomingHttpHeaders} from "node:http" */
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** @typedef {{body: string | Buffer, type?: string, headers?: Record<string, string>}} Reply */
/** @typedef {(path: string, body: string, headers: IncomingHttpHeaders) => Reply | Promise<Reply>} Handler */

// Real pages name other hosts. This keeps the browser from asking for them.
const OWN_ORIGIN_ONLY = {
  "content-security-policy": "default-src 'self' 'unsafe-inline' data:",
  "x-dns-prefetch-control": "off",
};

export class Site {
  /** @type {Map<string, Handler>} */
  #routes = new Map();
  #server = createServer(async (request, response) => {
    const [, first, ...rest] = new URL(request.url ?? "/", "http://site").pathname.split("/");
    try {
      const handler = this.#routes.get(first);
      if (!handler) return void response.writeHead(404).end();
      const reply = await handler(rest.join("/"), await text(request), request.headers);
      const { body, type = "text/html; charset=utf-8", headers } = reply;
      response.writeHead(200, { "content-type": type, ...OWN_ORIGIN_ONLY, ...headers }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  host = "";

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.host = `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (this.#server.address()).port}`;
  }

  /**
   * Serves everything under `/name/`, and returns that address. A handler that throws gives a 404.
   * @param {string} name
   * @param {Handler} handler
   */
  route(name, handler) {
    this.#routes.set(name, handler);
    return `http://${this.host}/${name}/`;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
