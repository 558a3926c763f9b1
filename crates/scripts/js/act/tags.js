// A field for tags or recipients empties itself at each separator, and shows what it took beside itself.

import { lineageOf } from '../core/tree.js';

/** The widget around such a field has no more elements than this. */
const LARGEST_WIDGET = 400;

/** @type {WeakMap<Element, string[]>} */
const textsBeside = new WeakMap();

/** @param {string} text */
const plain = (text) => text.replace(/[\s\u200b\ufeff]+/g, ' ').trim();

/**
 * Each text in the widget around a field.
 * @param {Element} field
 */
function textsAround(field) {
  const isSmall = (/** @type {Element} */ it) => Element.prototype.getElementsByTagName.call(it, '*').length <= LARGEST_WIDGET;
  const widget = lineageOf(field).slice(1, 6).filter(isSmall).at(-1);
  if (!widget) return [];
  const [walker, texts] = [document.createTreeWalker(widget, NodeFilter.SHOW_TEXT), /** @type {string[]} */ ([])];
  while (walker.nextNode()) {
    if (!field.contains(walker.currentNode)) texts.push(plain(walker.currentNode.nodeValue ?? ''));
  }
  return texts;
}

/** @param {Element} field one that is about to be typed into */
export function noteTags(field) {
  textsBeside.set(field, textsAround(field));
}

/**
 * Whether each piece of `text` that a separator ends is newly shown beside the field, and the field holds the rest.
 * @param {Element} field
 * @param {string} text
 * @param {string} held
 */
export function madeTagsOf(field, text, held) {
  const [before, now] = [textsBeside.get(field) ?? [], textsAround(field)];
  const isNew = (/** @type {string} */ piece) => now.filter((it) => it === piece).length > before.filter((it) => it === piece).length;
  return [/[,;]/, /[,;\s]/].some((separator) => {
    const pieces = text.split(separator).map(plain);
    const rest = pieces.pop();
    const tags = pieces.filter(Boolean);
    return rest === plain(held) && tags.length > 0 && tags.every(isNew);
  });
}
