// What a person would call an element, and the row or card that it is in.
import { isLike, isRendered, lineageOf } from '../core/tree.js';
import { nameOf } from './names.js';
import { isSecret } from './secrets.js';
import { attributeOf, shortened, squash, tagOf } from './text.js';

const LONGEST = 80;
const FIELDS = 'input,select,textarea,[contenteditable],[role=textbox],[role=combobox]';
const CONTROLS = `${FIELDS},button,label,[role=button]`;
const ROWS = 'tr,li,article,dialog,[role=row],[role=listitem],[role=article],[role=dialog],[role=alertdialog]';
const HEADINGS = 'h1,h2,h3,h4,h5,h6,[role=heading],th,[role=rowheader]';

/**
 * Names an element, and never by what has been typed into it.
 * @param {Element} element
 */
export function labelOf(element) {
  const mayHoldTyping = isLike(element, FIELDS) || isSecret(element) || Element.prototype.querySelector.call(element, FIELDS);
  const text = mayHoldTyping ? '' : squash(element.textContent);
  return shortened(nameOf(element) || (text.length <= 2 * LONGEST ? text : ''), LONGEST);
}

/**
 * Whether a box is one of several that look alike, as the cards of a list do.
 * @param {Element} box
 */
function isCard(box) {
  const look = (/** @type {Element | null} */ it) => it && `${tagOf(it)} ${attributeOf(it, 'class')}`;
  return [box.previousElementSibling, box.nextElementSibling].some((it) => look(it) === look(box));
}

/**
 * Gives the heading of a row, or else its first words, leaving out `element` and all controls.
 * @param {Element} row
 * @param {Element} element
 */
function titleOf(row, element) {
  const heading = Element.prototype.querySelector.call(row, HEADINGS);
  const walker = document.createTreeWalker(heading && !heading.contains(element) ? heading : row, NodeFilter.SHOW_TEXT);
  for (let count = 0; count < 30 && walker.nextNode(); count++) {
    const { textContent, parentElement: parent } = walker.currentNode;
    if (!parent || !/[\p{L}\d]{2}/u.test(textContent ?? '') || element.contains(parent)) continue;
    if (isRendered(parent) && !isSecret(parent) && !Element.prototype.closest.call(parent, CONTROLS)) return squash(textContent);
  }
  return '';
}

/**
 * Names the row, card or dialog that an element is in, if it is in one.
 * @param {Element} element
 */
export function placeOf(element) {
  const isField = isLike(element, FIELDS);
  for (const around of lineageOf(element).slice(1, 8)) {
    if (isLike(around, 'body,main,nav,[role=listbox],[role=menu],[role=tablist]')) break;
    const title = (isLike(around, ROWS) || (!isField && isCard(around))) && titleOf(around, element);
    if (title) return shortened(title, LONGEST);
  }
  return '';
}
