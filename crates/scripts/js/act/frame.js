// Carries a point from a frame out into the document around it.

import { elementOf } from '../core/ids.js';
import { lineageOf } from '../core/tree.js';
import { coveredBy, elementAt } from './aim.js';

/** @import { NotYet, Point } from './aim.js' */

/**
 * The rotation, scale and skew with which an element is drawn.
 * @param {Element} element
 * @returns {DOMMatrix}
 */
export function distortionOf(element) {
  let total = new DOMMatrix().scale(element.currentCSSZoom);
  for (const at of lineageOf(element)) {
    const { rotate, scale, transform } = getComputedStyle(at);
    const steps = [
      /^\S+$/.test(rotate) && rotate !== 'none' ? `rotate(${rotate})` : '',
      scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2).join()})`,
      transform === 'none' ? '' : transform,
    ];
    const { a, b, c, d } = new DOMMatrix(steps.join(' ').trim());
    total = new DOMMatrix([a, b, c, d, 0, 0]).multiply(total);
  }
  return total;
}

/**
 * @param {number} id a frame element
 * @param {Point} inner a point in that frame's viewport
 * @returns {Point}
 */
export function aroundFrame(id, inner) {
  const frame = /** @type {HTMLElement} */ (elementOf(id));
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  // However a box is turned or stretched, its middle is the middle of its bounds.
  const offset = distortionOf(frame).transformPoint({
    x: inner.x + frame.clientLeft + parseFloat(paddingLeft) - frame.offsetWidth / 2,
    y: inner.y + frame.clientTop + parseFloat(paddingTop) - frame.offsetHeight / 2,
  });
  const bounds = frame.getBoundingClientRect();
  return { x: bounds.x + bounds.width / 2 + offset.x, y: bounds.y + bounds.height / 2 + offset.y };
}

/**
 * Carries the point out only if the frame is what a press there would hit.
 * @param {number} id
 * @param {Point} inner
 * @returns {Point | NotYet}
 */
export function outOfFrame(id, inner) {
  const point = aroundFrame(id, inner);
  const hit = elementAt(point);
  return hit === elementOf(id) ? point : coveredBy(hit);
}
