// Readies an element for WebDriver's click, keys and clearing, by the specification's rules.

import { boxesOf, coveredBy, elementAt, hitGrade, named } from '../act/aim.js';
import { takeClip } from '../act/clipboard.js';
import { dropGuard, focusedElement } from '../act/guard.js';
import { isPlain, takesText } from '../core/fields.js';
import { elementOf, idOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { isLike, isRendered, lineageOf, runsScripts } from '../core/tree.js';
import { isSecret } from '../see/secrets.js';
import { isShown } from './shown.js';

/** @import { NotYet, Point } from '../act/aim.js' */

/**
 * The middle of what the viewport shows of each of the element's boxes.
 * @param {Element} element
 * @returns {Point[]}
 */
function middlesOf(element) {
  const { clientWidth = innerWidth, clientHeight = innerHeight } = document.scrollingElement ?? {};
  return boxesOf(element).slice(0, 8).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [right, bottom] = [Math.min(box.right, clientWidth), Math.min(box.bottom, clientHeight)];
    const middle = (/** @type {number} */ from, /** @type {number} */ to) => (to - from < 2 ? (from + to) / 2 : Math.floor((from + to) / 2));
    return left < right && top < bottom ? [{ x: middle(left, right), y: middle(top, bottom) }] : [];
  });
}

/**
 * Scrolls only if the element's middle is out of view, or if `must`. Chrome is off by a frame's border when it scrolls
 * the page around that, so then the element goes to the middle.
 * @param {Element} element
 * @param {boolean} must
 */
function bringIntoView(element, must) {
  const image = element instanceof HTMLAreaElement && queryAll(`img[usemap=${CSS.escape(`#${element.closest('map')?.name}`)}]`)[0];
  const [middle, root] = [middlesOf(element)[0], /** @type {Document | ShadowRoot} */ (element.getRootNode())];
  const isInView = middle && root.elementsFromPoint(middle.x, middle.y).some((it) => it === image || lineageOf(it).includes(element));
  if (isInView && !must) return;
  const boxed = image || lineageOf(element).find((it) => Element.prototype.getClientRects.call(it).length > 0);
  if (boxed) Element.prototype.scrollIntoView.call(boxed, { block: must ? 'center' : 'end', inline: must ? 'center' : 'nearest', behavior: 'instant' });
}

/**
 * Finds the point that stands for an element, whatever covers it.
 * @param {number} id
 * @param {boolean} mustScroll for a frame that is itself out of view
 * @returns {Point | NotYet}
 */
export function middleOf(id, mustScroll) {
  const element = elementOf(id);
  if (boxesOf(element).length === 0) return { not: 'hidden' };
  bringIntoView(element, mustScroll);
  return middlesOf(element)[0] ?? { not: 'outsideViewport' };
}

/**
 * @param {number} id
 * @param {boolean} mustScroll
 */
export function aimClick(id, mustScroll) {
  const element = elementOf(id);
  if (element instanceof HTMLInputElement && element.type === 'file') return 'file';
  const list = element instanceof HTMLOptionElement && element.closest('select');
  if (list && isShown(list, true)) return { list: idOf(list), label: element.label.toWellFormed() };
  const middle = middleOf(id, mustScroll);
  if ('not' in middle) return middle;
  const isHit = (/** @type {Element | null} */ hit) => lineageOf(hit).includes(element) || hitGrade(element, hit) > 0;
  const point = middlesOf(element).find((it) => isHit(elementAt(it)));
  return point ?? (isShown(element, true) ? coveredBy(elementAt(middle)) : { not: 'hidden' });
}

/**
 * Chooses an option of a native list, which has no place on the page while it is closed.
 * @param {number} id
 */
export function clickOption(id) {
  const option = /** @type {HTMLOptionElement} */ (elementOf(id));
  const list = /** @type {HTMLSelectElement} */ (option.closest('select'));
  const mouse = (/** @type {string} */ type) => option.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, composed: true, view: window }));
  bringIntoView(list, false);
  if (list.matches(':disabled')) return;
  ['mouseover', 'mousemove', 'mousedown'].forEach(mouse);
  list.focus({ preventScroll: true });
  if (!option.matches(':disabled') && (list.multiple || !option.selected)) {
    option.selected = !option.selected;
    for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
  }
  ['mouseup', 'click'].forEach(mouse);
}

export function isHovered() {
  return document.documentElement.matches(':root:hover');
}

/**
 * Says what kind of thing the keys are for, and gives it the focus.
 * @param {number} id
 * @param {boolean} mayFocus
 * @param {boolean} hasStrictFiles
 */
export function aimKeys(id, mayFocus, hasStrictFiles) {
  const element = /** @type {HTMLElement} */ (elementOf(id));
  const isFile = element instanceof HTMLInputElement && element.type === 'file';
  const isPage = element === document.body || element === document.documentElement;
  if (!isPage && !(isFile && !hasStrictFiles) && !isRendered(element)) return { not: 'hidden' };
  if (isLike(element, ':disabled')) return { not: 'disabled' };
  if (isFile) return { kind: element.multiple && element.files?.length ? 'moreFiles' : 'files' };
  const kind = element instanceof HTMLInputElement && element.type === 'color' ? 'colour' : 'keys';
  if (!mayFocus) return { kind };
  // A part of an editor takes keys through the editor.
  const taker = element.isContentEditable ? (lineageOf(element).findLast((it, at, all) => all.slice(0, at + 1).every(takesText) && takesText(it)) ?? element) : element;
  const holdsFocus = () => lineageOf(focusedElement()).includes(taker);
  const hadFocus = isPage && !element.isContentEditable ? focusedElement() === document.body : holdsFocus();
  if (!isPage) bringIntoView(element, false);
  if (!document.hasFocus()) window.focus();
  if (!hadFocus) {
    if (isPage) /** @type {HTMLElement | null} */ (focusedElement())?.blur();
    /** @type {HTMLElement} */ (taker).focus?.({ preventScroll: true });
    if (!isPage && !holdsFocus()) return { not: 'takesNoFocus' };
  }
  if (isPlain(element)) {
    if (!hadFocus && element.selectionStart !== null) element.setSelectionRange(element.value.length, element.value.length);
    else if (!hadFocus && takesText(element)) getSelection()?.modify('move', 'forward', 'lineboundary');
  } else if (element.isContentEditable && !(hadFocus && element.contains(getSelection()?.anchorNode ?? null))) {
    getSelection()?.selectAllChildren(element);
    getSelection()?.collapseToEnd();
  }
  return { kind };
}

/**
 * Gives a colour field its value, since it takes no keys.
 * @param {number} id
 * @param {string} value
 */
export function setColour(id, value) {
  const field = /** @type {HTMLInputElement} */ (elementOf(id));
  field.value = value;
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }));
}

/**
 * @param {number} id
 * @returns {NotYet | null}
 */
export function aimClearing(id) {
  const element = elementOf(id);
  if (!takesText(element) && !isLike(element, 'input[type=file i]')) return { not: 'takesNoText' };
  if (isLike(element, ':disabled')) return { not: 'disabled' };
  if (isPlain(element) && element.readOnly) return { not: 'readOnly' };
  return isRendered(element) ? null : { not: 'hidden' };
}

/** @param {number} id */
export function clearField(id) {
  const field = /** @type {HTMLElement} */ (elementOf(id));
  bringIntoView(field, false);
  if (isPlain(field) ? field.value === '' && !field.validity.badInput : !field.hasChildNodes()) return;
  field.focus({ preventScroll: true });
  if (isPlain(field)) {
    field.value = '';
    field.dispatchEvent(new Event('change', { bubbles: true }));
  } else {
    field.replaceChildren();
  }
  field.blur();
}

/** @returns {{id: number, isFrame: boolean, secret: string | null} | null} `secret` is the name of a secret field */
export function keyTaker() {
  const focused = focusedElement();
  return focused && { id: idOf(focused), isFrame: isLike(focused, 'iframe,frame'), secret: isSecret(focused) ? named(focused).identity.name : null };
}

/** Lets the page run what the input has queued, and gives what was copied. */
export async function finishInput() {
  dropGuard();
  if (runsScripts()) await new Promise((resolve) => setTimeout(resolve));
  return takeClip();
}
