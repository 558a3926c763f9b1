// What an agent's script could read in this document. Rust looks through it before one runs, so that
// no secret has to be sent to a page's process to be searched for.

import { idOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { allRoots, lineageOf, shadowOf } from '../core/tree.js';
import { fieldText } from './controls.js';
import { filledSecrets, valuesOf } from './secrets_saved.js';

const MOST_SECRET_VALUES = 50;
const MOST_SECRET_CHARS = 1024;
const FEWEST_CODE_BOXES = 4;

/**
 * Whether the input is made for one character of a code. Many such boxes allow more, so that a code can be pasted.
 * @param {Element} input
 * @returns {input is HTMLInputElement}
 */
function isCodeBox(input) {
  if (!(input instanceof HTMLInputElement) || !/^(?:text|tel|number|password)$/.test(input.type)) return false;
  if (input.maxLength === 1) return true;
  const { width, height } = input.getBoundingClientRect();
  return input.value.length <= 1 && width > 0 && width <= 2 * height;
}

/**
 * The row of boxes for a code to which the field belongs. It is empty for any other field.
 * @param {Element} field
 * @returns {HTMLInputElement[]}
 */
export function codeBoxesOf(field) {
  if (!isCodeBox(field)) return [];
  const { top, bottom } = field.getBoundingClientRect();
  const isBeside = (/** @type {Element} */ it) => it.getBoundingClientRect().top <= bottom && it.getBoundingClientRect().bottom >= top;
  /** @type {HTMLInputElement[]} */
  let row = [];
  for (const around of lineageOf(field, 5).slice(1)) {
    const roots = [around, ...[around, ...around.querySelectorAll('*')].flatMap((it) => shadowOf(it) ?? [])];
    const boxes = roots.flatMap((root) => [...root.querySelectorAll('input')]).filter(isCodeBox);
    // On a narrow screen a row may wrap.
    row = field.maxLength === 1 ? boxes.filter((it) => it.maxLength === 1) : boxes.filter(isBeside);
    if (row.length >= 6 || around === field.form) break;
  }
  return row.length >= FEWEST_CODE_BOXES && row.length <= 12 && row.includes(field) ? row : [];
}

/**
 * The filled text fields. A row of boxes counts as one field.
 * @returns {{fields: Element[], value: string}[]}
 */
export function filledFields() {
  /** @type {Set<Element>} */
  const inRows = new Set();
  return queryAll('input,textarea').flatMap((field) => {
    const value = fieldText(field);
    if (!value || inRows.has(field)) return [];
    const boxes = value.length === 1 ? codeBoxesOf(field) : [];
    for (const box of boxes) inRows.add(box);
    return boxes.length > 0 ? [{ fields: boxes, value: boxes.map(fieldText).join('') }] : [{ fields: [field], value }];
  });
}

/** The markup, the addresses, and what the site has stored where a script gets it without waiting. */
function scriptReadableTexts() {
  const readers = [
    () => document.documentElement.outerHTML,
    () => allRoots().map((root) => (root instanceof ShadowRoot ? root.innerHTML : '')).join('\n'),
    () => [location.href, performance.getEntriesByType('navigation')[0]?.name, document.referrer, window.name].join('\n'),
    () => JSON.stringify(history.state),
    () => document.cookie,
    () => Object.entries(localStorage).flat().join('\n'),
    () => Object.entries(sessionStorage).flat().join('\n'),
  ];
  return readers.map((read) => {
    try {
      return read().toWellFormed();
    } catch {
      // A sandboxed document has no storage, and a script could not read it either.
      return '';
    }
  });
}

/** @param {boolean} everything false if only the values of secret fields are wanted */
export function readableByScripts(everything) {
  const secretOnes = filledSecrets();
  const rows = secretOnes.filter((it) => fieldText(it).length === 1).map((it) => codeBoxesOf(it).map(fieldText).join(''));
  const secrets = [...new Set([...secretOnes.flatMap(valuesOf), ...rows])].filter(Boolean).slice(0, MOST_SECRET_VALUES);
  return {
    origin,
    secrets: secrets.map((it) => String(it).slice(0, MOST_SECRET_CHARS).toWellFormed()),
    values: everything ? filledFields().map(({ value }) => value.toWellFormed()) : [],
    texts: everything ? scriptReadableTexts() : [],
  };
}

export function sameOriginFrames() {
  return queryAll('iframe,frame,object').filter((it) => /** @type {HTMLIFrameElement} */ (it).contentDocument).map(idOf);
}
