// Many fields rewrite their text only when they are left: an amount or a date turns into another, or the text is dropped.

import { takesText } from '../core/fields.js';
import { queryAll } from '../core/query.js';
import { lineageOf } from '../core/tree.js';
import { fieldText } from '../see/controls.js';
import { isSecret } from '../see/secrets.js';
import { WORDY } from '../see/text.js';
import { isDate, isOtherDate } from './dates.js';
import { textsBefore } from './field.js';
import { isSubmitter } from './forms.js';
import { focusedElement, holdsFocus } from './guard.js';
import { amountsOf } from './read_back.js';

/** @typedef {{field: HTMLInputElement | HTMLTextAreaElement, text: string}} Typed a field, with the text that it had */

/**
 * The typed-into field that the present action has left.
 * @type {Typed | null}
 */
let leftField = null;

/**
 * The field that had the focus when the present action began, if the agent had typed into it.
 * @type {HTMLInputElement | null}
 */
let startingField = null;

/**
 * The latest Enter in a typed-into field, with the text that it found there.
 * @type {(Typed & {key: Event}) | null}
 */
let entered = null;

/**
 * A widget may take its text in at the press or the key that is about to leave it, while it still has the focus. A press
 * on anything but a form's button or a field may be meant to change it, as one in its calendar is.
 * @param {Event} event
 */
function noteDeparture(event) {
  const field = focusedElement();
  if (!event.isTrusted || !isTypedInput(field)) return;
  if (event instanceof KeyboardEvent) {
    entered = event.key === 'Enter' ? { field, text: field.value, key: event } : null;
    return;
  }
  const pressed = event.composedPath().filter((it) => it instanceof Element);
  const leaves = !pressed.includes(field) && pressed.some((it) => isSubmitter(it) || takesText(it));
  if (leaves && field === startingField) leftField ??= { field, text: field.value };
}

/** @param {Event} event */
function noteLeaving(event) {
  if (event.type === 'blur' && entered?.key.eventPhase && event.composedPath()[0] === entered.field) leftField ??= entered;
  const focused = focusedElement();
  // Enter makes a field take its text in while it keeps the focus.
  const field = event.type === 'change' && isTypedInput(focused) ? focused : startingField;
  const target = event.composedPath()[0];
  const isOwn = field !== null && target instanceof Element && lineageOf(field).includes(target);
  if (event.isTrusted && isOwn && leftField?.field !== field && !changedOnLeaving()) leftField = { field, text: field.value };
}

/**
 * @param {Element | null} element
 * @returns {element is HTMLInputElement}
 */
function isTypedInput(element) {
  return element instanceof HTMLInputElement && textsBefore.has(element) && !isSecret(element);
}

/** The field that the present action has left, if it then changed its amount or its date, or lost its text. */
export function changedOnLeaving() {
  if (!leftField?.field.isConnected) return null;
  const [before, now] = [amountsOf(leftField.text), amountsOf(leftField.field.value)];
  const isOtherAmount = before.length > 0 && now.length > 0 && !now.some((amount) => before.includes(amount));
  return isOtherAmount || isOtherDate(leftField.text, leftField.field.value) || lostItsText(leftField) ? leftField : null;
}

/**
 * Whether a field that its form sends was emptied on being left. One that makes a tag or an item of its text has lost nothing.
 * @param {Typed} left
 */
function lostItsText({ field, text }) {
  return Boolean(field.name) && isGoneFrom(field.form?.textContent, { field, text });
}

/**
 * @param {string | null | undefined} formText
 * @param {Typed} typed
 */
export function isGoneFrom(formText, { field, text }) {
  // A calendar shows a year and all the days, whatever was typed.
  const word = (isDate(text) ? text.trim() : /[\p{L}\p{N}]+/u.exec(text)?.[0])?.toLowerCase();
  if (!word || typeof formText !== 'string' || WORDY.test(field.value) || holdsFocus(field)) return false;
  return ![formText, ...queryAll('input,textarea').map(fieldText)].some((it) => it.toLowerCase().includes(word));
}

/** @param {boolean} isOn whether an action begins, or else ends */
export function watchLeaving(isOn) {
  const focused = isOn ? focusedElement() : null;
  [startingField, leftField, entered] = [isTypedInput(focused) ? focused : null, null, null];
  const set = isOn ? addEventListener : removeEventListener;
  for (const type of ['pointerdown', 'keydown']) set(type, noteDeparture, true);
  for (const type of ['change', 'blur']) set(type, noteLeaving, true);
}
