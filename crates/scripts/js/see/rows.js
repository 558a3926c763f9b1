// Rows of lists and tables, and noticing when a page reuses one row's nodes for another.

import { elementOf, idOf, retire } from '../core/ids.js';
import { lineageOf } from '../core/tree.js';
import { fieldsByWidget, isInWidget } from '../core/widgets.js';
import { withLabelIndex } from './names.js';
import { isEditor, roleOf } from './roles.js';
import { attributeOf, renderedChildren, tagOf, WORDY } from './text.js';

/**
 * Where a control stood when it was last shown. A row is kept as its first pieces of text.
 * @typedef {object} Standing
 * @property {string | null} address a link's, which says more than its row could
 * @property {Element | null} holder the row's element
 * @property {Element | null} labelled the element that `labels` are of
 * @property {string[]} row
 * @property {string[][]} neighbours
 * @property {string} edited the start of an editor's text
 * @property {string[]} labels of a row with no text but its controls': its own, then its neighbours'
 */

/** @type {never[]} */
export const NOTHING = [];
const FURTHEST_ROW = 8;

/** @type {WeakMap<Element, Standing>} */
export const standings = new WeakMap();

/** What one walk has learned about rows. */
export class RowCache {
  /** @type {Map<Element, string[]>} */
  pieces = new Map();

  /** @param {Element} row */
  piecesOf(row) {
    let pieces = this.pieces.get(row);
    if (!pieces) this.pieces.set(row, (pieces = collectPieces(row, [])));
    return pieces;
  }

  /** @type {Map<Element, Map<string, boolean>>} */
  kinds = new Map();

  /**
   * @param {Element} row
   * @param {Element} control
   */
  holdsLike(row, control) {
    const [name] = control.classList;
    const kind = CSS.escape(tagOf(control)) + (name ? `.${CSS.escape(name)}` : '');
    const known = this.kinds.get(row) ?? new Map();
    if (!known.has(kind)) this.kinds.set(row, known.set(kind, Element.prototype.querySelector.call(row, kind) !== null));
    return known.get(kind) === true;
  }
}

/** @param {Element} element */
function showsValue(element) {
  return /^(?:combobox|slider|spinbutton)$/.test(attributeOf(element, 'role') ?? '');
}

/**
 * @param {Element} element
 * @param {string[]} pieces
 */
function collectPieces(element, pieces) {
  const tag = tagOf(element);
  if (/^(?:button|summary|select|textarea|style|script|svg)$/.test(tag)) return pieces;
  if (attributeOf(element, 'role') === 'button' || isEditor(element)) return pieces;
  // A field's value and what is announced about it change, and the row is the same.
  if (showsValue(element) || fieldsByWidget.has(element)) return pieces;
  if (attributeOf(element, 'aria-live') && element.clientHeight <= 1) return pieces;
  for (const child of renderedChildren(element)) {
    if (pieces.length >= 8) break;
    if (child instanceof Element) collectPieces(child, pieces);
    else if (child instanceof Text && /\S/.test(child.data)) pieces.push(child.data.trim().slice(0, 200));
  }
  return pieces;
}

/**
 * Whether two siblings look like the work of one template.
 * @param {Element} a
 * @param {Element | null} b
 */
function areAlike(a, b) {
  if (!b || tagOf(a) !== tagOf(b)) return false;
  const firstClass = (/** @type {Element} */ element) =>
    attributeOf(element, 'class')?.split(' ', 1)[0] ?? '';
  const kind = firstClass(a);
  if (kind !== firstClass(b) || a.firstElementChild?.localName !== b.firstElementChild?.localName)
    return false;
  return kind !== '' || a.childElementCount === b.childElementCount;
}

/** @param {Element} element */
export function isRepeated(element) {
  return areAlike(element, element.nextElementSibling) || areAlike(element, element.previousElementSibling);
}

/**
 * Whether `row` is one of a list, and not one of the panes of a layout. Those may share a framework's
 * first class, but differ in their other classes and in their controls.
 * @param {Element} row
 * @param {Element} control
 * @param {RowCache} cache
 */
function repeatsWith(row, control, cache) {
  const alike = [row.nextElementSibling, row.previousElementSibling].filter((it) => areAlike(row, it));
  if (!alike.length || attributeOf(row, 'role') === 'tabpanel') return false;
  const classes = attributeOf(row, 'class');
  return alike.some((it) => it && (row === control || attributeOf(it, 'class') === classes || cache.holdsLike(it, control)));
}

/** @param {string} role */
export function isRowRole(role) {
  return role === 'row' || role === 'listitem' || role === 'article';
}

/**
 * @param {Element} control
 * @param {RowCache} cache
 * @returns {Standing}
 */
function standingOf(control, cache) {
  const href = attributeOf(control, 'href');
  const address = href && !/^(?:#!?$|javascript:)/i.test(href) ? href : null;
  /** @type {Standing} */
  const standing = { address, holder: null, labelled: null, row: NOTHING, neighbours: NOTHING, edited: '', labels: NOTHING };
  if (address) return standing;
  if (isEditor(control)) standing.edited = control.textContent?.slice(0, 200) ?? '';

  // A row stays one when a ripple or a badge makes it unlike those beside it.
  const was = standings.get(control);
  const lineage = lineageOf(control, was ? Infinity : FURTHEST_ROW);
  const holder = lineage.find((each) => each === was?.holder);
  let climbed = 0;
  for (const row of lineage) {
    if (row === document.body || ++climbed > FURTHEST_ROW) break;
    const role = roleOf(row);
    const isRow = () => !/cell|header/.test(role) && (isRowRole(role) || row === was?.labelled || repeatsWith(row, control, cache));
    if (holder ? row !== holder : !isRow()) continue;
    const beside = [row.previousElementSibling, row.nextElementSibling].flatMap((sibling) =>
      sibling && tagOf(sibling) === tagOf(row) ? [sibling] : [],
    );
    const pieces = cache.piecesOf(row);
    const ownPieces = row === control ? pieces : cache.piecesOf(control);
    if (pieces.length > ownPieces.length) {
      standing.holder = row;
      standing.row = pieces.filter((piece) => !ownPieces.includes(piece));
      standing.neighbours = beside.map((sibling) => cache.piecesOf(sibling));
      break;
    }
    if (!standing.labels.length && !isEditor(control) && !isInWidget(control) && !(showsValue(control) && control.textContent)) {
      standing.labelled = row;
      standing.labels = [row, ...beside].map((each) => each.textContent?.slice(0, 200) ?? '');
    }
  }
  return standing;
}

/**
 * @param {Standing} was
 * @param {Standing} now
 */
function hasMoved(was, now) {
  if (was.address !== now.address) return true;
  const telling = was.row.filter((piece) => !was.neighbours.some((row) => row.includes(piece)));
  // A small number is a position or a count sooner than a name.
  const key = telling.find((piece) => !/^\W*\d{1,3}\W*$/.test(piece)) ?? telling[0];
  // A notebook's cell is known by its code, not by the count of runs beside it.
  if (was.edited && was.edited === now.edited && !/\p{L}|\d{4}/u.test(key ?? '')) return false;
  if (key !== undefined) return !now.row.includes(key) && !isRecounted(key, was, now);

  const [label, ...others] = was.labels;
  const [newLabel, ...newOthers] = now.labels;
  if (label === undefined || newLabel === undefined || label === newLabel) return false;
  // One label that changes is a toggle or a counter. A neighbour's label, or all new ones, is a new list.
  const wording = (/** @type {string} */ text) => text.replace(/\d+/g, '');
  if (others.includes(newLabel)) return others.some((other) => !newOthers.includes(other));
  if (
    others.length === 1 &&
    wording(label) === wording(newLabel) &&
    wording(label) !== wording(others[0] ?? '')
  ) {
    return false;
  }
  return others.length > 0 && others.every((other) => !newOthers.includes(other));
}

/**
 * Whether only a count in the row's name changed, as from "Apples: 1" to "Apples: 2". Among "Item 1"
 * and "Item 2" the number is the name.
 * @param {string} key
 * @param {Standing} was
 * @param {Standing} now
 */
function isRecounted(key, was, now) {
  const wording = (/** @type {string} */ text) => text.replace(/\b\d{1,3}\b/g, '');
  const same = (/** @type {string} */ piece) => wording(piece) === wording(key);
  if (!was.neighbours.length || !now.row.some(same)) return false;
  // A bare number that changes while the rows around it do not is a count too.
  if (!WORDY.test(wording(key))) return String(was.neighbours) === String(now.neighbours);
  return !was.neighbours.some((row) => row.some(same));
}

/**
 * Whether this node now stands in another row than when it was last shown.
 * @param {Element} element
 */
function isRecycled(element) {
  const was = standings.get(element);
  return was !== undefined && hasMoved(was, withLabelIndex(() => standingOf(element, new RowCache())));
}

/**
 * The element of an id, unless its node has been recycled.
 * @param {number} id
 */
export function currentElement(id) {
  if (isRecycled(elementOf(id))) retire(elementOf(id));
  return elementOf(id);
}

/**
 * The id to show for a control: a new one if its node has been recycled.
 * @param {Element} element
 * @param {RowCache} cache
 */
export function idToShow(element, cache) {
  const was = standings.get(element);
  const now = standingOf(element, cache);
  if (was && hasMoved(was, now)) retire(element);
  standings.set(element, now);
  return idOf(element);
}

/**
 * What a control says and where it leads, with the words of its row, as one text to compare.
 * @param {Element} control
 */
export function wordsAround(control) {
  const own = [control.textContent?.slice(0, 200), ...['aria-label', 'title', 'href', 'name'].map((name) => attributeOf(control, name))];
  const row = lineageOf(control, FURTHEST_ROW).slice(1).find((it) => isRowRole(roleOf(it)) || isRepeated(it));
  return JSON.stringify([own, row ? collectPieces(row, []) : null]);
}
