// Finds what has the focus, and gives it to an element that is about to get keys.

import { isRendered } from '../core/tree.js';
import { describe } from '../see/names.js';
import { isControlRole, isDisabled, roleOf } from '../see/roles.js';
import { currentElement } from '../see/rows.js';
import { named } from './aim.js';
import { fieldFor } from './field.js';
import { focusedElement, holdsFocus } from './guard.js';

/**
 * Whether an element is no field, but may take text as keys once it has the focus, as a grid's cell or a canvas does.
 * @param {number} id
 */
export function takesKeys(id) {
  const element = currentElement(id);
  if (fieldFor(element) || isControlRole(roleOf(element)) || element.matches('iframe,frame')) return null;
  const may = element.matches('canvas,[role=gridcell],[role=application],[role=grid],[role=treegrid]') || (holdsFocus(element) && element.matches('[tabindex]'));
  return may ? { ...named(element), hasFocus: holdsFocus(element) } : null;
}

/**
 * Such as the handle of a slider's track.
 * @param {Element} element
 */
function onlyTabStopIn(element) {
  const [only, other] = [...element.querySelectorAll('[tabindex="0"]')].filter(isRendered);
  return only instanceof HTMLElement && !other ? only : null;
}

/**
 * Gives the focus to an element that is about to get a key.
 * @param {number} id
 */
export function aimKey(id) {
  const element = currentElement(id);
  const identity = describe(element);
  if (isDisabled(element)) return { identity, not: 'disabled' };
  if (!isRendered(element)) return { identity, not: 'hidden' };
  if (element === document.body) /** @type {HTMLElement | null} */ (focusedElement())?.blur();
  if (!holdsFocus(element)) /** @type {HTMLElement} */ (element).focus();
  if (!holdsFocus(element)) (fieldFor(element) ?? onlyTabStopIn(element))?.focus();
  if (!holdsFocus(element)) return { identity, not: 'takesNoFocus' };
  return { identity, x: 0, y: 0 };
}

/** The focused element, and whether the focus is really in a frame that it shows. */
export function focused() {
  const element = focusedElement();
  if (!element || (element === document.body && !document.body.isContentEditable)) return null;
  return { ...named(element), frame: element.matches('iframe,frame') };
}
