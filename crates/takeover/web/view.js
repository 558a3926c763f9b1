// One connection to a session's live view, and its picture.
/** @import {Ending, Scene} from "./types.js" */

/**
 * @typedef {object} Handlers
 * @property {() => void} open
 * @property {(scene: Scene) => void} scene
 * @property {(words: string) => void} [notice]
 * @property {(ending: Ending | null) => void} close null if the connection was only lost
 */

export class View {
  #lastSync = 0;
  /** @type {Map<number, (hasArrived: boolean) => void>} */
  #syncs = new Map();

  /**
   * @param {string} path
   * @param {HTMLCanvasElement} canvas
   * @param {Handlers} on
   */
  constructor(path, canvas, on) {
    this.canvas = canvas;
    this.socket = new WebSocket(new URL(path, location.href).href.replace(/^http/, "ws"));
    /** @type {Ending | null} */
    let ending = null;
    this.socket.onopen = on.open;
    this.socket.onclose = () => on.close(ending);
    this.socket.addEventListener("close", () => this.#syncs.forEach((settle) => settle(false)));
    this.socket.onmessage = ({ data }) => {
      if (data instanceof Blob) return void this.#draw(data);
      const update = JSON.parse(data);
      if (update.scene) on.scene(update.scene);
      if (update.notice) on.notice?.(update.notice);
      if (update.synced) this.#syncs.get(update.synced)?.(true);
      ending = update.ended ?? null;
    };
  }

  /** @param {object} message */
  send(message) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  /**
   * Resolves once the page has been given all input that was sent so far, or with false if the connection is lost first.
   * @returns {Promise<boolean>}
   */
  async sync() {
    if (this.socket.readyState !== WebSocket.OPEN) return true;
    const number = ++this.#lastSync;
    this.send({ sync: number });
    const hasArrived = await new Promise((settle) => this.#syncs.set(number, settle));
    this.#syncs.delete(number);
    return hasArrived;
  }

  close() {
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }

  /**
   * The next picture comes only when this one has been seen.
   * @param {Blob} jpeg
   */
  async #draw(jpeg) {
    const { canvas } = this;
    try {
      const picture = await createImageBitmap(jpeg);
      if (canvas.width !== picture.width || canvas.height !== picture.height) {
        [canvas.width, canvas.height] = [picture.width, picture.height];
      }
      canvas.getContext("2d")?.drawImage(picture, 0, 0);
      picture.close();
    } finally {
      this.send({ seen: true });
    }
  }
}
