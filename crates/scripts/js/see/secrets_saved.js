// Keeps secret fields out of a saved page, which also holds what is not on the screen.

import { elementsById, idOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { lineageOf, shadowOf } from '../core/tree.js';
import { fieldText } from './controls.js';
import { withLabelIndex } from './names.js';
import { isSecret } from './secrets.js';
import { coverRemovers, keepCovers, paintOver, removeCovers } from './secrets_covers.js';
import { attributeOf, tagOf } from './text.js';

/** @type {WeakSet<Element>} */
let maskedFields = new WeakSet();
/** @type {Attr[]} */
let blanked = [];

export function everyFrame() {
  return queryAll('iframe, frame, object, embed').map(idOf);
}

/** A field that was emptied still has its first value in the markup. */
export function valuesOf(/** @type {Element} */ field) {
  return [fieldText(field), field.getAttribute('value'), field.textContent].filter(Boolean);
}

export function filledSecrets() {
  const fields = queryAll('input, textarea, [contenteditable]');
  return withLabelIndex(() => fields.filter((field) => valuesOf(field).length > 0 && isSecret(field)));
}

/**
 * Chrome leaves a `hidden` element out of MHTML. It stays on the screen meanwhile.
 * @param {HTMLElement} element
 */
function leaveOutOfMarkup(element) {
  if (element.hasAttribute('hidden')) return;
  const hasFocus = element.matches(':focus');
  // The attribute takes the focus away, which many pages answer by checking or sending the value.
  if (hasFocus && element instanceof HTMLInputElement) return blankAttributes(element);
  if (hasFocus) coverRemovers.push(() => element.focus({ preventScroll: true }));
  const { display } = getComputedStyle(element);
  paintOver(element);
  element.style.setProperty('display', display, 'important');
  element.setAttribute('hidden', '');
  coverRemovers.push(() => element.removeAttribute('hidden'));
}

/**
 * MHTML has an input's attributes, but not what was typed into it.
 * @param {HTMLInputElement} input
 */
function blankAttributes(input) {
  const values = valuesOf(input);
  for (const attribute of [...input.attributes]) {
    const { name, value } = attribute;
    if (!/value|^data-/.test(name) || !values.includes(value)) continue;
    attribute.value = '';
    blanked.push(attribute);
    coverRemovers.push(() => void (attribute.value ||= value));
  }
}

/**
 * The components around a field that repeat its value in an attribute.
 * @param {Element} field
 */
export function mirrorsOf(field) {
  const values = valuesOf(field);
  const repeats = (/** @type {Element} */ it) => it.getAttributeNames().some((name) => values.includes(it.getAttribute(name)));
  return lineageOf(field).filter((it) => (shadowOf(it) || tagOf(it).includes('-')) && repeats(it));
}

/**
 * Until `uncoverSecrets`.
 * @param {'pdf' | 'png' | 'mhtml'} format
 * @param {number[]} frames those that could not be asked to mask their own
 * @param {number} lifetime milliseconds after which the masks go, should nobody come back for them
 * @returns {Promise<boolean>} whether anything was masked
 */
export async function maskSecrets(format, frames, lifetime) {
  removeCovers();
  const fields = filledSecrets();
  maskedFields = new WeakSet(fields);
  blanked = [];
  for (const element of [...fields, ...frames.map((id) => elementsById.get(id)?.deref())]) {
    if (!(element instanceof HTMLElement)) continue;
    if (format === 'mhtml') {
      for (const it of [element, ...mirrorsOf(element)]) if (it instanceof HTMLElement) leaveOutOfMarkup(it);
      continue;
    }
    paintOver(element);
    // A PDF keeps text that is covered or transparent.
    if (maskedFields.has(element)) element.style.setProperty('-webkit-text-security', 'disc', 'important');
    else element.style.setProperty('visibility', 'hidden', 'important');
  }
  return keepCovers(lifetime);
}

/** False if the page has since drawn a secret field anew. */
export function masksHeld() {
  return blanked.every(({ value }) => !value) && filledSecrets().every((field) => maskedFields.has(field));
}

export function secretNames() {
  return withLabelIndex(() => queryAll('input,textarea').filter(isSecret)).map((it) => attributeOf(it, 'name') ?? '');
}
