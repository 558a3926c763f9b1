// The loopback web server that every contestant visits.
/** @import {IncomingHttpHeaders, IncomingMessage, ServerResponse} from "node:http" */
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** @typedef {{body: string | Buffer, type?: string, headers?: Record<string, string>}} Reply */
/** @typedef {(path: string, body: string, headers: IncomingHttpHeaders) => Reply | Promise<Reply>} Handler */
/** @typedef {{path: string, query: URLSearchParams, request: IncomingMessage, response: ServerResponse}} Exchange */
/** @typedef {(exchange: Exchange) => unknown} RawHandler */

export class Site {
  /** @type {Map<string, RawHandler>} */
  #routes = new Map();
  #servers = [0, 1].map(() => createServer((request, response) => this.#answer(request, response)));
  host = "";
  /** The same routes under another origin, which stands for a content delivery network. */
  otherHost = "";

  /**
   * @param {IncomingMessage} request
   * @param {ServerResponse} response
   */
  async #answer(request, response) {
    try {
      const url = new URL(request.url ?? "/", "http://site");
      const [, first, ...rest] = url.pathname.split("/");
      const handler = this.#routes.get(first);
      if (!handler) return void response.writeHead(404).end();
      // Real pages name other hosts. This keeps the browser from asking for them.
      response.setHeader("content-security-policy", `default-src 'self' ${this.otherHost} 'unsafe-inline' data:`);
      response.setHeader("x-dns-prefetch-control", "off").setHeader("content-type", "text/html; charset=utf-8");
      await handler({ path: rest.join("/"), query: url.searchParams, request, response });
    } catch {
      if (!response.headersSent) response.writeHead(404);
      response.end();
    }
  }

  async listen() {
    await Promise.all(this.#servers.map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
    const ports = this.#servers.map((server) => /** @type {import("node:net").AddressInfo} */ (server.address()).port);
    [this.host, this.otherHost] = ports.map((port) => `127.0.0.1:${port}`);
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
    for (const server of this.#servers) server.close().closeAllConnections();
  }
}
