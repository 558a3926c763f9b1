// An application that draws itself on a canvas, and a PDF viewer, lay transparent text and controls over their picture
// for screen readers. Those say what a person sees, so they are not hidden content.

import { allRoots } from '../core/tree.js';
import { labelIndex } from './names.js';
import { overlaps } from './visibility.js';

/** @type {WeakMap<object, DOMRect[]>} */
const canvasesByWalk = new WeakMap();

/** The boxes of the canvases that are large enough to be a page or an application. */
function largeCanvases() {
  const known = labelIndex && canvasesByWalk.get(labelIndex);
  if (known) return known;
  const shown = allRoots().flatMap((root) => [...root.querySelectorAll('canvas')]).filter((it) => it.checkVisibility({ opacityProperty: true }));
  const boxes = shown.map((it) => it.getBoundingClientRect()).filter((it) => it.width >= 200 && it.height >= 100);
  if (labelIndex) canvasesByWalk.set(labelIndex, boxes);
  return boxes;
}

/**
 * Whether something transparent, or the first of what is in it, is placed over a canvas.
 * @param {Element} element
 */
export function liesOverCanvas(element) {
  const canvases = largeCanvases();
  if (!canvases.length || !(element instanceof HTMLElement)) return false;
  const isPlaced = [element, element.offsetParent].some((it) => it && getComputedStyle(it).position === 'absolute');
  const parts = [element, ...Array.prototype.slice.call(element.querySelectorAll('*'), 0, 20)];
  return isPlaced && parts.some((part) => canvases.some((canvas) => overlaps(part.getBoundingClientRect(), canvas)));
}

/**
 * Whether this is a button that only a screen reader finds, on a page that has little but its canvas. It switches the layer on.
 * @param {Element} element
 */
export function isReadersButton(element) {
  if (!Element.prototype.matches.call(element, ':is(button,[role=button])[aria-label]')) return false;
  const { width, height } = element.getBoundingClientRect();
  return width <= 1 && height <= 1 && largeCanvases().length > 0 && document.body.innerText.trim().length < 100;
}
