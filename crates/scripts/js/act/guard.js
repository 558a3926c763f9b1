// Checks each event as it arrives, because the page can change between the last look and the input.

import { early } from '../core/early.js';
import { elementOf } from '../core/ids.js';
import { lineageOf, shadowOf } from '../core/tree.js';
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
 * Keeps a press that would land on anything but `element` from the page, with all that follows it.
 * @param {Element} element
 */
export function guardPointer(element) {
  let released = false;
  setGuard((event) => {
    if (!(event instanceof MouseEvent)) return;
    const hit = () => elementAt({ x: event.clientX, y: event.clientY });
    if (!guardLog.seen && hitGrade(element, hit()) === 0) guardLog.blocked = coveredBy(hit());
    guardLog.seen = true;
    if (guardLog.blocked) return swallow(event);
    if (event.type === 'pointerup' && !released) {
      released = true;
      const under = hit();
      if (under && hitGrade(element, under) === 0) guardLog.releasedOn = named(under);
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
let takingFocus = false;

/** @returns {NotYet | null} */
export function takeFocus() {
  if (!typedField?.isConnected) return { not: 'removed' };
  takingFocus = true;
  if (!holdsFocus(typedField)) typedField.focus({ preventScroll: true });
  takingFocus = false;
  return holdsFocus(typedField) ? null : focusTaken();
}

/**
 * Keeps text from every element but `field`.
 * @param {HTMLElement} field
 */
export function guardTyping(field) {
  let midKey = false;
  typedField = field;
  setGuard((event) => {
    // A handler of `keydown` that moves the focus would send the key's character after it.
    if (event.type === 'focusout' && midKey && !takingFocus) queueMicrotask(takeFocus);
    if (event.type === 'keyup') midKey = false;
    if (!/^(keydown|keypress|beforeinput)$/.test(event.type)) return;
    midKey = event.type !== 'beforeinput';
    if (holdsFocus(field) && !guardLog.blocked) return;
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
  if (more || blocked) return { blocked, obstacle: takeFocus() };
  dropGuard();
  return { blocked, obstacle: null };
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
  // Chrome draws the list of a `select` outside the page.
  return { ...guardLog, listIsOpen: focusedElement()?.matches('select:open') ?? false };
}
