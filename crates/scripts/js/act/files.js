// File inputs, and links that download.

import { shadowOf } from '../core/tree.js';
import { isDisabled } from '../see/roles.js';
import { currentElement } from '../see/rows.js';
import { named } from './aim.js';

/**
 * The file input that the element is, labels or wraps. Pages hide most of them behind something prettier.
 * @param {number} id
 */
export function fileInputFor(id) {
  const element = currentElement(id);
  const isFileInput = (/** @type {Element | null} */ it) => it instanceof HTMLInputElement && it.type === 'file';
  const inside = [shadowOf(element), element].flatMap((it) => [...(it?.querySelectorAll('input') ?? [])]);
  const [only, other] = inside.filter(isFileInput);
  const labelled = Element.prototype.closest.call(element, 'label');
  const candidates = [element, labelled instanceof HTMLLabelElement ? labelled.control : null, other ? null : only];
  const input = candidates.find((it) => isFileInput(it ?? null));
  return input ? { ...named(input), disabled: isDisabled(input) } : null;
}

export function trialInput() {
  return Object.assign(document.createElementNS('http://www.w3.org/1999/xhtml', 'input'), { type: 'file', multiple: true });
}

/**
 * The size of each of the input's files, or null for one that cannot be read.
 * @param {HTMLInputElement} input
 */
export function readableSizes(input) {
  return Promise.all(
    [...(input.files ?? [])].map((file) =>
      // A missing file has the size 0, and a slice of it reads without an error.
      (file.size > 0 ? file.slice(-1) : file).arrayBuffer().then(() => file.size, () => null),
    ),
  );
}

/** @type {{event: Event, at: number} | null} */
export let downloadRequest = null;

// It also tells of a link that is not in the document, which is how scripts save a blob.
/** @type {EventTarget | undefined} */ (Reflect.get(globalThis, 'navigation'))?.addEventListener('navigate', (event) => {
  if (typeof Reflect.get(event, 'downloadRequest') === 'string') downloadRequest = { event, at: performance.now() };
});

export function askedForDownload(/** @type {number} */ withinMs) {
  return (
    downloadRequest !== null &&
    performance.now() - downloadRequest.at <= withinMs &&
    !downloadRequest.event.defaultPrevented
  );
}
