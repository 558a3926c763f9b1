// Notices when the browser's own validation keeps a form from being sent.

import { isSecret } from '../see/secrets.js';
import { named } from './aim.js';
import { holdsFocus } from './guard.js';

/** Whether the action has clicked or pressed Enter. A page may also check its fields at every key. */
let maySubmit = false;
/** @type {Element | null} */
let firstInvalid = null;

/** @param {Event} event */
function note(event) {
  const target = event.composedPath()[0];
  if (event.type === 'submit') firstInvalid = null;
  else if (event.type !== 'invalid') maySubmit ||= !(event instanceof KeyboardEvent) || event.key === 'Enter';
  else if (maySubmit && target instanceof Element) firstInvalid ??= target;
}

/** @param {boolean} isOn whether an action begins, or else ends. What it found stays until the next begins. */
export function watchValidation(isOn) {
  if (isOn) [maySubmit, firstInvalid] = [false, null];
  for (const type of ['click', 'keydown', 'invalid', 'submit']) (isOn ? addEventListener : removeEventListener)(type, note, true);
}

/** The field at which the browser stopped a form, with its message. */
export function readInvalidField() {
  const field = /** @type {HTMLInputElement | null} */ (firstInvalid);
  // The browser gives that field the focus, unless it is hidden. A script that only checks it does not.
  if (!field?.isConnected || !field.validationMessage || !(holdsFocus(field) || !field.checkVisibility())) return null;
  const hint = field.validity.patternMismatch ? field.title : '';
  // The message may quote the value, or count its letters.
  const message = isSecret(field) && field.value ? hint : `${field.validationMessage} ${hint}`;
  return { ...named(field), message: message.trim().slice(0, 300) };
}
