// The shop. Each session has a counter of its own, whose page signs in, pays and sends a beacon.
//
// A ticket is `USER.N`. Each sign-in and payment issues the next one, as a session cookie and for localStorage.
// The shop does nothing to catch a repeated payment: it only writes down what arrives, and from which address.
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ROUTER } from "./network.js";

const PORT = 8080;
export const SHOP = `${ROUTER.address}:${PORT}`;

/** A payment takes this long, so that a fault can fall between the charge and its answer. */
export const PAYMENT_MS = 150;

/** The sessions that try saved logins share this counter. */
export const AUDITORS_COUNTER = 0;

const COUNTER = readFileSync(new URL("counter.html", import.meta.url), "utf8");

export const counterUrl = (counter) => `http://${SHOP}/counter/${counter}`;

/** Emits `request` with the page that a request loads or comes from, and `payment` with the page that pays. */
export class Shop extends EventEmitter {
  /** For each order, the payments that have arrived, with the tickets that they showed. */
  payments = new Map();
  /** For each load of a page, its counter and the address that loaded it. */
  #pages = [];
  #issued = 0;
  #server = createServer((request, response) => this.#answer(request, response).catch(() => response.destroy()));

  async open() {
    // The shop never closes an idle connection, as that could race with a payment and fail it without a fault.
    this.#server.keepAliveTimeout = 0;
    await once(this.#server.listen(PORT, ROUTER.address), "listening");
  }

  async #answer(request, response) {
    const { pathname, searchParams } = new URL(request.url, `http://${SHOP}`);
    const cookie = request.headers.cookie?.match(/ticket=([\w.-]+)/)?.[1] ?? "none";
    response.setHeader("cache-control", "no-store");

    const counter = pathname.match(/^\/counter\/(\d+)$/)?.[1];
    if (counter) this.#pages.push({ counter: Number(counter), address: request.socket.remoteAddress, loadedAt: Date.now() });
    const page = counter ? this.#pages.length - 1 : searchParams.get("page");
    if (!this.#pages[page]) return response.writeHead(404).end();
    this.emit("request", this.#pages[page], pathname);
    if (counter)
      return response.setHeader("content-type", "text/html").end(COUNTER.replace("$LOAD", JSON.stringify({ page, cookie })));
    if (request.method !== "POST") return response.writeHead(204).end();

    const { value, stored = "none" } = JSON.parse(await text(request));
    if (pathname === "/pay") {
      this.payments.set(value, [...(this.payments.get(value) ?? []), { cookie, stored, address: request.socket.remoteAddress }]);
      this.emit("payment", this.#pages[page]);
    }
    const ticket = `${pathname === "/pay" ? cookie.split(".")[0] : value}.${++this.#issued}`;
    await sleep(PAYMENT_MS);
    response.setHeader("set-cookie", `ticket=${ticket}; Path=/; HttpOnly`).end(JSON.stringify({ ticket }));
  }
}
