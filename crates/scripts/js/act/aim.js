// Finds where an element can be hit, or says what is in the way.

import { elementOf, handOver, idOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { isRendered, lineageOf, runsScripts, shadowOf } from '../core/tree.js';
import { widgetOf } from '../core/widgets.js';
import { describe } from '../see/names.js';
import { isDisabled } from '../see/roles.js';
import { currentElement, wordsAround } from '../see/rows.js';
import { pastMiddle } from './dragging.js';
import { textsBefore } from './field.js';
import { focusedElement, guardPointer } from './guard.js';
import { bringOut } from './reader_controls.js';

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{not: string, cover?: Named, [detail: string]: unknown}} NotYet `NotYet` in act/src/obstacle.rs lists the kinds.
 * @typedef {{id: number, identity: import('../see/names.js').Identity}} Named
 * @typedef {ScrollLogicalPosition | 'none' | null} Alignment null scrolls only what is out of sight.
 */

/** What takes a click for itself, rather than for something around it. */
export const TAKES_CLICKS =
  'a[href],button,input,select,textarea,summary,iframe,[onclick],[role=button],[role=link],' +
  '[role=checkbox],[role=radio],[role=switch],[role=menuitem],[role=tab],[role=option]';

/** Where in a box to try, as fractions of its sides: the middle first. */
const AIM_FRACTIONS = [0.5, 0.25, 0.75, 0.06, 0.94];

/**
 * @param {Element} element
 * @returns {Named}
 */
export function named(element) {
  return { id: idOf(element), identity: describe(element) };
}

/**
 * @param {Point} point
 * @returns {Element | null}
 */
export function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit; hit = inner) {
    if (inner.getRootNode() !== shadowOf(hit)) break;
  }
  return hit;
}

/**
 * The element and what a person clicks in its stead.
 * @param {Element} element
 * @returns {Element[]}
 */
export function surfacesOf(element) {
  const widget = widgetOf(element);
  if (widget) return [element, widget];
  if (element instanceof HTMLButtonElement && /^(?:switch|checkbox|radio)$/.test(element.role ?? '')) return [element, ...element.labels];
  if (!(element instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(element.type)) return [element];
  return [element, ...(element.labels ?? [])];
}

/**
 * How well a click on `hit` serves as one on `element`: 2 fully, 1 if a control inside it would
 * get the click, 0 not at all.
 * @param {Element} element
 * @param {Element | null} hit
 * @returns {number}
 */
export function hitGrade(element, hit) {
  const lineage = lineageOf(hit);
  const surfaces = surfacesOf(element);
  const depth = lineage.findIndex((it) => surfaces.includes(it));
  if (depth >= 0) {
    // An item's own button says all that the item does.
    const isItself = (/** @type {Element} */ it) =>
      element.matches('[role^=menuitem],[role=option],[role=tab]') && /\S/.test(it.textContent ?? '') && it.textContent?.trim() === element.textContent?.trim();
    if (!lineage.slice(0, depth).some((it) => it.matches(TAKES_CLICKS) && !isItself(it))) return 2;
    // A link in a label is not the label's control.
    const isOther = element instanceof HTMLLabelElement && element.control !== null && !lineage.includes(element.control);
    return lineage[depth] === element && !isOther ? 1 : 0;
  }
  const around = lineageOf(element).slice(1);
  if (isDrawnByHost(element, lineage)) return 2;
  if (!hit || !around.includes(hit)) return 0;
  // An icon that lets clicks through to its button, or text that a slot puts into one.
  if (getComputedStyle(element).pointerEvents === 'none') {
    return !element.matches(TAKES_CLICKS) && hit === around.find((it) => it.matches(TAKES_CLICKS)) ? 2 : 0;
  }
  const slotted = [...element.querySelectorAll('slot')].some((slot) => slot.assignedNodes().length > 0);
  return slotted && shadowOf(hit) === element.getRootNode() ? 2 : 0;
}

/**
 * Whether a component that has only this one control takes the click, on itself or on what it draws over the control.
 * @param {Element} element
 * @param {Element[]} lineage of what is hit
 */
function isDrawnByHost(element, lineage) {
  const root = element.getRootNode();
  if (!(root instanceof ShadowRoot) || !element.matches(TAKES_CLICKS) || root.querySelectorAll(TAKES_CLICKS).length > 1) return false;
  const depth = lineage.indexOf(root.host);
  const isOwn = (/** @type {Element} */ it) => it.getRootNode() === root && !it.matches(TAKES_CLICKS) && getComputedStyle(it).position !== 'fixed';
  return depth >= 0 && lineage.slice(0, depth).every(isOwn);
}

/**
 * @param {Element} element
 * @returns {DOMRect[]}
 */
export function boxesOf(element) {
  if (element instanceof HTMLAreaElement) return areaBoxes(element);
  const solid = (/** @type {DOMRectList} */ boxes) => [...boxes].filter((it) => it.width > 0 && it.height > 0);
  const own = solid(element.getClientRects());
  if (own.length > 0) return isRendered(element) ? own : [];
  // `display: contents`, or a box that collapsed around floated or positioned children.
  const contents = document.createRange();
  contents.selectNodeContents(element);
  return getComputedStyle(element).visibility === 'visible' ? solid(contents.getClientRects()) : [];
}

/**
 * @param {HTMLAreaElement} area
 * @returns {DOMRect[]}
 */
function areaBoxes(area) {
  const map = CSS.escape(`#${area.closest('map')?.name}`);
  const image = queryAll(`img[usemap=${map}]`).find(isRendered)?.getBoundingClientRect();
  if (!image) return [];
  let corners = area.coords.split(/[\s,]+/).map(Number);
  const [x = 0, y = 0, radius = 0] = corners;
  if (/^circ/i.test(area.shape)) corners = [x - radius, y - radius, x + radius, y + radius];
  if (corners.length < 4) return [image];
  const [xs = [], ys = []] = [0, 1].map((axis) => corners.filter((_, at) => at % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/**
 * The points to try in what the viewport shows of `boxes`.
 * @param {DOMRect[]} boxes
 * @returns {Point[]}
 */
export function pointsIn(boxes) {
  return boxes.slice(0, 8).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) return [];
    return AIM_FRACTIONS.flatMap((fy) => AIM_FRACTIONS.map((fx) => ({ x: left + width * fx, y: top + height * fy })));
  });
}

/**
 * Where a label may draw its box, when all of its words are a link: around either end of its first line.
 * @param {Element} label
 * @returns {Point[]}
 */
function pointsAtEnds(label) {
  const [box] = boxesOf(label);
  if (!box) return [];
  const steps = [8, 3, 14, -8, -14, -20, -28];
  return steps.flatMap((step) => [box.left + step, box.right - step].map((x) => ({ x, y: box.top + Math.min(box.height / 2, 10) })));
}

/**
 * @param {Element | null} hit
 * @returns {NotYet}
 */
export function coveredBy(hit) {
  if (!hit) return { not: 'outsideViewport' };
  const lineage = lineageOf(hit);
  const layer = lineage.find((it) => it.matches('dialog,[role=dialog],[role=alertdialog]'));
  // The backdrop of a modal hits as the dialog or as the root, with everything else inert.
  const modal = hit === document.documentElement ? document.querySelector('dialog:modal') : null;
  return { not: 'covered', cover: named(modal ?? layer ?? lineage.find((it) => it.matches(TAKES_CLICKS)) ?? hit) };
}

/**
 * @param {Element} element
 * @param {Alignment} align where to scroll it first, if anywhere
 * @param {(hit: Element | null) => number} [grade]
 * @returns {Point | NotYet}
 */
export function findPoint(element, align, grade = (hit) => hitGrade(element, hit)) {
  const surfaces = surfacesOf(element).filter((it) => boxesOf(it).length > 0);
  // A label is likelier to be in sight than the input that hides behind it.
  const surface = surfaces.at(-1);
  if (!surface) return { not: 'hidden' };
  const points = () => pointsIn(surfaces.flatMap(boxesOf));
  if (align !== 'none' && (align || points().length === 0)) {
    const boxed = lineageOf(surface).find((it) => it.getClientRects().length > 0);
    boxed?.scrollIntoView({ block: align ?? 'center', inline: align ?? 'center', behavior: 'instant' });
  }
  const tried = points();
  const best = tried.find((it) => grade(elementAt(it)) === 2) ?? tried.find((it) => grade(elementAt(it)) === 1);
  const point = best ?? surfaces.filter((it) => it instanceof HTMLLabelElement).flatMap(pointsAtEnds).find((it) => grade(elementAt(it)) === 2);
  if (point) return point;
  const hit = tried[0] ? elementAt(tried[0]) : null;
  if (!hit || !lineageOf(element).includes(hit) || document.querySelector('dialog:modal')) return coveredBy(hit);
  return { not: 'unhittable' };
}

/**
 * @param {Element} element
 * @param {Alignment} align
 * @param {Point} offset from its top left corner
 * @returns {Point | NotYet}
 */
function findOffset(element, align, offset) {
  if (boxesOf(element).length === 0) return { not: 'hidden' };
  const { width, height } = element.getBoundingClientRect();
  if (offset.x < 0 || offset.y < 0 || offset.x >= width || offset.y >= height) {
    return { not: 'offsetOutside', width: Math.round(width), height: Math.round(height) };
  }
  const point = () => {
    const { x, y } = element.getBoundingClientRect();
    return { x: x + offset.x, y: y + offset.y };
  };
  const isHit = () => hitGrade(element, elementAt(point())) > 0;
  if (align !== 'none' && !isHit()) {
    element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    // It may be larger than what shows it, so each box around it brings the point to its own middle.
    for (const around of lineageOf(element).slice(1)) {
      if (isHit()) break;
      const box = around === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : around.getBoundingClientRect();
      const { x, y } = point();
      around.scrollBy({ left: x - box.x - box.width / 2, top: y - box.y - box.height / 2, behavior: 'instant' });
    }
  }
  return isHit() ? point() : coveredBy(elementAt(point()));
}

/**
 * What `confirmAim` compares with, and a promise of a frame after that.
 * @type {{element: Element, words: string, box: DOMRect, frame: Promise<void> | null} | null}
 */
let lastAim = null;

/** Chrome hands a pointer's move over at the start of a frame. One asked for earlier would make it wait for the next. */
function noteHoverFrame() {
  if (lastAim) lastAim.frame ??= nextFrame();
}

/**
 * A frame that is out of sight may get no animation frames, so this does not wait long for one.
 * @returns {Promise<void>}
 */
export function nextFrame() {
  if (!runsScripts()) return Promise.resolve();
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, 100);
  });
}

/**
 * @param {number} id
 * @param {Alignment} align
 * @param {boolean} mustBeEnabled
 * @param {Point | null} offset the only point that will do, from its top left corner
 */
export function aim(id, align, mustBeEnabled, offset) {
  const element = currentElement(id);
  const identity = describe(element);
  if (element instanceof HTMLOptionElement && boxesOf(element).length === 0) {
    return { identity, not: 'inClosedList' };
  }
  if (mustBeEnabled && isDisabled(element)) return { identity, not: 'disabled' };
  bringOut(element);
  const place = offset ? findOffset(element, align, offset) : findPoint(element, align);
  const found = offset || 'not' in place ? place : pastMiddle(element, place);
  // An animation of a transform needs no frames here, and its box moves only from one to the next.
  const glides = lineageOf(element).some((it) => Element.prototype.getAnimations.call(it).length > 0);
  lastAim = { element, words: wordsAround(element), box: element.getBoundingClientRect(), frame: glides ? nextFrame() : null };
  addEventListener('pointermove', noteHoverFrame, { capture: true, once: true, passive: true });
  const focused = focusedElement();
  const leavesField = focused !== null && textsBefore.has(focused) && !lineageOf(element).includes(focused);
  return { identity, leavesField, ...found };
}

/**
 * Some pages make an element anew when the pointer arrives. Its copy gets its ref, if that has the same place, and
 * says the same in the same row.
 * @param {Point} point
 * @returns {Element | null} the copy
 */
function passToCopyAt(point) {
  if (!lastAim) return null;
  const { element, words, box } = lastAim;
  if (element.isConnected) return element;
  const isCopy = (/** @type {Element} */ it) => {
    const now = it.getBoundingClientRect();
    return it.localName === element.localName && Math.hypot(now.x - box.x, now.y - box.y) < 4 && wordsAround(it) === words;
  };
  const copy = lineageOf(elementAt(point), 8).find(isCopy);
  if (copy) handOver(element, (lastAim.element = copy));
  return copy ?? null;
}

/**
 * With the pointer on it and a frame later: is it still there, and still what would be hit?
 * @param {number} id
 * @param {Point} point
 * @param {boolean} pressing whether a press follows, which must then be guarded
 * @returns {Promise<NotYet | null>}
 */
export async function confirmAim(id, point, pressing) {
  await (lastAim?.frame ?? nextFrame());
  passToCopyAt(point);
  const element = currentElement(id);
  const [then, now] = [lastAim?.box, element.getBoundingClientRect()];
  const drift = then ? Math.hypot(now.left + now.right - then.left - then.right, now.top + now.bottom - then.top - then.bottom) / 2 : 0;
  const hit = elementAt(point);
  // Hovering may well move it, or put something over it: that is what hovering is for.
  if (pressing && drift >= 0.5) return { not: 'moving' };
  if (pressing && hitGrade(element, hit) === 0) return coveredBy(hit);
  if (pressing && isDisabled(element)) return { not: 'disabled' };
  // Chrome sends input to a frame by where that was last painted.
  // Without a doctype, `:hover` alone matches only links.
  if (window !== top && !document.documentElement.matches(':root:hover')) return { not: 'noPointerEvents' };
  if (pressing) guardPointer(() => (element.isConnected ? element : (passToCopyAt(point) ?? element)));
  return null;
}

/** @param {Point} point */
export function whatIsAt(point) {
  const hit = elementAt(point);
  const element = lineageOf(hit).find((it) => it.matches(TAKES_CLICKS)) ?? hit;
  return element && named(element);
}

export function exists(/** @type {number} */ id) {
  return { identity: describe(currentElement(id)), x: 0, y: 0 };
}

export function nameById(/** @type {number} */ id) {
  return describe(elementOf(id));
}

export function reveal(/** @type {number} */ id) {
  const element = currentElement(id);
  const found = findPoint(element, 'center');
  return { identity: describe(element), ...('not' in found && !found.cover ? found : { x: 0, y: 0 }) };
}

export function viewportSize() {
  return [innerWidth, innerHeight];
}
