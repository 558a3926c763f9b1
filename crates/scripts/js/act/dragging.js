// Tells a drag that moved something from one that the page ignored.

import { lineageOf } from '../core/tree.js';

/** Any of these shows that the page took the drag, though what was pressed may stay where it is. */
const SIGNS = ['drop', 'scroll', 'input', 'change'];

/** @type {{source: Element, look: string, x: number, y: number, around: Element[]} | null} */
let pressed = null;
let hasSign = false;

/**
 * The boxes and the words of what was pressed and of what is around it, and the size of the whole document.
 * @param {Element} source
 */
function lookOf(source) {
  const around = lineageOf(source).slice(0, 3).findLast((it) => !it.contains(document.body)) ?? source;
  const boxes = [source, ...[...around.querySelectorAll('*')].slice(0, 200)].map((it) => {
    const { x, y, width, height } = it.getBoundingClientRect();
    return [x, y, width, height].map(Math.round);
  });
  return JSON.stringify([boxes, around.textContent?.slice(0, 2000), document.querySelectorAll('*').length, String(getSelection()).length > 0]);
}

/** @param {Event} event */
function note(event) {
  const target = event.composedPath()[0];
  if (event.type !== 'pointerdown') hasSign ||= pressed !== null;
  else if (target instanceof Element && event instanceof MouseEvent && !pressed) {
    pressed = { source: target, look: lookOf(target), x: event.clientX, y: event.clientY, around: lineageOf(target, 5) };
    // A canvas is drawn on without a trace.
    hasSign = target instanceof HTMLCanvasElement;
  }
}

export function watchDrag() {
  [pressed, hasSign] = [null, false];
  for (const type of ['pointerdown', ...SIGNS]) addEventListener(type, note, true);
}

export function stopWatchingDrag() {
  pressed = null;
  for (const type of ['pointerdown', ...SIGNS]) removeEventListener(type, note, true);
}

export function dragMovedNothing() {
  return pressed !== null && !hasSign && pressed.source.isConnected && lookOf(pressed.source) === pressed.look;
}

/**
 * Where to let go over `target`. A list gives an item another's place only once the pointer has passed that one's middle,
 * and the middle itself is on neither side. In a tree or a grid all that is near it means "into this".
 * @param {Element} target
 * @param {{x: number, y: number}} middle
 */
export function pastMiddle(target, middle) {
  const from = pressed;
  if (!from) return middle;
  const isBeside = (/** @type {Element} */ it) => from.around.some((item) => item !== it && item.parentElement === it.parentElement && item.localName === it.localName);
  const isItem = !target.closest('[role=treeitem],[role$=cell],td');
  const box = isItem ? lineageOf(target, 4).find(isBeside)?.getBoundingClientRect() : undefined;
  const own = target.getBoundingClientRect();
  /** @type {(gap: number, size: number | undefined, room: number) => number} */
  const further = (gap, size, room) => (size && Math.abs(gap) >= size / 2 ? Math.sign(gap) * Math.min(size / 5, room / 2 - 1, 16) : -Math.min(room / 4, 0.5));
  return { x: middle.x + further(middle.x - from.x, box?.width, own.width), y: middle.y + further(middle.y - from.y, box?.height, own.height) };
}
