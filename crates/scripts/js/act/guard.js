// Checks each event as it arrives, because the page can change between the last look and the input.

import { early } from '../core/early.js';
import { elementOf } from '../core/ids.js';
import { lineageOf, runsScripts, shadowOf } from '../core/tree.js';
import { coveredBy, elementAt, hitGrade, named } from './aim.js';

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
/** @type {HTMLInputElement | null} */
let emptied = null;
/** Whether a letter's key has come up since `betweenKeys`. */
let isKeyUp = false;
/** @type {((value?: unknown) => void) | null} */
let onKeyUp = null;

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
  isKeyUp = false;
  [typedField, laterBoxes] = [field, isCode ? boxes.slice(1) : []];
  parts = isCode ? [] : boxes;
  setGuard((event) => {
    // A handler of `keydown` that moves the focus would send the key's character after it.
    if (event.type === 'focusout' && midKey && !takingFocus && !boxes.length) queueMicrotask(takeFocus);
    if (event.type === 'keyup') midKey = false;
    if (event.type === 'keyup' && event instanceof KeyboardEvent && event.key.length === 1) {
      if (!guardLog.blocked) typedField = laterBoxes.shift() ?? typedField;
      isKeyUp = true;
      stopAwaitingKey();
    }
    if (!/^(keydown|keypress|beforeinput)$/.test(event.type)) return;
    midKey = event.type !== 'beforeinput';
    if ([field, ...boxes].some(holdsFocus) && !guardLog.blocked) return;
    guardLog.blocked ??= focusTaken();
    swallow(event);
  });
}

/**
 * Was the last key kept from the page, and can another be sent?
 * @param {boolean} more whether one follows; after the last, the page may move the focus as it likes
 */
export function betweenKeys(more) {
  const blocked = guardLog.blocked !== null;
  guardLog.blocked = null;
  isKeyUp = false;
  // A number field may turn into 0 when it is emptied, which the text must replace too.
  if (emptied?.value && /^0+(?:[.,]0*)?$/.test(emptied.value)) emptied.select();
  emptied = null;
  if (more || blocked) return { blocked, obstacle: takeFocus() };
  dropGuard();
  return { blocked, obstacle: null };
}

/**
 * Answers as `betweenKeys` does, for a letter that may still be on its way. Many masks finish their work in a timer, and
 * Chrome would give the next key its turn before that.
 * @param {boolean} more
 */
export async function afterKey(more) {
  if (!isKeyUp) await new Promise((resolve) => (onKeyUp = resolve));
  // The second timer comes after those that the page's own listeners for `keyup` set.
  if (runsScripts()) await new Promise((resolve) => setTimeout(() => setTimeout(resolve)));
  return typedField ? betweenKeys(more) : { blocked: false, obstacle: null };
}

export function stopAwaitingKey() {
  onKeyUp?.();
  onKeyUp = null;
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
  early.guard = null;
  typedField = null;
  stopAwaitingKey();
  // Chrome draws the list of a `select` outside the page.
  return { ...guardLog, seen: guardLog.seen || !runsScripts(), listIsOpen: focusedElement()?.matches('select:open') ?? false };
}
