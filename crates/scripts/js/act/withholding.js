// Keeps the click or the Enter that would send a form from the page, when the form would go without what the agent typed.

import { queryAll } from '../core/query.js';
import { isSecret } from '../see/secrets.js';
import { named } from './aim.js';
import { textsBefore } from './field.js';
import { isSubmitter } from './forms.js';
import { holdsFocus, swallow } from './guard.js';
import { changedOnLeaving, isGoneFrom, watchLeaving } from './left_field.js';
import { findUntakenText } from './stand_ins.js';

/** @import { Typed } from './left_field.js' */

const SENDING_EVENTS = ['pointerup', 'mouseup', 'click', 'keydown', 'submit'];

/**
 * The form whose button is being pressed, and its typed-into fields that had been left.
 * @type {{form: HTMLFormElement, fields: Typed[]} | null}
 */
let press = null;
/** @type {(Typed & {isUntaken: boolean}) | null} */
let lostAtPress = null;
let hasLooked = false;
let isInputWithheld = false;

/** @param {Event} event */
function notePress(event) {
  const form = event.composedPath().filter((it) => it instanceof Element).find(isSubmitter)?.form;
  if (!form || !event.isTrusted) return;
  hasLooked = false;
  const fields = queryAll('input').filter((it) => it instanceof HTMLInputElement).filter((it) => it.form === form && it.type !== 'password');
  press = { form, fields: fields.filter((it) => textsBefore.has(it) && !holdsFocus(it)).map((field) => ({ field, text: field.value })) };
}

/**
 * Looks once for each press: after the button is let go, a page may empty its form because it has sent it.
 * @param {Event} event
 */
function findLostAtPress(event) {
  const form = press?.form ?? (event.type === 'submit' ? event.target : null);
  if (hasLooked || !(form instanceof HTMLFormElement)) return null;
  hasLooked = true;
  // A widget may drop what was not chosen from its list at any press outside it, long after it was left.
  const dropped = press?.fields.find((it) => !it.field.value && isGoneFrom(form.innerText, it));
  const lost = findUntakenText(form) ?? dropped;
  return lost ? { ...lost, isUntaken: lost !== dropped } : null;
}

/** @param {Event} event */
function withholdSending(event) {
  if (!event.isTrusted || (event instanceof KeyboardEvent && event.key !== 'Enter')) return;
  lostAtPress ??= findLostAtPress(event);
  if (!lostAtPress && !changedOnLeaving()) return;
  isInputWithheld = true;
  swallow(event);
}

/** @param {boolean} isOn whether an action begins, or else ends */
export function watchSending(isOn) {
  watchLeaving(isOn);
  [press, lostAtPress, hasLooked, isInputWithheld] = [null, null, false, false];
  const set = isOn ? addEventListener : removeEventListener;
  set('pointerdown', notePress, true);
  for (const type of SENDING_EVENTS) set(type, withholdSending, true);
}

/** The field whose typed text the present action has found to be lost, if there is one. */
export function readLostText() {
  const lost = changedOnLeaving() ?? lostAtPress;
  if (!lost) return null;
  const { field, text } = lost;
  const [typed, value] = [text, field.value].map((it) => (it && isSecret(field) ? '[redacted]' : it.slice(0, 100)));
  return { ...named(field), typed, value, isUntaken: lost === lostAtPress && lostAtPress.isUntaken, isInputWithheld };
}
