// Many fields rewrite their text only when they are left, which the click or the Enter that sends their form does.
// If that turns an amount that the agent typed into another, or drops the text, the rest of the input is kept from the page.

import { queryAll } from '../core/query.js';
import { lineageOf } from '../core/tree.js';
import { fieldText } from '../see/controls.js';
import { isSecret } from '../see/secrets.js';
import { WORDY } from '../see/text.js';
import { named } from './aim.js';
import { textsBefore } from './field.js';
import { focusedElement, holdsFocus, swallow } from './guard.js';
import { amountsOf } from './read_back.js';

const LEAVING_EVENTS = ['change', 'blur'];
const SENDING_EVENTS = ['pointerup', 'mouseup', 'click', 'keydown', 'submit'];

/**
 * The typed-into field that the present action has left, with the text that it had then.
 * @type {{field: HTMLInputElement, text: string} | null}
 */
let leftField = null;
let isInputWithheld = false;

/**
 * The field that had the focus when the present action began, if the agent had typed into it.
 * @type {HTMLInputElement | null}
 */
let startingField = null;

/** @param {Event} event */
function noteLeaving(event) {
  const focused = focusedElement();
  // Enter makes a field take its text in while it keeps the focus.
  const field = event.type === 'change' && isTypedInput(focused) ? focused : startingField;
  const target = event.composedPath()[0];
  const isOwn = field !== null && target instanceof Element && lineageOf(field).includes(target);
  if (event.isTrusted && isOwn && leftField?.field !== field && !leftAmountChanged()) leftField = { field, text: field.value };
}

/**
 * @param {Element | null} element
 * @returns {element is HTMLInputElement}
 */
function isTypedInput(element) {
  return element instanceof HTMLInputElement && textsBefore.has(element) && !isSecret(element);
}

function leftAmountChanged() {
  if (!leftField?.field.isConnected) return false;
  const [before, now] = [amountsOf(leftField.text), amountsOf(leftField.field.value)];
  return (before.length > 0 && now.length > 0 && !now.some((amount) => before.includes(amount))) || lostItsText(leftField);
}

/**
 * Whether a field that its form sends was emptied on being left. One that makes a tag or an item of its text has lost nothing.
 * @param {{field: HTMLInputElement, text: string}} left
 */
function lostItsText({ field, text }) {
  const word = /[\p{L}\p{N}]+/u.exec(text)?.[0].toLowerCase();
  if (!word || !field.form || !field.name || WORDY.test(field.value) || holdsFocus(field)) return false;
  const places = [field.form.textContent ?? '', ...queryAll('input,textarea').map(fieldText)];
  return !places.some((it) => it.toLowerCase().includes(word));
}

/** @param {Event} event */
function withholdSending(event) {
  if (!event.isTrusted || (event instanceof KeyboardEvent && event.key !== 'Enter') || !leftAmountChanged()) return;
  isInputWithheld = true;
  swallow(event);
}

/** @param {boolean} isOn whether an action begins, or else ends */
export function watchAmounts(isOn) {
  const focused = isOn ? focusedElement() : null;
  [startingField, leftField, isInputWithheld] = [isTypedInput(focused) ? focused : null, null, false];
  const set = isOn ? addEventListener : removeEventListener;
  for (const type of LEAVING_EVENTS) set(type, noteLeaving, true);
  for (const type of SENDING_EVENTS) set(type, withholdSending, true);
}

/** The field whose amount changed as the present action left it, if there is one. */
export function readChangedAmount() {
  if (!leftField || !leftAmountChanged()) return null;
  const { field, text } = leftField;
  return { ...named(field), typed: text.slice(0, 100), value: field.value.slice(0, 100), isInputWithheld };
}
