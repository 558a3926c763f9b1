// The loopback web server that every contestant visits.
/** @import {IncomingHttpHeaders, IncomingMessage, ServerResponse} from "node:http" */
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** @typedef {{body: string | Buffer, type?: string, headers?: Record<string, string>}} Reply */
/** @typedef {(path: string, body: string, headers: IncomingHttpHeaders) => Reply | Promise<Reply>} Handler */
/** @typedef {{path: string, query: URLSearchParams, request: IncomingMessage, response: ServerResponse}} Exchange */
/** @typedef {(exchange: Exchange) => unknown} RawHandler */

// Real pages name other hosts. This keeps the browser from asking for them.
const OWN_ORIGIN_ONLY = {
  "content-security-policy": "default-src 'self' 'unsafe-inline' data:",
  "x-dns-prefetch-control": "off",
};

export class Site {
  /** @type {Map<string, RawHandler>} */
  #routes = new Map();
  #server = createServer(async (request, response) => {
    try {
      const url = new URL(request.url ?? "/", "http://site");
      const [, first, ...rest] = url.pathname.split("/");
      const handler = this.#routes.get(first);
      if (!handler) return void response.writeHead(404).end();
      response.setHeaders(new Map(Object.entries({ "content-type": "text/html; charset=utf-8", ...OWN_ORIGIN_ONLY })));
      await handler({ path: rest.join("/"), query: url.searchParams, request, response });
    } catch {
      if (!response.headersSent) response.writeHead(404);
      response.end();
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
    return this.routeRaw(name, async ({ path, request, response }) => {
      const { body, type, headers } = await handler(path, await text(request), request.headers);
      response.writeHead(200, { ...(type && { "content-type": type }), ...headers }).end(body);
    });
  }

  /**
   * The same for a handler that writes its own response.
   * @param {string} name
   * @param {RawHandler} handler
   */
  routeRaw(name, handler) {
    this.#routes.set(name, handler);
    return `http://${this.host}/${name}/`;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
