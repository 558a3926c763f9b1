// A Chromium, spoken to over its debugging pipe.
/** @import {Readable, Writable} from "node:stream" */
import { spawn } from "node:child_process";
import { EventEmitter, on, once } from "node:events";

const DEADLINE_MS = 60_000;

export class Chrome {
  /** Replies under their id, and events under their method. */
  #messages = new EventEmitter().setMaxListeners(0);
  #lastId = 0;
  #process;
  #exited;

  /** @param {import("../types.js").Launch} launch */
  constructor({ chrome, dir, env }) {
    const flags = ["--headless", "--remote-debugging-pipe", "--no-startup-window", `--user-data-dir=${dir}/profile`];
    this.#process = spawn(chrome, flags, { env, stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    this.#exited = once(this.#process, "exit");
    const gone = () => {
      if (this.#messages.listenerCount("error")) this.#messages.emit("error", new Error("Chromium exited."));
    };
    this.#process.on("exit", gone);
    this.#process.stdio[3]?.on("error", gone);
    let partial = "";
    /** @type {Readable} */ (this.#process.stdio[4])
      .setEncoding("utf8")
      .on("error", gone)
      .on("data", (chunk) => {
        const pieces = String(chunk).split("\0");
        pieces[0] = partial + pieces[0];
        partial = pieces.pop() ?? "";
        for (const message of pieces.map((piece) => JSON.parse(piece))) {
          this.#messages.emit(String(message.id ?? message.method), message);
        }
      });
  }

  /**
   * @param {string} name
   * @param {(message: any) => boolean} [isIt]
   */
  async next(name, isIt = () => true) {
    for await (const [message] of on(this.#messages, name, { signal: AbortSignal.timeout(DEADLINE_MS) })) {
      if (isIt(message)) return message;
    }
  }

  /**
   * @param {string} method
   * @param {object} [params]
   * @param {string} [sessionId]
   */
  async send(method, params, sessionId) {
    const id = ++this.#lastId;
    /** @type {Writable} */ (this.#process.stdio[3]).write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await this.next(String(id));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async close() {
    this.#process.kill();
    await this.#exited;
  }
}

/**
 * @param {Chrome} chrome
 * @param {{width: number, height: number}} viewport
 * @returns {Promise<string>}
 */
export async function openPage(chrome, viewport) {
  const { browserContextId } = await chrome.send("Target.createBrowserContext");
  const { targetId } = await chrome.send("Target.createTarget", { url: "about:blank", browserContextId });
  const { sessionId } = await chrome.send("Target.attachToTarget", { targetId, flatten: true });
  await chrome.send("Page.enable", {}, sessionId);
  const metrics = { ...viewport, deviceScaleFactor: 1, mobile: false };
  await chrome.send("Emulation.setDeviceMetricsOverride", metrics, sessionId);
  return sessionId;
}
