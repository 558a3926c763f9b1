// Where things are, for a screenshot.

import { elementAt } from '../act/aim.js';
import { idOf } from '../core/ids.js';
import { lineageOf } from '../core/tree.js';
import { currentElement } from './rows.js';
import { frameOrigin, isShown, sharedArea } from './visibility.js';

/** @import { Area } from './visibility.js' */

/** @typedef {{x: number, y: number, width: number, height: number}} PictureArea */

export function pictureLayout() {
  const scroller = document.scrollingElement ?? document.documentElement;
  // A page that is written from the right scrolls from there, but Chrome pictures it from the left.
  const style = getComputedStyle(document.body ?? scroller);
  const fromRight = style.writingMode.endsWith('-rl') || style.direction === 'rtl';
  const x = Math.round(scrollX + (fromRight ? scroller.scrollWidth - scroller.clientWidth : 0));
  const view = { x, y: Math.round(scrollY), width: innerWidth, height: innerHeight };
  const width = Math.max(scroller.scrollWidth, view.x + view.width);
  const height = Math.max(scroller.scrollHeight, view.y + view.height);
  return { view, page: { x: 0, y: 0, width, height }, density: devicePixelRatio };
}

/** The pane in which the page scrolls, if it does not scroll as a whole, and how many pixels that hides. */
export function scrollingPane() {
  const panes = [0.3, 0.5, 0.7].flatMap((share) => lineageOf(elementAt({ x: innerWidth * share, y: innerHeight / 2 })));
  const hidden = (/** @type {Element} */ it) => it.scrollHeight - it.clientHeight;
  const scrolls = (/** @type {Element} */ it) =>
    it !== document.scrollingElement && hidden(it) > 8 && it.clientHeight > innerHeight / 2 && /auto|scroll/.test(getComputedStyle(it).overflowY);
  const pane = panes.filter(scrolls).sort((a, b) => b.clientWidth - a.clientWidth)[0];
  return pane ? [idOf(pane), hidden(pane)] : null;
}

/**
 * Scrolls an element into view, and answers its box in this document's viewport.
 * @param {number} id
 * @param {PictureArea | null} part when the element is a frame, the part of the frame's viewport that is wanted
 * @returns {PictureArea | null}
 */
export function areaToPicture(id, part) {
  const element = currentElement(id);
  if (!isShown(element)) return null;
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return pictureAreaOf(part ? areaThrough(element, part) : element.getBoundingClientRect());
}

/** @param {Area} area */
export function pictureAreaOf({ left, top, right, bottom }) {
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/**
 * Where a part of a frame's viewport lies in this document's.
 * @param {Element} frame
 * @param {PictureArea} part
 */
export function areaThrough(frame, part) {
  const box = frame.getBoundingClientRect();
  const { x, y, scale } = frameOrigin(frame, box);
  const [left, top] = [x + part.x * scale, y + part.y * scale];
  return sharedArea(box, { left, top, right: left + part.width * scale, bottom: top + part.height * scale });
}
