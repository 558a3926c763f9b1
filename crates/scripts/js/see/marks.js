// Refs on a screenshot. They are drawn on a canvas that is never put into the page.

import { elementOf, elementsById } from '../core/ids.js';
import { lineageOf } from '../core/tree.js';
import { areaThrough, pictureAreaOf } from './pictures.js';
import { measuringRange, NOWHERE, overlaps, sharedArea, viewportArea } from './visibility.js';

/** @import { PictureArea } from './pictures.js' */
/** @import { Area } from './visibility.js' */

const MARK_COLOURS = ['#c2185b', '#1565c0', '#2e7d32', '#6a1b9a', '#bf360c', '#00695c'];
const LABEL_HEIGHT = 14;

/**
 * The part of each element that can be seen, in this document's viewport.
 * @param {number[]} ids
 */
export function visibleAreas(ids) {
  return ids.map((id) => {
    const element = elementsById.get(id)?.deref();
    if (!element?.isConnected) return null;
    // The box around a wrapped link also holds its neighbours.
    const boxes = [...element.getClientRects(), boxOfContents(element)];
    for (const box of boxes) {
      const area = visiblePart(element, box);
      if (area) return area;
    }
    return null;
  });
}

/**
 * The same for areas in the viewport of one of this document's frames.
 * @param {number} id
 * @param {(PictureArea | null)[]} parts
 */
export function visibleThrough(id, parts) {
  const frame = elementOf(id);
  return parts.map((part) => part && visiblePart(frame, areaThrough(frame, part)));
}

/** @param {Element} element */
function boxOfContents(element) {
  measuringRange.selectNodeContents(element);
  return measuringRange.getBoundingClientRect();
}

/**
 * @param {Element} element
 * @param {Area} area
 * @returns {PictureArea | null}
 */
function visiblePart(element, area) {
  let position = getComputedStyle(element).position;
  for (const outer of lineageOf(element).slice(1)) {
    if (position === 'fixed' || outer === document.body) break;
    const style = getComputedStyle(outer);
    if (position === 'absolute' && style.position === 'static' && style.transform === 'none') continue;
    position = style.position;
    if (style.overflowY === 'visible' || /^(?:inline|contents)$/.test(style.display)) continue;
    area = sharedArea(area, Element.prototype.getBoundingClientRect.call(outer));
  }
  if (area.right - area.left < 1 || area.bottom - area.top < 1) return null;
  const onScreen = sharedArea(area, viewportArea());
  return onScreen === NOWHERE || isOnTop(element, onScreen) ? pictureAreaOf(area) : null;
}

/**
 * @param {Element} element
 * @param {Area} area
 */
function isOnTop(element, { left, top, right, bottom }) {
  const root = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(element));
  // A control that ignores the pointer, as disabled ones often do, lets it through to its parent.
  const ignoresPointer = getComputedStyle(element).pointerEvents === 'none';
  return [0.5, 0.1, 0.9].some((share) => {
    const hit = root.elementFromPoint(left + (right - left) * share, top + (bottom - top) * share);
    if (!hit) return false;
    if (hit === element.parentElement || (ignoresPointer && lineageOf(element).includes(hit))) return true;
    return lineageOf(hit).some((it) => it === element || (it instanceof HTMLLabelElement && it.control === element));
  });
}

/**
 * @param {string} png in base64
 * @param {[string, PictureArea][]} marks in the picture's pixels; one with no name is a bold outline
 * @param {string} type
 * @param {number} quality
 */
export async function drawMarks(png, marks, type, quality) {
  const binary = atob(png);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const picture = await createImageBitmap(new Blob([bytes]));
  const canvas = /** @type {HTMLCanvasElement} */ (
    document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas')
  );
  [canvas.width, canvas.height] = [picture.width, picture.height];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { willReadFrequently: true }));
  pen.drawImage(picture, 0, 0);
  picture.close();

  const colourOf = (/** @type {number} */ index) => MARK_COLOURS[index % MARK_COLOURS.length] ?? '';
  marks.forEach(([name, { x, y, width, height }], index) => {
    const gap = name ? 0 : 5;
    [pen.strokeStyle, pen.lineWidth] = [colourOf(index), name ? 1 : 5];
    pen.strokeRect(Math.round(x) + 0.5 - gap, Math.round(y) + 0.5 - gap, Math.round(width) - 1 + 2 * gap, Math.round(height) - 1 + 2 * gap);
  });
  pen.font = 'bold 11px sans-serif';
  pen.direction = 'ltr';
  /** @type {Area[]} */
  const labels = [];
  const boxes = marks.map(([, { x, y, width, height }]) => ({ left: x, top: y, right: x + width, bottom: y + height }));
  marks.forEach(([name, box], index) => {
    if (!name) return;
    const width = Math.ceil(pen.measureText(name).width) + 4;
    const label = placeForLabel(box, width, labels, boxes, canvas);
    labels.push(label);
    pen.fillStyle = colourOf(index);
    pen.fillRect(label.left, label.top, width, LABEL_HEIGHT);
    pen.fillStyle = '#fff';
    pen.fillText(name, label.left + 2, label.bottom - 3);
  });
  return canvas.toDataURL(type, quality / 100).split(',')[1];
}

/**
 * The first corner of the box at which a label hides no other, and if it can be, lies on no neighbour.
 * @param {PictureArea} box
 * @param {number} width
 * @param {Area[]} taken
 * @param {Area[]} boxes
 * @param {{width: number, height: number}} picture
 * @returns {Area}
 */
function placeForLabel(box, width, taken, boxes, picture) {
  const at = (/** @type {number} */ x, /** @type {number} */ y) => {
    const left = Math.round(Math.max(Math.min(x, picture.width - width), 0));
    const top = Math.round(Math.max(Math.min(y, picture.height - LABEL_HEIGHT), 0));
    return { left, top, right: left + width, bottom: top + LABEL_HEIGHT };
  };
  const [above, right, below] = [box.y - LABEL_HEIGHT + 3, box.x + box.width, box.y + box.height];
  const inside = box.width > width * 3 ? [at(right - width, box.y)] : [];
  const places = [at(box.x, above), ...inside, at(right, box.y), at(right - width, above), at(box.x, below)];
  const middle = { left: box.x + 2, top: box.y + 2, right: right - 2, bottom: below - 2 };
  const neighbours = boxes.filter((other) => !overlaps(middle, other));
  const free = places.filter((place) => !taken.some((other) => overlaps(place, other)));
  const clear = free.find((place) => !neighbours.some((other) => overlaps(place, other)));
  return clear ?? free[0] ?? at(box.x, box.y);
}
