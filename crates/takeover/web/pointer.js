// Mouse, wheel and touch on the picture.
/** @import {Send} from "./types.js" */
import { Zoom } from "./zoom.js";

const LINE_PX = 40;
const DOUBLE_CLICK_MS = 400;

/** @param {MouseEvent | KeyboardEvent} event */
export function modifiersOf(event) {
  // Mod is Control or Command, whichever the system of the session's Chrome has for shortcuts.
  const held = { Mod: event.ctrlKey || event.metaKey, Alt: event.altKey, Shift: event.shiftKey };
  return Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? [name] : []));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{send: Send, post: (message: object) => void}} line `post` is for what may be lost
 * @param {(byTouch: boolean) => void} onPress
 */
export function relayPointer(canvas, { send, post }, onPress) {
  /**
   * As fractions of the picture, which lies in the middle of its box.
   * @param {MouseEvent} event
   */
  const placeOf = ({ clientX, clientY }) => {
    const box = canvas.getBoundingClientRect();
    const scale = Math.min(box.width / canvas.width, box.height / canvas.height);
    return {
      x: 0.5 + (clientX - box.x - box.width / 2) / (canvas.width * scale),
      y: 0.5 + (clientY - box.y - box.height / 2) / (canvas.height * scale),
    };
  };

  const zoom = new Zoom(canvas, (event) => send({ touch: { phase: "CANCEL", at: placeOf(event) } }));
  // The second half of a double click on one of Berth's own buttons must not land on the page that lay under it.
  let beside = { at: -Infinity, x: 0, y: 0 };
  let isStray = false;
  addEventListener("pointerdown", ({ target, timeStamp: at, x, y }) => {
    isStray = target === canvas && at - beside.at < DOUBLE_CLICK_MS && Math.hypot(x - beside.x, y - beside.y) < 3;
    if (target !== canvas) beside = { at, x, y };
  }, { capture: true });
  let last = { at: -Infinity, x: 0, y: 0, clicks: 1 };
  /** @param {"DOWN" | "MOVE" | "UP"} phase */
  const relay = (phase) => (/** @type {PointerEvent} */ event) => {
    if (zoom.takes(event) || !event.isPrimary || (isStray && (event.buttons || phase !== "MOVE"))) return;
    const { buttons, x, y, timeStamp } = event;
    if (phase === "DOWN") {
      canvas.setPointerCapture(event.pointerId);
      const repeats = timeStamp - last.at < DOUBLE_CLICK_MS && Math.hypot(x - last.x, y - last.y) < 5;
      last = { at: timeStamp, x, y, clicks: repeats ? last.clicks + 1 : 1 };
    }
    const at = placeOf(event);
    if (event.pointerType === "touch") return send({ touch: { phase: event.type === "pointercancel" ? "CANCEL" : phase, at } });
    (phase === "MOVE" && !buttons ? post : send)({ mouse: { phase, at, button: Math.max(event.button, 0), buttons, clicks: last.clicks, modifiers: modifiersOf(event) } });
  };
  canvas.onpointerdown = relay("DOWN");
  canvas.onpointermove = relay("MOVE");
  canvas.onpointerup = canvas.onpointercancel = relay("UP");

  // The focus stays in the hidden field, or a phone's keyboard would close at every tap.
  for (const type of ["mousedown", "contextmenu"]) canvas.addEventListener(type, (event) => event.preventDefault());
  canvas.onclick = (event) => onPress(/** @type {PointerEvent} */ (event).pointerType !== "mouse");
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (event.ctrlKey) return;
      event.preventDefault();
      const unit = [1, LINE_PX, canvas.clientHeight][event.deltaMode] ?? 1;
      post({ wheel: { at: placeOf(event), deltaX: event.deltaX * unit, deltaY: event.deltaY * unit } });
    },
    { passive: false },
  );
}
