// Keeps the click or the Enter that would send a form from the page, when the form would go without what the agent typed.

import { queryAll } from '../core/query.js';
import { isSecret } from '../see/secrets.js';
import { named } from './aim.js';
import { textsBefore } from './field.js';
import { isSubmitter } from './forms.js';
import { holdsFocus, swallow } from './guard.js';
import { changedOnLeaving, isGoneFrom, watchLeaving } from './left_field.js';
import { holdsUntakenText } from './stand_ins.js';

/** @import { Typed } from './left_field.js' */

const SENDING_EVENTS = ['pointerup', 'mouseup', 'click', 'keydown', 'submit'];

/**
 * The typed-into fields of the form whose button is being pressed.
 * @type {(Typed & {hadFocus: boolean})[]}
 */
let fieldsAtPress = [];
/** @type {(Typed & {isUntaken: boolean}) | null} */
let lostAtPress = null;
let isInputWithheld = false;

/** @param {Event} event */
function notePress(event) {
  const form = event.composedPath().filter((it) => it instanceof Element).find(isSubmitter)?.form;
  if (!form || !event.isTrusted) return;
  const fields = queryAll('input').filter((it) => it instanceof HTMLInputElement).filter((it) => it.form === form && it.type !== 'password');
  fieldsAtPress = fields.filter((it) => textsBefore.has(it)).map((field) => ({ field, text: field.value, hadFocus: holdsFocus(field) }));
}

/** Looks once for each press: after the button is let go, a page may empty its form because it has sent it. */
function findLostAtPress() {
  const fields = fieldsAtPress.splice(0);
  // A widget may drop what was not chosen from its list at any press outside it, long after it was left.
  const dropped = fields.find((it) => !it.hadFocus && !it.field.value && isGoneFrom(it.field.form?.innerText, it));
  const lost = dropped ?? fields.find((it) => holdsUntakenText(it.field));
  return lost ? { ...lost, isUntaken: !dropped } : null;
}

/** @param {Event} event */
function withholdSending(event) {
  if (!event.isTrusted || (event instanceof KeyboardEvent && event.key !== 'Enter')) return;
  lostAtPress ??= findLostAtPress();
  if (!lostAtPress && !changedOnLeaving()) return;
  isInputWithheld = true;
  swallow(event);
}

/** @param {boolean} isOn whether an action begins, or else ends */
export function watchSending(isOn) {
  watchLeaving(isOn);
  [fieldsAtPress, lostAtPress, isInputWithheld] = [[], null, false];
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
