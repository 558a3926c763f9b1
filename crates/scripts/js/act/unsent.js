// Knows whether the document holds typing that a reload would lose.

import { takesText } from '../core/fields.js';
import { isConcealed } from '../core/widgets.js';

const MOST_EDITED = 1000;

/** A script that sends a form begins its request within this time of the submit. */
const SENT_WITHIN_MS = 2000;

/** @typedef {{event: Event, address: string, wasFollowed: boolean}} Submit */

/**
 * The fields that were edited, each with the last submit of its form since then.
 * @type {Map<Element, Submit | null>}
 */
const editedFields = new Map();

// The page's own list of its requests ends at 250, and an observer gets the rest too.
const requests = new PerformanceObserver((list) => noteRequests(list.getEntries()));

/** @param {PerformanceEntry[]} entries */
function noteRequests(entries) {
  const starts = entries.filter((it) => /fetch|xmlhttprequest/.test(Reflect.get(it, 'initiatorType'))).map((it) => it.startTime);
  for (const submit of editedFields.values()) {
    if (submit) submit.wasFollowed ||= starts.some((at) => at >= submit.event.timeStamp && at < submit.event.timeStamp + SENT_WITHIN_MS);
  }
}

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
    const submit = { event, address: location.href, wasFollowed: false };
    requests.observe({ type: 'resource' });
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
 * @param {Submit} submit
 */
function wasSent({ event, address, wasFollowed }) {
  return !event.defaultPrevented || address !== location.href || wasFollowed;
}

export function hasUnsentTyping() {
  noteRequests(requests.takeRecords());
  return [...editedFields].some(([field, submit]) => field.isConnected && holdsEdit(field) && !(submit && wasSent(submit)));
}
