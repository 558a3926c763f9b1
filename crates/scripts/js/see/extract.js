// Reads the fields of a site tool, or of a row for `extract`.

import { BadSelector, queryAll, withoutPeeking } from '../core/query.js';
import { allRoots, allWithin } from '../core/tree.js';
import { fieldText } from './controls.js';
import { withLabelIndex } from './names.js';
import { isSecret } from './secrets.js';
import { attributeOf, legible, shortened, squash } from './text.js';
import { isShown } from './visibility.js';

/**
 * @typedef {object} Wanted
 * @property {string | null} selector
 * @property {string | null} each
 * @property {string | null} attribute
 * @property {boolean} isNumber
 * @property {Wanted[]} fields
 */

const MOST_ITEMS = 1000;
const MOST_EXTRACTED = 200_000;
const LONGEST_FIELD = 4000;

/**
 * A text for each field, or null for one that is not there; a list of those for `each` and for `fields`.
 * @param {Wanted[]} wanted
 */
export function extract(wanted) {
  return readFields(null, wanted, MOST_EXTRACTED, LONGEST_FIELD);
}

/**
 * Reads the fields within each of `rows`, or else once in the whole document.
 * @param {Element[] | null} rows
 * @param {Wanted[]} wanted
 * @param {number} room the most characters of all texts
 * @param {number} longest the most characters of one
 * @returns {{found: unknown[], cut: boolean}}
 */
export function readFields(rows, wanted, room, longest) {
  let cut = false;
  const roots = allRoots();
  /** @type {Map<string, string>} */
  const guarded = new Map();

  /** @type {(around: Element | null, selector: string, shown: boolean) => Element[]} */
  const select = (around, selector, shown) => {
    if (around && !guarded.has(selector)) guarded.set(selector, withoutPeeking(selector, roots));
    const all = around ? [around, ...(around.shadowRoot?.children ?? [])].flatMap((it) => allWithin(it, guarded.get(selector) ?? '')) : queryAll(selector);
    return shown ? all.filter(isShown) : all;
  };

  /** @type {(element: Element, field: Wanted) => unknown} */
  const valueOf = (element, { attribute, fields, isNumber }) => {
    if (fields.length) return fields.map((field) => read(element, field));
    // Raised cents or a footnote would run into the digits before them.
    if (isNumber && !attribute && select(element, 'sup', true).some((it) => /\d/.test(it.textContent))) return '^';
    // A hidden field is where a form keeps its tokens.
    const text = isSecret(element) || (rows && isToken(element)) ? '(hidden)' : attribute ? attributeText(element, attribute) : visibleText(element);
    room -= 10 + Math.min(text?.length ?? 0, longest);
    cut ||= rows !== null && (text?.length ?? 0) > longest;
    return text && shortened(legible(text).trim(), longest);
  };

  /** @type {(around: Element | null, field: Wanted) => unknown} */
  const read = (around, field) => {
    // What is read for an attribute need not be shown, and an empty list may have no size.
    const { selector, each, attribute } = field;
    const element = selector ? select(around, selector, !attribute && !each)[0] : around;
    if (element === undefined) return null;
    if (!each) return element && valueOf(element, field);
    const items = [];
    for (const item of select(element, each, !attribute)) {
      if (room < 0 || items.length >= MOST_ITEMS) return (cut = true), items;
      items.push(valueOf(item, field));
    }
    return items;
  };

  try {
    const readAll = (/** @type {Element | null} */ around) => wanted.map((field) => read(around, field));
    const found = withLabelIndex(() => (rows ? rows.flatMap((row) => (room > 0 ? [readAll(row)] : [])) : readAll(null)));
    return { found, cut: cut || found.length < (rows?.length ?? 0) };
  } catch (error) {
    throw error instanceof DOMException ? new BadSelector() : error;
  }
}

/** @param {Element} element */
function isToken(element) {
  return element instanceof HTMLInputElement && element.type === 'hidden';
}

/** @param {Element} element */
export function visibleText(element) {
  return element instanceof HTMLElement ? fieldText(element) : squash(element.textContent);
}

/**
 * An address is made whole.
 * @param {Element} element
 * @param {string} name
 */
function attributeText(element, name) {
  const text = attributeOf(element, name);
  return text !== null && /^(?:href|src)$/i.test(name) ? (URL.parse(text, document.baseURI)?.href ?? text) : text;
}
