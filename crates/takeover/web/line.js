// The person's connection. Input is numbered and kept until Berth has taken it, so a broken line neither loses a key nor
// types one twice.
/** @import {Ending, Scene} from "./types.js" */
import { View } from "./view.js";

/** Berth says something every second. After these times without a word the line counts as stalled, and as dead. */
const [STALLED_MS, DEAD_MS] = [3000, 12_000];
/** Input that has waited longer is no longer what the person means. */
const STALE_MS = 120_000;
const MOST_WAITING = 5000;

/**
 * @typedef {object} Handlers
 * @property {() => void} open
 * @property {(scene: Scene) => void} scene
 * @property {(words: string) => void} notice
 * @property {(words: string) => void} state what is wrong with the line, or ""
 * @property {() => void} drop input had to be given up
 * @property {(ending: Ending | null) => void} close null if the connection was only lost
 * @typedef {{number: number, message: object, place: string, at: number, taken: Promise<boolean>, settle: (isTaken: boolean) => void}} Input
 */

export class Line {
  #name = crypto.getRandomValues(new Uint32Array(4)).join("-");
  /** @type {View | null} */
  #view = null;
  /** @type {Input[]} */
  #waiting = [];
  #count = 0;
  /** The document that the person sees. */
  #place = "";
  #isResumed = false;
  #isLost = false;
  #heardAt = 0;
  #takenAt = 0;
  /** It doubles when a line dies before it has resumed, as one does that is too slow for a picture. */
  #patienceMs = DEAD_MS;

  /**
   * @param {string} path
   * @param {HTMLCanvasElement} canvas
   * @param {Handlers} on
   */
  constructor(path, canvas, on) {
    this.path = path;
    this.canvas = canvas;
    this.on = on;
    setInterval(() => this.#check(), 500);
  }

  connect() {
    this.#hangUp();
    this.#heardAt = performance.now();
    const view = new View(this.path, this.canvas, {
      open: () => {
        this.on.open();
        view.send({ resume: this.#name });
      },
      hear: ({ taken, resumed, notice }) => {
        this.#heardAt = performance.now();
        if (taken) this.#take(taken);
        if (resumed) this.#resume(resumed);
        if (notice) this.on.notice(notice);
      },
      scene: (scene) => {
        this.#place = scene.place;
        this.on.scene(scene);
      },
      close: (ending) => this.#lose(ending),
    });
    this.#view = view;
  }

  /** Ends the connection for good, and gives up the input that waits. */
  close() {
    this.#hangUp();
    this.#isLost = false;
    this.#giveUp();
    this.#check();
  }

  /**
   * Sends input that must not be lost.
   * @param {object} message
   * @returns {Promise<boolean>} whether it reached the page
   */
  send(message) {
    /** @type {Input["settle"]} */
    let settle = () => {};
    const taken = new Promise((resolve) => (settle = resolve));
    const input = { number: ++this.#count, message, place: this.#place, at: performance.now(), taken, settle };
    if (this.#waiting.push(input) > MOST_WAITING) {
      this.#giveUp();
      this.on.drop();
    } else if (this.#isResumed) {
      this.#view?.send({ number: input.number, ...message });
    }
    return taken;
  }

  /**
   * Sends what is of use only now, such as a move of the pointer.
   * @param {object} message
   */
  post(message) {
    if (this.#isResumed || !this.#waiting.length || "size" in message) this.#view?.send(message);
  }

  /** Resolves once all input so far has reached the page, or with false if some had to be given up. */
  async sync() {
    return (await this.#waiting.at(-1)?.taken) ?? true;
  }

  #hangUp() {
    this.#view?.close();
    [this.#view, this.#isResumed] = [null, false];
  }

  /** @param {Ending | null} ending */
  #lose(ending) {
    this.#hangUp();
    this.#isLost = !ending;
    this.#check();
    this.on.close(ending);
  }

  #giveUp() {
    for (const input of this.#waiting.splice(0)) input.settle(false);
  }

  /** @param {number} number */
  #take(number) {
    this.#takenAt = performance.now();
    while (this.#waiting[0] && this.#waiting[0].number <= number) this.#waiting.shift()?.settle(true);
  }

  /** @param {{taken: number, place: string}} resumed */
  #resume({ taken, place }) {
    this.#take(taken);
    // In another document, the rest of a password could go into any field.
    if (this.#waiting.some((it) => (it.place && it.place !== place) || performance.now() - it.at > STALE_MS)) {
      this.#giveUp();
      this.on.drop();
    }
    [this.#isResumed, this.#isLost, this.#place] = [true, false, place];
    for (const { number, message } of this.#waiting) this.#view?.send({ number, ...message });
    this.#check();
  }

  #check() {
    const now = performance.now();
    const silence = this.#view ? now - this.#heardAt : 0;
    if (silence > this.#patienceMs) {
      this.#patienceMs = this.#isLost ? Math.min(this.#patienceMs * 2, 8 * DEAD_MS) : this.#patienceMs;
      return this.#lose(null);
    }
    const [oldest] = this.#waiting;
    const isLate = oldest && !("filePart" in oldest.message) && now - Math.max(oldest.at, this.#takenAt) > STALLED_MS;
    const kept = "What you type is kept, and sent when it is back.";
    if (this.#isLost) this.on.state(`Reconnecting… ${kept}`);
    else if (silence > STALLED_MS) this.on.state(`The connection has stalled. ${kept}`);
    else this.on.state(isLate ? "The page has not taken your last input yet." : "");
  }
}
