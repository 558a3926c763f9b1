// A field for tags or recipients empties itself, and shows what it took beside itself. So does one that quotes a text in
// order to refuse it, and nothing here tells the two apart.

import { lineageOf } from '../core/tree.js';

/** The widget around such a field has no more elements than this. */
const LARGEST_WIDGET = 400;

/** @type {WeakMap<Element, string[]>} */
const wordsBefore = new WeakMap();

/** @param {string} text */
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * The words that the widget around a field shows.
 * @param {Element} field
 */
function wordsBeside(field) {
  const isSmall = (/** @type {Element} */ it) => Element.prototype.getElementsByTagName.call(it, '*').length <= LARGEST_WIDGET;
  const widget = lineageOf(field).slice(1, 6).filter(isSmall).at(-1);
  if (!widget) return [];
  const [walker, texts] = [document.createTreeWalker(widget, NodeFilter.SHOW_TEXT), /** @type {string[]} */ ([])];
  while (walker.nextNode()) {
    const { parentElement, nodeValue } = walker.currentNode;
    if (parentElement && !field.contains(parentElement) && Element.prototype.checkVisibility.call(parentElement)) texts.push(nodeValue ?? '');
  }
  return wordsOf(texts.join(' ').slice(0, 20_000));
}

/** @param {Element} field one that is about to be typed into */
export function noteWordsBeside(field) {
  wordsBefore.set(field, wordsBeside(field));
}

/**
 * Whether a word of `text` that the field does not hold is newly shown beside it.
 * @param {Element} field
 * @param {string} text
 * @param {string} held
 */
export function showsBeside(field, text, held) {
  const [before, now, kept] = [wordsBefore.get(field) ?? [], wordsBeside(field), new Set(wordsOf(held))];
  const isNew = (/** @type {string} */ word) => now.filter((it) => it === word).length > before.filter((it) => it === word).length;
  return wordsOf(text).slice(0, 50).some((word) => !kept.has(word) && isNew(word));
}
