// Which controls a click or a key would really set off.

import { elementAt, TAKES_CLICKS } from '../act/aim.js';
import { formOf, submitterOf } from '../act/forms.js';
import { distortionOf } from '../act/frame.js';
import { focusedElement, guardPointer } from '../act/guard.js';
import { early } from '../core/early.js';
import { takesText } from '../core/fields.js';
import { elementOf, idOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { DIALOGS } from '../core/tags.js';
import { allWithin, isLike, isRendered, lineageOf } from '../core/tree.js';
import { isListenedTo } from '../see/clickables.js';
import { withLabelIndex } from '../see/names.js';
import { factsOf, shownText, surroundingsOf, TOGGLES } from './facts.js';

/** @import { Point } from '../act/aim.js' */
/** @import { Facts } from './facts.js' */

/** A click on anything inside one of these has the browser act. */
const ACTIVATED = 'a[*|href],area[href],button,input,select,textarea,summary,label';
const MOVING_KEYS = /^(Tab|Escape|Page(Up|Down)|Home|End|Arrow\w+|Shift|Control|Alt|Meta)$/;

/**
 * The nearest thing that takes clicks, and the native control around that.
 * @param {Element} hit
 * @returns {Facts[]}
 */
function struckBy(hit) {
  const lineage = lineageOf(hit);
  const isSmall = (/** @type {Element} */ it) => shownText(it).length <= 120 && !isLike(it, 'html,body,form');
  const declared = (/** @type {Element} */ it) => isLike(it, `${TAKES_CLICKS},${TOGGLES},${ACTIVATED}`) || takesText(it);
  const nearest =
    lineage.find((it) => declared(it) || (isListenedTo(it) && isSmall(it))) ??
    lineage.slice(0, 3).find((it) => shownText(it) && isSmall(it)) ??
    hit;
  const struck = [nearest, lineage.find((it) => isLike(it, ACTIVATED)) ?? nearest];
  const controls = struck.map((it) => (it instanceof HTMLLabelElement ? (it.control ?? it) : it));
  return withLabelIndex(() => [...new Set(controls)].map((it) => factsOf(it)));
}

/**
 * What is at a point, or the frame that is there with the same point in its viewport.
 * @param {Point} point
 */
export function struckAt(point) {
  const hit = elementAt(point) ?? document.documentElement;
  const found = { hit: idOf(hit), facts: struckBy(hit) };
  if (!(hit instanceof HTMLElement) || !isLike(hit, 'iframe,frame,object,embed')) return found;
  const [{ paddingLeft, paddingTop }, bounds] = [getComputedStyle(hit), hit.getBoundingClientRect()];
  const middle = { x: point.x - bounds.x - bounds.width / 2, y: point.y - bounds.y - bounds.height / 2 };
  const { x, y } = distortionOf(hit).inverse().transformPoint(middle);
  const [left, top] = [hit.clientLeft + parseFloat(paddingLeft), hit.clientTop + parseFloat(paddingTop)];
  return { ...found, inner: { x: x + hit.offsetWidth / 2 - left || 0, y: y + hit.offsetHeight / 2 - top || 0 } };
}

/**
 * Keeps the next press from anything but this element.
 * @param {number} id
 */
export function guardPress(id) {
  const element = elementOf(id);
  return guardPointer(() => element);
}

/** Keeps the guarded press from the page's listeners, so that a link can only be followed. */
export function mutePress() {
  const guard = early.guard;
  early.guard = (event) => {
    guard?.(event);
    event.stopImmediatePropagation();
  };
}

/**
 * What a key does where the focus is.
 * @param {string} key
 * @param {boolean} alt
 * @param {boolean} command whether Control or Meta is held
 * @returns {{effect: 'press' | 'guess' | 'choose' | 'edit' | 'unknown', facts: Facts[]}}
 */
export function struckByKey(key, alt, command) {
  const focused = focusedElement() ?? document.documentElement;
  const element = focused === document.body ? (queryAll(DIALOGS).findLast(isRendered) ?? focused) : focused;
  const isField = takesText(element);
  const own = () => withLabelIndex(() => [factsOf(element)]);
  if (key === 'Enter' && (isField || isLike(element, `select,input:not([type=submit],[type=image],[type=button],[type=reset])`))) {
    const form = formOf(element);
    const button = submitterOf(form);
    if (button) return { effect: 'press', facts: struckBy(button) };
    if (form) return { effect: 'press', facts: withLabelIndex(() => [factsOf(element, true)]) };
    if (isLike(element, '[type=search],[role=searchbox]')) return { effect: 'edit', facts: own() };
    // With no form, a page most often does what the button beside the field does.
    const beside = allWithin(surroundingsOf(element), 'button,[role=button],[type=submit],[type=button]').filter(isRendered);
    return { effect: 'guess', facts: [...beside.slice(-3).flatMap(struckBy), ...own()] };
  }
  if (key === 'Enter' || (key === ' ' && !isField)) return { effect: 'press', facts: struckBy(element) };
  const chooses = isLike(element, `select,${TOGGLES}`) && !/^(Tab|Escape)$/.test(key);
  const edits = MOVING_KEYS.test(key) || (command ? /^[acvxyz]$/i.test(key) : isField && !alt);
  return { effect: chooses ? 'choose' : edits ? 'edit' : 'unknown', facts: own() };
}
