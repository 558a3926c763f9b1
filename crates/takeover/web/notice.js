// What is said over the picture: a notice, the state of the line, and files on their way.
/** @import {Scene} from "./types.js" */
import { byId, fill, make } from "./dom.js";

/** A notice goes with the person's next input once they have had this long to read it, and by itself after the other. */
const [READING_MS, LIFE_MS] = [2500, 30_000];
/** Most forms are sent sooner, and need no word. */
const SENDING_MS = 1000;

let shownAt = 0;
let expiry = 0;
let sending = 0;

/** @param {string} words */
export function tell(words) {
  [byId("notice").hidden, shownAt] = [!words, performance.now()];
  byId("words").textContent = words;
  clearTimeout(expiry);
  if (words) expiry = setTimeout(tell, LIFE_MS, "");
}

/** Takes away a notice that the person has gone on from. */
export function moveOn() {
  if (performance.now() - shownAt > READING_MS) tell("");
}

/** @param {string} words */
export function showLine(words) {
  byId("line").hidden = !words;
  fill(byId("line"), words, () => [words]);
}

/** @param {number} bytes */
const sizeOf = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

/**
 * @param {string} what
 * @param {number} [done] bytes
 * @param {number} [size]
 */
export function progressOf(what, done, size) {
  const amount = done === undefined ? "" : `: ${sizeOf(done)}${size ? ` of ${sizeOf(size)}` : ""}`;
  return make("label", {}, what + amount, make("progress", size ? { max: size, value: done ?? 0 } : {}));
}

/** @param {Scene} scene */
export function showTransfers({ downloads, sending: isSending }) {
  const show = (/** @type {boolean} */ isSlow) => {
    const bars = [...downloads.map((it) => progressOf(`Downloading ${it.name}`, it.received, it.size)), ...(isSlow ? [progressOf("Waiting for the site")] : [])];
    byId("transfers").replaceChildren(...bars);
    byId("transfers").hidden = bars.length === 0;
  };
  clearTimeout(sending);
  show(false);
  if (isSending) sending = setTimeout(show, SENDING_MS, true);
}

byId("dismiss").onclick = () => tell("");
