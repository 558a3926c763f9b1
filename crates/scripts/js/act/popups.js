// Popups that nothing ties to their field but their place on the screen.

import { lineageOf } from '../core/tree.js';
import { widgetOf } from '../core/widgets.js';
import { isShown } from '../see/visibility.js';
import { elementAt } from './aim.js';

/** How far from its field's edge a popup is looked for, in pixels. */
const REACHES = [6, 16, 30, 50];

/**
 * The outermost box around `part` that floats over the page, and does not hold `field`.
 * @param {Element | null} part
 * @param {Element} field
 * @param {(box: Element) => boolean} [fits]
 */
export function floatingAround(part, field, fits = () => true) {
  const shared = lineageOf(field);
  const floats = (/** @type {Element} */ it) => /absolute|fixed/.test(getComputedStyle(it).position);
  return lineageOf(part).findLast((it) => floats(it) && !shared.includes(it) && fits(it)) ?? null;
}

/**
 * The rows of the popup that hangs from a field: its smallest blocks with text.
 * @param {Element} field
 * @returns {Element[]}
 */
export function rowsHangingFrom(field) {
  const { left, top, bottom, width } = (widgetOf(field) ?? field).getBoundingClientRect();
  const x = left + Math.min(width / 2, 40);
  const hangs = (/** @type {Element} */ it) => {
    const box = it.getBoundingClientRect();
    return box.height > 0 && (box.top >= bottom - 8 || box.bottom <= top + 8);
  };
  const hits = REACHES.flatMap((reach) => [bottom + reach, top - reach]).map((y) => elementAt({ x, y }));
  const popup = hits.map((hit) => floatingAround(hit, field, hangs)).find(Boolean);
  return popup ? rowsIn(popup).slice(0, 2000).filter(isShown) : [];
}

/**
 * @param {Element} box
 * @returns {Element[]}
 */
function rowsIn(box) {
  const isBlock = (/** @type {Element} */ it) => /\S/.test(it.textContent ?? '') && !/^(?:inline|none)/.test(getComputedStyle(it).display);
  const style = getComputedStyle(box);
  const isOneLine = style.display.endsWith('flex') && style.flexDirection.startsWith('row') && box.clientHeight < 60;
  const blocks = isOneLine ? [] : [...box.children].filter(isBlock);
  return blocks.length ? blocks.flatMap(rowsIn) : /\S/.test(box.textContent ?? '') ? [box] : [];
}
