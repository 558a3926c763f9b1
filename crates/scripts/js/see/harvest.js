// Reads rows for `extract`, scrolls them, and looks for signs that there are more.

import { elementOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { lineageOf } from '../core/tree.js';
import { readFields } from './extract.js';
import { indexOf } from './grids.js';
import { withLabelIndex } from './names.js';
import { chooseNext, signsAround, statedTotal } from './paging.js';
import { readTable, tableOf } from './table_rows.js';
import { attributeOf } from './text.js';
import { drawnPartOfList } from './virtual.js';
import { isShown } from './visibility.js';

/** @import { Wanted } from './extract.js' */

const MOST_CHARACTERS = 20_000_000;
/** A spreadsheet's cell holds little more. */
const LONGEST_TEXT = 32_000;

const BUSY = '[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value]),[class*=spinner i],[class*=skeleton i],[class*=loader i]:not([class*=uploader i]),.loading';

/**
 * The rows that this harvest has met, so that each is known again when a list is drawn anew.
 * @type {{byElement: WeakMap<Element, Met>, byText: Map<string, Met[]>, count: number, rows: Element[], scroller: Element | null, origin: number | null}}
 * @typedef {{key: number, text: string, top: number}} Met
 */
let met = noneMet();

function noneMet() {
  return { byElement: new WeakMap(), byText: new Map(), count: 0, rows: [], scroller: null, origin: null };
}

/** @param {Element} row */
function scrollerOf(row) {
  const scrolls = (/** @type {Element} */ it) => {
    const { overflowY } = getComputedStyle(it);
    // A list with a scroll bar of its own making hides its overflow.
    return it.scrollHeight > it.clientHeight + 4 && (/auto|scroll/.test(overflowY) || (overflowY === 'hidden' && it.clientHeight > 0 && it.scrollHeight > it.clientHeight * 1.5));
  };
  return lineageOf(row).slice(1).find((it) => it !== document.documentElement && scrolls(it) && (it !== document.body || it.scrollTop > 0 || it.clientHeight <= innerHeight)) ?? document.scrollingElement;
}

/**
 * How far down its scroller's content an element is.
 * @param {Element} element
 * @param {Element} scroller
 */
function topIn(element, scroller) {
  return element.getBoundingClientRect().top + scroller.scrollTop - (scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top);
}

/**
 * A number that is the same whenever this row of the list is read. Lists use one element for many rows, and two rows may
 * read alike, so it takes two of element, text and place to know a row.
 * @param {Element} row
 * @param {string} text
 * @param {Element} scroller
 */
function keyOf(row, text, scroller) {
  const index = indexOf(row, 'aria-rowindex') ?? indexOf(row, 'aria-posinset');
  if (index) return -index;
  const [top, was] = [topIn(row, scroller), met.byElement.get(row)];
  const isAt = (/** @type {Met} */ it) => Math.abs(it.top - top) < Math.max(row.getBoundingClientRect().height / 2, 1);
  const hasStayed = was && (isAt(was) || (was.text === text && met.rows.includes(row) && !met.byText.get(text)?.some(isAt) && Math.abs(was.top - top) < scroller.clientHeight));
  const known = hasStayed ? was : met.byText.get(text)?.find(isAt);
  const now = Object.assign(known ?? { key: ++met.count }, { text, top });
  if (!met.byText.get(text)?.includes(now)) met.byText.set(text, [...(met.byText.get(text) ?? []), now]);
  met.byElement.set(row, now);
  return now.key;
}

/**
 * Whether a grid scrolls further than its drawn rows and its head reach.
 * @param {Element} scroller
 * @param {Element[]} rows
 */
function leavesRoom(scroller, rows) {
  const boxes = rows.map((it) => it.getBoundingClientRect());
  const drawn = Math.max(...boxes.map((it) => it.bottom)) - Math.min(...boxes.map((it) => it.top));
  return scroller.scrollHeight - drawn > (boxes[0]?.height ?? 0) / 2;
}

/** @param {string} selector */
export function nextControl(selector) {
  return withLabelIndex(() => chooseNext(selector, met.rows));
}

/** @param {Element | null} scroller */
function looksBusy(scroller) {
  const isInView = (/** @type {Element} */ it) => isShown(it) && it.getBoundingClientRect().top < innerHeight && it.getBoundingClientRect().bottom > 0;
  const last = scroller instanceof HTMLElement ? scroller.innerText.slice(-200) : '';
  return queryAll(BUSY).some(isInView) || /(?:^|\n)\s*loading(?: \w+){0,2}\s*(?:\.{3}|…)?\s*(?:\n|$)/i.test(last);
}

/**
 * @param {{table: number | null, each: string, wanted: Wanted[], isFirst: boolean}} request
 */
export function readRows({ table: id, each, wanted, isFirst }) {
  if (isFirst) met = noneMet();
  const table = id === null ? null : tableOf(elementOf(id));
  if (id !== null && !table) return null;
  const read = table && withLabelIndex(() => readTable(table));
  const elements = read ? read.rows.map((it) => it.element) : queryAll(each).filter(isShown);
  const { found, cut } = read ? { found: read.rows.map((it) => Array.from(it.texts, (text) => text ?? '')), cut: false } : readFields(elements, wanted, MOST_CHARACTERS, LONGEST_TEXT);
  const [first] = elements;
  const scroller = (first && scrollerOf(first)) ?? document.documentElement;
  const rows = elements.slice(0, found.length).map((row, at) => ({ key: keyOf(row, JSON.stringify(found[at]), scroller), top: topIn(row, scroller), cells: found[at] }));
  // A list that moves its rows about keeps them in no order.
  if (elements.every((it) => getComputedStyle(it).position === 'absolute')) rows.sort((a, b) => a.top - b.top);
  Object.assign(met, { rows: elements, scroller, origin: met.origin ?? (first ? scroller.scrollTop : null) });
  const grid = first?.closest('[aria-rowcount]');
  const headerRows = read?.headerRows ?? grid?.querySelectorAll('[role=row]:has([role=columnheader]),thead tr').length ?? 0;
  const declared = grid ? Number(attributeOf(grid, 'aria-rowcount')) - headerRows : first && (indexOf(first, 'aria-setsize') ?? statedTotal(elements));
  return {
    rows,
    columns: read?.columns ?? null,
    declared: declared && Number.isSafeInteger(declared) && declared > 0 ? declared : null,
    isPartlyDrawn: scroller !== document.scrollingElement && (drawnPartOfList(scroller) !== null || (Boolean(grid?.contains(scroller)) && leavesRoom(scroller, elements))),
    isEmpty: read?.isEmpty ?? false,
    lacksColumns: read?.lacksColumns ?? false,
    isCut: cut,
    isBusy: looksBusy(scroller),
    ...withLabelIndex(() => signsAround(elements)),
  };
}

/**
 * Scrolls the rows that were last read: to their start, on to the last that is drawn, a screen up, or back to where they first were.
 * @param {'ToStart' | 'On' | 'Up' | 'Back'} way
 * @returns {Promise<boolean>} whether they moved
 */
export async function scrollRows(way) {
  const { scroller, rows } = met;
  if (!scroller) return false;
  const [before, height] = [scroller.scrollTop, Math.min(scroller.clientHeight, innerHeight)];
  const last = rows.reduce((most, it) => (it.isConnected ? Math.max(most, topIn(it, scroller)) : most), 0);
  // What asks for more rows may have to come into view, and may be followed by a long footer.
  scroller.scrollTo({ top: { ToStart: 0, On: Math.max(last - height / 2, before + height / 2), Up: before - height, Back: met.origin ?? 0 }[way], behavior: 'instant' });
  await new Promise((drawn) => {
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(drawn)));
    setTimeout(drawn, 250);
  });
  return Math.abs(scroller.scrollTop - before) >= 1;
}
