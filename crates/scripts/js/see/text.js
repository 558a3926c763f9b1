// Page text on its way into a snapshot: cleaned, quoted, and unable to pass for Berth's own words.

import { shadowOf } from '../core/tree.js';

// Page text loses its control characters, so only the walker can write these. `see/src/outline.rs` reads them.
export const ID_OPEN = '\u0001';
export const ID_CLOSE = '\u0002';
export const FRAME_MARK = '\u0003';

// Joiners stay unless they touch ASCII: emoji and several scripts are spelled with them.
const UNSEEN_CHARACTERS =
  /(?!\s|\p{Join_Control}|\ufe0f)[\p{Cc}\p{DI}]|\ufeff|(?<=[ -~])(?:\p{Join_Control}|\ufe0f)+(?!\u20e3)/gu;
export const WORDY = /[\p{L}\p{N}]/u;

/** @param {string} text */
export function legible(text) {
  return /[^ -~\n\t]/.test(text) ? text.toWellFormed().replace(UNSEEN_CHARACTERS, '') : text;
}

/**
 * One line, with single spaces.
 * @param {string | null | undefined} text
 */
export function squash(text) {
  return text ? legible(text).replace(/\s+/g, ' ').trim() : '';
}

/**
 * @param {string} text
 * @param {number} length
 */
export function shortened(text, length) {
  return text.length > length
    ? `${text
        .slice(0, length - 1)
        .toWellFormed()
        .replace(/\ufffd$/, '')}…`
    : text;
}

/** @param {string} text */
export function quoted(text) {
  return JSON.stringify(legible(text).replace(/[^\S\n\t]/g, ' '));
}

/**
 * Escapes whatever looks like a ref, a cursor line, a note or an error. It takes a whole line,
 * because a page can spread one forgery over many nodes.
 * @param {string} line
 */
export function defused(line) {
  if (!/[[(]\s*e\d|\[\s*more|error\[|note\s*:/i.test(line)) return line;
  return line
    .replace(/\[(\s*e\d+\s*)\]/gi, '\\[$1\\]')
    .replace(/\]\((\s*e\d+\s*)\)/gi, ']\\($1\\)')
    .replace(/\[(\s*more\s*):/gi, '\\[$1\\:')
    .replace(/\b(error)\[/gi, '$1\\[')
    .replace(/^(\s*note\s*):/, '$1\\:');
}

/**
 * A form's fields shadow its methods, so `element.getAttribute` may be an input.
 * @param {Element} element
 * @param {string} name
 */
export function attributeOf(element, name) {
  return Element.prototype.getAttribute.call(element, name);
}

/** @param {Element} element */
export function tagOf(element) {
  const tag = element.localName;
  return typeof tag === 'string' ? tag : 'form';
}

/**
 * Follows a link of the tree that a form's field may shadow.
 * @param {Node} node
 * @param {'firstChild' | 'nextSibling'} link
 * @returns {Node | null}
 */
export function follow(node, link) {
  if (node instanceof HTMLFormElement) return Reflect.get(Node.prototype, link, node);
  return link === 'firstChild' ? node.firstChild : node.nextSibling;
}

/**
 * A node that the page moved here from another frame still has that frame's prototypes.
 * @param {Node} node
 */
export function naturalized(node) {
  if (node instanceof Node) return node;
  const kind = Reflect.get(globalThis, Object.getPrototypeOf(node).constructor.name);
  return Object.setPrototypeOf(node, kind.prototype);
}

/**
 * An element's children as they are rendered: its shadow tree, or what is slotted into it.
 * @param {Element} element
 * @returns {Node[]}
 */
export function renderedChildren(element) {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  const root = shadowOf(element);
  let child = follow(root instanceof ShadowRoot ? root : element, 'firstChild');
  for (; child; child = follow(child, 'nextSibling')) children.push(naturalized(child));
  return children;
}
