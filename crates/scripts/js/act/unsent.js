// Knows whether the document holds typing that a reload would lose.

import { takesText } from '../core/fields.js';
import { isConcealed } from '../core/widgets.js';

const MOST_EDITED = 1000;

/** A script that sends a form begins its request within this time of the submit. */
const SENT_WITHIN_MS = 2000;

/**
 * The fields that were edited, each with the last submit of its form since then, and the address at that time.
 * @type {Map<Element, {event: Event, address: string} | null>}
 */
const editedFields = new Map();

/** @param {EventTarget | undefined} field */
export function noteEdit(field) {
  if (!(field instanceof Element)) return;
  if (editedFields.size >= MOST_EDITED) for (const it of editedFields.keys()) if (!it.isConnected) editedFields.delete(it);
  if (editedFields.size < MOST_EDITED) editedFields.set(field, null);
}

// An editor or a mask cancels the key, `beforeinput` or `paste` and makes the change itself, so no `input` follows.
for (const type of ['keydown', 'beforeinput', 'input', 'paste']) {
  addEventListener(
    type,
    (event) => {
      const field = event.composedPath()[0];
      const isText = !(event instanceof KeyboardEvent) || (event.key.length === 1 && field instanceof Element && takesText(field));
      if (isText && (event.isTrusted || type === 'paste')) noteEdit(field);
    },
    true,
  );
}

addEventListener(
  'submit',
  (event) => {
    const submit = { event, address: location.href };
    for (const field of editedFields.keys()) if (Reflect.get(field, 'form') === event.target) editedFields.set(field, submit);
  },
  true,
);

/** @param {Element} field */
function holdsEdit(field) {
  const isChoice = field instanceof HTMLSelectElement || (field instanceof HTMLInputElement && /^(checkbox|radio|range|color)$/.test(field.type));
  // Outside a form, a choice takes effect at once.
  if (isChoice) return field.form !== null;
  // An editor's hidden field is emptied as its text moves into the editor.
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    return field.value !== '' || (field instanceof HTMLTextAreaElement && field.checkVisibility() && isConcealed(field));
  }
  // What is neither may stand for a field in a closed shadow root.
  return !(field instanceof HTMLElement && field.isContentEditable) || field.innerText.trim() !== '';
}

/**
 * A page that cancels a submit either sends the form by script, or has found fault with it.
 * @param {{event: Event, address: string}} submit
 */
function wasSent({ event, address }) {
  const follows = (/** @type {PerformanceEntry} */ it) =>
    /fetch|xmlhttprequest/.test(Reflect.get(it, 'initiatorType')) && it.startTime >= event.timeStamp && it.startTime < event.timeStamp + SENT_WITHIN_MS;
  return !event.defaultPrevented || address !== location.href || performance.getEntriesByType('resource').some(follows);
}

export function hasUnsentTyping() {
  return [...editedFields].some(([field, submit]) => field.isConnected && holdsEdit(field) && !(submit && wasSent(submit)));
}
