// Two fingers enlarge the picture and move it about. The page itself notices nothing.
import { byId } from "./dom.js";

const LARGEST = 5;

/** @typedef {{x: number, y: number}} Point */

export class Zoom {
  /** @type {Map<number, Point>} */
  #fingers = new Map();
  /** It lasts until the last finger is lifted. */
  #isPinching = false;
  #view = { scale: 1, x: 0, y: 0 };

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(event: PointerEvent) => void} onBegin takes back the first finger's press
   */
  constructor(canvas, onBegin) {
    this.canvas = canvas;
    this.onBegin = onBegin;
    byId("unzoom").onclick = () => this.#show({ scale: 1, x: 0, y: 0 });
    new ResizeObserver(() => this.#show(this.#view)).observe(canvas);
  }

  /**
   * Follows a pointer event, and returns true if it is part of a pinch.
   * @param {PointerEvent} event
   */
  takes(event) {
    if (event.pointerType !== "touch") return false;
    const room = byId("room").getBoundingClientRect();
    const before = this.#spread();
    if (event.type === "pointerdown" && event.isPrimary) [this.#fingers, this.#isPinching] = [new Map(), false];
    if (event.type === "pointerup" || event.type === "pointercancel") this.#fingers.delete(event.pointerId);
    else this.#fingers.set(event.pointerId, { x: event.clientX - room.x, y: event.clientY - room.y });

    const now = this.#spread();
    if (now && !this.#isPinching) {
      this.#isPinching = true;
      this.onBegin(event);
    } else if (now && before && event.type === "pointermove") {
      const { scale, x, y } = this.#view;
      const by = Math.min(Math.max((scale * now.width) / before.width, 1), LARGEST) / scale;
      this.#show({ scale: scale * by, x: now.x - (before.x - x) * by, y: now.y - (before.y - y) * by });
    }
    return this.#isPinching;
  }

  /** The middle of the first two fingers, and how far apart they are. */
  #spread() {
    const [a, b] = this.#fingers.values();
    return a && b && { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, width: Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1) };
  }

  /** @param {{scale: number} & Point} view */
  #show({ scale, x, y }) {
    const within = (/** @type {number} */ offset, /** @type {number} */ side) => Math.min(Math.max(offset, side * (1 - scale)), 0);
    this.#view = { scale, x: within(x, this.canvas.clientWidth), y: within(y, this.canvas.clientHeight) };
    this.canvas.style.transform = `translate(${this.#view.x}px, ${this.#view.y}px) scale(${scale})`;
    byId("unzoom").hidden = scale === 1;
  }
}
