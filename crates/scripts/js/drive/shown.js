// Whether an element is displayed, as Selenium's clients mean it. That differs from what a snapshot shows: an element
// behind another is displayed, and a transparent one is not.

import { boxesOf } from '../act/aim.js';
import { queryAll } from '../core/query.js';
import { isLike, lineageOf } from '../core/tree.js';
import { follow, tagOf } from '../see/text.js';

/** @param {Element} element */
function childrenOf(element) {
  const children = [];
  for (let child = follow(element, 'firstChild'); child; child = follow(child, 'nextSibling')) children.push(child);
  return children;
}

/** @param {Element} element */
function boundsOf(element) {
  if (element !== document.documentElement) return Element.prototype.getBoundingClientRect.call(element);
  const viewport = document.compatMode === 'CSS1Compat' ? element : (document.body ?? element);
  return new DOMRect(0, 0, viewport.clientWidth, viewport.clientHeight);
}

/** @param {Element} element */
function isLaidOut(element) {
  return lineageOf(element).every((it) => {
    const { display, contentVisibility } = getComputedStyle(it);
    const parent = it.parentElement;
    const isFolded = parent instanceof HTMLDetailsElement && !parent.open && tagOf(it) !== 'summary';
    // What no slot takes has no style at all.
    return display !== '' && display !== 'none' && contentVisibility !== 'hidden' && !isFolded;
  });
}

/**
 * Whether the element, or something that spills out of it, takes room.
 * @param {Element} element
 * @returns {boolean}
 */
function hasSize(element) {
  const [{ width, height }, style] = [boundsOf(element), getComputedStyle(element)];
  if (width > 0 && height > 0) return true;
  if (tagOf(element) === 'path' && width + height > 0) return parseInt(style.strokeWidth, 10) > 0;
  if (style.visibility !== 'visible' || style.overflow === 'hidden' || !isLaidOut(element)) return false;
  const isIndentation = (/** @type {string} */ text) => /[\n\r\t]/.test(text) && text.trim() === '';
  return childrenOf(element).some((it) => (it instanceof Text ? !isIndentation(it.data) : it instanceof Element && hasSize(it)));
}

/**
 * The nearest box around the element that can clip it.
 * @param {Element} element
 * @returns {Element | null}
 */
function clipperOf(element) {
  const [root, { position }] = [document.documentElement, getComputedStyle(element)];
  if (position === 'fixed') return element === root ? null : root;
  for (let around = element.parentElement; around instanceof Element; around = Reflect.get(Node.prototype, 'parentElement', around)) {
    const style = getComputedStyle(around);
    const hasNoBox = style.display.startsWith('inline') || style.display === 'contents';
    if (around === root || !(hasNoBox || (position === 'absolute' && style.position === 'static'))) return around;
  }
  return null;
}

/**
 * What a box does with its overflow on each axis. The viewport takes over the body's rule.
 * @param {Element} box
 */
function overflowOf(box) {
  const root = document.documentElement;
  const body = getComputedStyle(root).overflow === 'visible' ? document.body : null;
  if (box === body) return ['visible', 'visible'];
  const { overflowX, overflowY } = getComputedStyle(box === root ? (body ?? root) : box);
  return [overflowX, overflowY].map((it) => (box === root && it === 'visible' ? 'auto' : it));
}

/**
 * Whether the element lies where no scrolling of the boxes around it brings it into view.
 * @param {Element} element
 * @returns {boolean}
 */
function isCutOff(element) {
  const [own, root] = [boundsOf(element), document.documentElement];
  let isFixed = getComputedStyle(element).position === 'fixed';
  for (let box = clipperOf(element); box; box = clipperOf(box)) {
    const [rules, frame] = [overflowOf(box), boundsOf(box)];
    const [left, top] = box === root ? [scrollX, scrollY] : [box.scrollLeft, box.scrollTop];
    const axes = [
      { rule: rules[0], before: frame.left - own.right, after: own.left - frame.right, scrolled: left, beyond: own.left + left - root.scrollWidth },
      { rule: rules[1], before: frame.top - own.bottom, after: own.top - frame.bottom, scrolled: top, beyond: own.top + top - root.scrollHeight },
    ].filter(({ rule }) => rule !== 'visible');
    if (axes.length > 0 && (frame.width === 0 || frame.height === 0)) return true;
    const outside = axes.filter(({ before, after }) => before > 0 || after >= 0);
    if (outside.some((it) => it.rule === 'hidden' || it.before > it.scrolled || (isFixed && it.beyond >= 0))) return true;
    if (outside.length > 0) return isCutOff(box);
    isFixed ||= getComputedStyle(box).position === 'fixed';
  }
  return false;
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isWhollyCutOff(element) {
  return isCutOff(element) && childrenOf(element).every((it) => !(it instanceof Element) || isWhollyCutOff(it) || !hasSize(it));
}

/**
 * @param {Element} element
 * @param {boolean} [mayBeTransparent]
 * @returns {boolean}
 */
export function isShown(element, mayBeTransparent = false) {
  const tag = tagOf(element);
  if (tag === 'body') return true;
  if (tag === 'option' || tag === 'optgroup') {
    const list = element.closest('select');
    return list !== null && isShown(list, true);
  }
  if (tag === 'map' || tag === 'area') {
    const image = queryAll(`[usemap=${CSS.escape(`#${element.closest('map')?.name}`)}]`)[0];
    const hasArea = tag === 'map' || boxesOf(element).some(({ width, height }) => width > 0 && height > 0);
    return image !== undefined && hasArea && isShown(image, mayBeTransparent);
  }
  if (isLike(element, 'input[type=hidden i],noscript') || getComputedStyle(element).visibility !== 'visible') return false;
  if (!mayBeTransparent && lineageOf(element).some((it) => getComputedStyle(it).opacity === '0')) return false;
  return isLaidOut(element) && hasSize(element) && !isWhollyCutOff(element);
}
