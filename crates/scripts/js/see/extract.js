// Reads the fields of a site tool.

import { BadSelector, queryAll } from '../core/query.js';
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
  let [room, cut] = [MOST_EXTRACTED, false];

  /** @type {(around: Element | null, selector: string, shown: boolean) => Element[]} */
  const select = (around, selector, shown) => {
    const all = around ? [...Element.prototype.querySelectorAll.call(around, selector)] : queryAll(selector);
    return shown ? all.filter(isShown) : all;
  };

  /** @type {(element: Element, field: Wanted) => unknown} */
  const valueOf = (element, { attribute, fields, isNumber }) => {
    if (fields.length) return fields.map((field) => read(element, field));
    // Raised cents or a footnote would run into the digits before them.
    if (isNumber && !attribute && select(element, 'sup', true).some((it) => /\d/.test(it.textContent))) return '^';
    const text = isSecret(element) ? '(hidden)' : attribute ? attributeText(element, attribute) : visibleText(element);
    room -= 10 + Math.min(text?.length ?? 0, LONGEST_FIELD);
    return text && shortened(legible(text).trim(), LONGEST_FIELD);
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
    return { found: withLabelIndex(() => wanted.map((field) => read(null, field))), cut };
  } catch (error) {
    throw error instanceof DOMException ? new BadSelector() : error;
  }
}

/** @param {Element} element */
function visibleText(element) {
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
