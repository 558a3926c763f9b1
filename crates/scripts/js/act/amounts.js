// Many fields rewrite their text only when they are left, which the click or the Enter that sends their form does.
// If that turns an amount that the agent typed into another, or drops the text, the rest of the input is kept from the page.

import { queryAll } from '../core/query.js';
import { lineageOf } from '../core/tree.js';
import { fieldText } from '../see/controls.js';
import { isSecret } from '../see/secrets.js';
import { WORDY } from '../see/text.js';
import { named } from './aim.js';
import { textsBefore } from './field.js';
import { isSubmitter } from './forms.js';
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

/**
 * The typed-into fields of the form whose button is being pressed, with their texts. A widget may drop what was not chosen
 * from its list at any press outside it, long after it was left.
 * @type {{field: HTMLInputElement, text: string}[]}
 */
let fieldsAtPress = [];
/** @type {{field: HTMLInputElement, text: string} | null} */
let droppedAtPress = null;

/** @param {Event} event */
function notePress(event) {
  const form = event.composedPath().filter((it) => it instanceof Element).find(isSubmitter)?.form;
  if (!form || !event.isTrusted) return;
  const fields = queryAll('input').filter((it) => it instanceof HTMLInputElement).filter((it) => it.form === form && it.type !== 'password');
  fieldsAtPress = fields.filter((it) => textsBefore.has(it) && !holdsFocus(it)).map((field) => ({ field, text: field.value }));
}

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
  return Boolean(field.name) && isGoneFrom(field.form?.textContent, { field, text });
}

/**
 * @param {string | null | undefined} formText
 * @param {{field: HTMLInputElement, text: string}} typed
 */
function isGoneFrom(formText, { field, text }) {
  const word = /[\p{L}\p{N}]+/u.exec(text)?.[0].toLowerCase();
  if (!word || typeof formText !== 'string' || WORDY.test(field.value) || holdsFocus(field)) return false;
  return ![formText, ...queryAll('input,textarea').map(fieldText)].some((it) => it.toLowerCase().includes(word));
}

/** @param {Event} event */
function withholdSending(event) {
  if (!event.isTrusted || (event instanceof KeyboardEvent && event.key !== 'Enter')) return;
  // After the button is let go, a page may empty its form because it has sent it.
  droppedAtPress ??= fieldsAtPress.splice(0).find((it) => !it.field.value && isGoneFrom(it.field.form?.innerText, it)) ?? null;
  if (!droppedAtPress && !leftAmountChanged()) return;
  isInputWithheld = true;
  swallow(event);
}

/** @param {boolean} isOn whether an action begins, or else ends */
export function watchAmounts(isOn) {
  const focused = isOn ? focusedElement() : null;
  [startingField, leftField, isInputWithheld] = [isTypedInput(focused) ? focused : null, null, false];
  [fieldsAtPress, droppedAtPress] = [[], null];
  const set = isOn ? addEventListener : removeEventListener;
  set('pointerdown', notePress, true);
  for (const type of LEAVING_EVENTS) set(type, noteLeaving, true);
  for (const type of SENDING_EVENTS) set(type, withholdSending, true);
}

/** The field whose amount changed as the present action left it, if there is one. */
export function readChangedAmount() {
  const changed = leftAmountChanged() ? leftField : droppedAtPress;
  if (!changed) return null;
  const { field, text } = changed;
  return { ...named(field), typed: isSecret(field) ? '[redacted]' : text.slice(0, 100), value: field.value.slice(0, 100), isInputWithheld };
}
