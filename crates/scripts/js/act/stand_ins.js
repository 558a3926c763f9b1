// A widget for tags or choices hides the form's own control and shows a nameless field in its place. What is typed there
// reaches the form only with Enter, or with a choice from the list.

import { lineageOf } from '../core/tree.js';
import { isConcealed } from '../core/widgets.js';

const CONTROLS = 'input:not([type=hidden]),select,textarea,[role=combobox],[aria-haspopup]';
/** How many elements lie between such a field and the box that also has the hidden control. */
const DEEPEST_FIELD = 5;

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/**
 * For each such field: its hidden control, and what both held before the typing.
 * @type {WeakMap<Element, {control: Control, sent: string, text: string}>}
 */
const standIns = new WeakMap();

/** @param {Control} control */
const sentBy = (control) => (control instanceof HTMLSelectElement ? [...control.selectedOptions].map((it) => it.value).join() : control.value);

/**
 * @param {HTMLInputElement} field
 * @returns {Control | null}
 */
function hiddenControlOf(field) {
  for (const box of lineageOf(field).slice(1, 1 + DEEPEST_FIELD)) {
    if (box instanceof HTMLFormElement) break;
    const [only, other] = [...box.querySelectorAll(CONTROLS)].filter((it) => !it.contains(field));
    if (!only) continue;
    const takesText = only instanceof HTMLSelectElement || (only instanceof HTMLInputElement && /^(?:text|email|url|search)$/.test(only.type));
    return takesText && !other && isConcealed(only) ? only : null;
  }
  return null;
}

/** @param {Element} field one that is about to be typed into */
export function noteStandIn(field) {
  if (!(field instanceof HTMLInputElement) || field.name || !field.form) return;
  const control = hiddenControlOf(field);
  if (control) standIns.set(field, { control, sent: sentBy(control), text: field.value });
}

/**
 * Whether the field holds new text, while its hidden control is as it was. It says so once for each typing, since a page
 * may fill that control only as the form is sent.
 * @param {HTMLInputElement} field
 */
export function holdsUntakenText(field) {
  const before = standIns.get(field);
  if (!before?.control.isConnected || !field.value.trim() || field.value === before.text) return false;
  return sentBy(before.control) === before.sent && standIns.delete(field);
}
