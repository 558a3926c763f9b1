// A widget for tags or choices hides the form's own control and shows a nameless field in its place. What is typed there
// reaches the form only with Enter, or with a choice from the list.

import { queryAll } from '../core/query.js';
import { lineageOf } from '../core/tree.js';
import { isConcealed } from '../core/widgets.js';
import { isGoneFrom } from './left_field.js';

const CONTROLS = 'input,select,textarea,[role=combobox],[aria-haspopup]';
/** Without this sign, a hidden neighbour is as likely a trap for robots, or a copy that is made as the form is sent. */
export const HAS_LIST = '[aria-autocomplete]:not([aria-autocomplete=none]),[role=combobox],[role=combobox] *';
/** How many elements lie between such a field and the box that also has the hidden control. */
const DEEPEST_FIELD = 7;

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/**
 * @typedef {object} StandIn
 * @property {Control} control
 * @property {string} sent what the control held before the typing
 * @property {string} shown what the field held then
 * @property {string} typed
 * @property {boolean} wasTold the agent has heard that the text was not taken, and has pressed no key in the field since
 */

/** @type {Map<HTMLInputElement | HTMLTextAreaElement, StandIn>} */
const standIns = new Map();

/** @param {Control} control */
const sentBy = (control) => (control instanceof HTMLSelectElement ? [...control.selectedOptions].map((it) => it.text).join() : control.value);

/**
 * @param {Element} element
 * @returns {element is Control}
 */
function isHiddenControl(element) {
  // One that is full from the start is more often a token of the form's.
  if (element instanceof HTMLInputElement && element.type === 'hidden') return element.value === '';
  const takesText = element instanceof HTMLSelectElement || (element instanceof HTMLInputElement && /^(?:text|email|url)$/.test(element.type));
  return takesText && isConcealed(element);
}

/** @param {Element} field */
function hiddenControlOf(field) {
  for (const box of lineageOf(field).slice(1, 1 + DEEPEST_FIELD)) {
    if (box instanceof HTMLFormElement) break;
    const [only, other] = [...box.querySelectorAll(CONTROLS)].filter((it) => !it.contains(field));
    if (only) return !other && isHiddenControl(only) ? only : null;
  }
  return null;
}

/**
 * A list that nobody can see, just before the box that has the field, is what that box was made from.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
function replacedListOf(field) {
  const before = field.labels?.length ? [] : lineageOf(field).slice(1, 4).map((box) => box.previousElementSibling);
  return before.filter((it) => it instanceof HTMLSelectElement).find((it) => it.form === field.form && !it.checkVisibility());
}

/**
 * The combobox in whose popup a search field lies. That popup is often put outside the form.
 * @param {Element} field
 */
function openerOf(field) {
  const list = field.getAttribute('aria-controls');
  return list ? queryAll('[role=combobox]').find((it) => it !== field && it.getAttribute('aria-controls') === list) : undefined;
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function controlBehind(field) {
  if (field.form) return (field.matches(HAS_LIST) ? hiddenControlOf(field) : null) ?? replacedListOf(field);
  const opener = openerOf(field);
  return opener && hiddenControlOf(opener);
}

/** @param {Event} event */
function noteKey(event) {
  const field = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  const standIn = standIns.get(field);
  if (!standIn || !event.isTrusted) return;
  standIn.wasTold = false;
  // One text may bring several tags, of which the control has taken all but the last.
  if (event.type === 'input') Object.assign(standIn, { typed: field.value, sent: sentBy(standIn.control) });
}

for (const type of ['keydown', 'input']) addEventListener(type, noteKey, true);

/** @param {Element} field one that is about to be typed into */
export function noteStandIn(field) {
  for (const [it, { control, sent }] of standIns) if (!it.isConnected || !control.isConnected || sentBy(control) !== sent) standIns.delete(it);
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  const control = !standIns.has(field) && !field.name ? controlBehind(field) : null;
  if (control) standIns.set(field, { control, sent: sentBy(control), shown: field.value, typed: '', wasTold: false });
}

/**
 * Whether Enter in a field may choose from a list.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
export const offersChoices = (field) => field.matches(HAS_LIST) || standIns.has(field);

/**
 * Finds a text that was typed into such a field of `form`, while its hidden control is as it was. Each is found once,
 * so that the agent can send the form all the same.
 * @param {HTMLFormElement} form
 */
export function findUntakenText(form) {
  for (const [field, standIn] of standIns) {
    const { control, sent, shown, typed: text, wasTold } = standIn;
    if (wasTold || control.form !== form || !control.isConnected || sentBy(control) !== sent) continue;
    if (sent.toLowerCase().includes(text.trim().toLowerCase())) continue;
    // A form's text has all the options of a select that is only shrunk out of sight.
    const isGone = () => control instanceof HTMLSelectElement || isGoneFrom(form.innerText, { field, text });
    if ((!field.value || field.value === shown) && !isGone()) continue;
    standIn.wasTold = true;
    return { field, text };
  }
  return null;
}
