// One connection to a session's live view, and its picture.
/** @import {Ending, Scene, Update} from "./types.js" */

/**
 * @typedef {object} Handlers
 * @property {() => void} open
 * @property {(scene: Scene) => void} scene
 * @property {(update: Update) => void} [hear] gets every message, and an empty one for a picture
 * @property {(ending: Ending | null) => void} close null if the connection was only lost
 */

export class View {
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
    this.socket.onmessage = ({ data }) => {
      /** @type {Update} */
      const update = data instanceof Blob ? {} : JSON.parse(data);
      on.hear?.(update);
      if (data instanceof Blob) this.#draw(data);
      if (update.scene) on.scene(update.scene);
      ending = update.ended ?? ending;
    };
  }

  /** @param {object} message */
  send(message) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  close() {
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }

  /**
   * The next picture comes only when this one has been seen. An empty one means that the tab has changed.
   * @param {Blob} jpeg
   */
  async #draw(jpeg) {
    const { canvas } = this;
    if (jpeg.size === 0) return canvas.getContext("2d")?.clearRect(0, 0, canvas.width, canvas.height);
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
