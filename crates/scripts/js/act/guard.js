// Checks each event as it arrives, because the page can change between the last look and the input.

import { early } from '../core/early.js';
import { isPlain } from '../core/fields.js';
import { elementOf } from '../core/ids.js';
import { FRAME_TAGS } from '../core/tags.js';
import { lineageOf, runsScripts, shadowOf } from '../core/tree.js';
import { coveredBy, elementAt, hitGrade, named } from './aim.js';
import { Burst } from './burst.js';

/** @import { Named, NotYet } from './aim.js' */

/**
 * What the guard of the present action has seen.
 * @type {{seen: boolean, blocked: NotYet | null, releasedOn: Named | null}}
 */
let guardLog = { seen: false, blocked: null, releasedOn: null };

/** @param {(event: Event) => void} guard */
function setGuard(guard) {
  guardLog = { seen: false, blocked: null, releasedOn: null };
  early.listen();
  early.guard = guard;
}

/** @param {Event} event */
export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Keeps a press that would land on anything but its element from the page, with all that follows it.
 * @param {() => Element} aimedAt
 */
export function guardPointer(aimedAt) {
  let released = false;
  setGuard((event) => {
    if (!(event instanceof MouseEvent)) return;
    const [element, hit] = [aimedAt(), () => elementAt({ x: event.clientX, y: event.clientY })];
    if (!guardLog.seen && hitGrade(element, hit()) === 0) guardLog.blocked = coveredBy(hit());
    guardLog.seen = true;
    if (guardLog.blocked) return swallow(event);
    if (event.type === 'pointerup' && !released) {
      released = true;
      const under = hit();
      // A list's or a menu's item, and what opens one, often act on the press.
      const actsEarly = element.matches('[role^=menuitem],[role=option],[role=combobox],[aria-haspopup],[aria-expanded]');
      if (under && !actsEarly && hitGrade(element, under) === 0) guardLog.releasedOn = named(under);
    }
  });
}

/** @returns {Element | null} */
export function focusedElement() {
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowOf(focused)?.activeElement); ) focused = inner;
  return focused;
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
export function holdsFocus(element) {
  const focused = focusedElement();
  // A document keeps its active element while another frame has the keyboard.
  return lineageOf(focused).includes(element) && (window === top || document.hasFocus());
}

/** @returns {NotYet} */
function focusTaken() {
  const thief = focusedElement();
  if (!thief || thief === document.body) return { not: 'keepsNoFocus' };
  return { not: 'losesFocus', cover: named(thief) };
}

/**
 * The field that is being typed into.
 * @type {HTMLElement | null}
 */
let typedField = null;
/**
 * The boxes that follow it, if the text is a code with one letter for each.
 * @type {HTMLElement[]}
 */
let laterBoxes = [];
/**
 * The parts of a date or a number, between which the page may move the focus.
 * @type {HTMLElement[]}
 */
let parts = [];
let takingFocus = false;
let keysLeft = 0;
/** @type {HTMLInputElement | null} */
let emptied = null;
/**
 * Only a native field that is in one piece has one.
 * @type {Burst | null}
 */
let burst = null;

/** @param {Element | null} field */
function beginBurst(field) {
  burst?.end();
  burst = field && isPlain(field) ? new Burst(field) : null;
}

/** @param {HTMLInputElement | null} field one that the next key is to empty */
export function expectEmptying(field) {
  emptied = field;
}

/** @returns {NotYet | null} */
export function takeFocus() {
  typedField = parts.find(holdsFocus) ?? typedField;
  if (!typedField?.isConnected) return { not: 'removed' };
  takingFocus = true;
  if (!holdsFocus(typedField)) typedField.focus({ preventScroll: true });
  takingFocus = false;
  return holdsFocus(typedField) ? null : focusTaken();
}

/**
 * Keeps text from every element but `field`, and the other parts of it.
 * @param {HTMLElement} field
 * @param {HTMLElement[]} boxes the row of boxes that starts with it, or none
 * @param {boolean} isCode each box takes one letter; otherwise the page alone says when to go on to the next
 */
export function guardTyping(field, boxes, isCode) {
  let midKey = false;
  keysLeft = 0;
  [typedField, laterBoxes] = [field, isCode ? boxes.slice(1) : []];
  parts = isCode ? [] : boxes;
  beginBurst(boxes.length ? null : field);
  setGuard((event) => {
    if (event instanceof KeyboardEvent && burst?.admits(event) === false) return swallow(event);
    // A handler of `keydown` that moves the focus would send the key's character after it.
    if (event.type === 'focusout' && midKey && !takingFocus && !boxes.length) queueMicrotask(takeFocus);
    // The rest of a burst would follow the focus into a frame that the page has just made, where no guard is.
    if (event.type === 'focusout' && burst && keysLeft > 1) queueMicrotask(() => FRAME_TAGS.has(focusedElement()?.localName ?? '') && takeFocus());
    if (event.type === 'keyup') midKey = false;
    if (event.type === 'keyup' && event instanceof KeyboardEvent && event.key.length === 1 && !guardLog.blocked) {
      typedField = laterBoxes.shift() ?? typedField;
    }
    if (!/^(keydown|keypress|beforeinput)$/.test(event.type)) return;
    midKey = event.type !== 'beforeinput';
    if ([field, ...boxes].some(holdsFocus) && !guardLog.blocked) return;
    burst?.takeBack();
    guardLog.blocked ??= focusTaken();
    swallow(event);
  });
}

/**
 * How many keys did the page get, was the last one kept from it, and can more be sent?
 * @param {number} left how many follow; after the last, the page may move the focus as it likes
 */
export function betweenKeys(left) {
  keysLeft = left;
  const blocked = guardLog.blocked !== null;
  guardLog.blocked = null;
  const since = { blocked, taken: burst?.taken ?? 0, isCalm: burst !== null && burst.isCalm && holdsFocus(burst.field) };
  beginBurst(burst?.field ?? null);
  // A number field may turn into 0 when it is emptied, which the text must replace too.
  if (emptied?.value && /^0+(?:[.,]0*)?$/.test(emptied.value)) emptied.select();
  emptied = null;
  if (left > 0 || blocked) return { ...since, obstacle: takeFocus() };
  dropGuard();
  return { ...since, obstacle: null };
}

/**
 * Keeps a key from any element but the one it is meant for.
 * @param {number} id
 */
export function guardKey(id) {
  const element = elementOf(id);
  setGuard((event) => {
    if (!event.type.startsWith('key')) return;
    if (!guardLog.seen && !holdsFocus(element)) guardLog.blocked = focusTaken();
    guardLog.seen = true;
    if (guardLog.blocked) swallow(event);
  });
}

export function readGuardLog() {
  return guardLog;
}

export function dropGuard() {
  // The rest of a burst that a dialog or a cancelled call has cut short may still be on its way.
  const now = performance.now();
  early.guard = burst?.taken ? (event) => event.type === 'keydown' && event.timeStamp < now && swallow(event) : null;
  beginBurst(null);
  typedField = null;
  // Chrome draws the list of a `select` outside the page.
  return { ...guardLog, seen: guardLog.seen || !runsScripts(), listIsOpen: focusedElement()?.matches('select:open') ?? false };
}
