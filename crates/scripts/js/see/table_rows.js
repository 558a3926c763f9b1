// Reads a table or a grid as rows of texts under their headings.

import { allWithin, isLike, shadowOf } from '../core/tree.js';
import { visibleText } from './extract.js';
import { indexOf } from './grids.js';
import { nameOf } from './names.js';
import { isSecret } from './secrets.js';
import { attributeOf, legible, squash } from './text.js';
import { isShown } from './visibility.js';

const TABLES = 'table,[role=table],[role=grid],[role=treegrid]';
const CELLS = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';
const ROWS = 'tr,[role=row]';
const WIDEST_SPAN = 1000;

/** @typedef {{element: Element, texts: string[], isHeader: boolean}} TableRow */

/**
 * The table that an element is, is part of, or holds. Some widgets have one table for the headings and one for the rows.
 * @param {Element} element
 */
export function tableOf(element) {
  if (isLike(element, TABLES)) return element;
  const inner = [...allWithin(element, TABLES), ...(shadowOf(element)?.querySelectorAll(TABLES) ?? [])].filter((it) => isShown(it) && !element.contains(it.parentElement?.closest(TABLES) ?? null));
  const [only, other] = inner.length > 1 ? inner.filter((it) => it.querySelector('td,[role=cell],[role=gridcell]')) : inner;
  return only && !other ? only : inner.length ? null : element.closest(TABLES);
}

/**
 * @param {Element} cell
 * @param {boolean} isHeader a heading's checkbox selects all rows, and is no part of its name
 * @returns {string}
 */
function textOf(cell, isHeader) {
  // A web component keeps its table to itself, and shows the page's content in it through slots.
  const slotted = allWithin(cell, 'slot').flatMap((it) => /** @type {HTMLSlotElement} */ (it).assignedElements({ flatten: true }));
  if (slotted.length) return squash([visibleText(cell), ...slotted.map((it) => textOf(it, isHeader))].join(' '));
  const fields = allWithin(cell, 'input:not([type=hidden]),textarea,select,[contenteditable]').filter(isShown);
  if (fields.some(isSecret)) return '(hidden)';
  const valueOf = (/** @type {Element} */ it) => (it instanceof HTMLInputElement && /checkbox|radio/.test(it.type) ? (isHeader ? '' : String(it.checked)) : visibleText(it));
  const [list] = fields.filter((it) => it instanceof HTMLSelectElement);
  const text = list ? visibleText(list) : visibleText(cell) || fields.map(valueOf).join(' ');
  return legible(text || allWithin(cell, 'img[alt],[role=img]').map((it) => nameOf(it)).join(' ')).trim();
}

/**
 * The table's own rows. A cell that spans rows is in each, and so is a heading in each column that it spans.
 * @param {Element} table
 * @returns {TableRow[]}
 */
function rowsOf(table) {
  // A grid may be made of tables, but a table in a cell is that cell's content.
  const isOwn = (/** @type {Element} */ it) => !table.contains(it.parentElement?.closest(CELLS) ?? null);
  /** @type {Map<number | Element, TableRow>} */
  const rows = new Map();
  /** @type {{text: string, left: number}[]} */
  const hanging = [];
  for (const element of allWithin(table, ROWS).filter((it) => isOwn(it) && isShown(it) && !it.parentElement?.matches('tfoot'))) {
    const cells = allWithin(element, CELLS).filter((it) => it.closest(ROWS) === element && isShown(it));
    if (!cells.length) continue;
    const isHeader = Boolean(element.parentElement?.matches('thead')) || cells.some((it) => isLike(it, '[role=columnheader]')) || (rows.size === 0 && cells.every((it) => isLike(it, 'th')));
    // A grid draws a row's pinned columns apart from the rest.
    const key = indexOf(element, 'aria-rowindex') ?? element;
    const row = rows.get(key) ?? { element, texts: [], isHeader };
    rows.set(key, row);
    for (const [column, above] of hanging.entries()) if (above && above.left-- > 0) row.texts[column] = above.text;
    let column = 0;
    for (const cell of cells) {
      while (row.texts[column] !== undefined) column++;
      column = Math.min(indexOf(cell, 'aria-colindex') ?? column + 1, WIDEST_SPAN) - 1;
      const span = (/** @type {string} */ name) => Math.min(indexOf(cell, name) ?? indexOf(cell, `aria-${name}`) ?? 1, WIDEST_SPAN);
      const own = textOf(cell, isHeader);
      // A span of 0 reaches to the end of the row's group.
      const rest = () => [...(element.parentElement?.children ?? [])].reverse().indexOf(element) + 1;
      const height = attributeOf(cell, 'rowspan')?.trim() === '0' ? rest() : span('rowspan');
      for (let part = 0; part < span('colspan'); part++, column++) {
        const text = (row.texts[column] = part === 0 || isHeader ? own : '');
        if (height > 1) hanging[column] = { text, left: height - 1 };
      }
    }
  }
  const byIndex = [...rows].every(([key]) => typeof key === 'number');
  return [...rows].sort(([a], [b]) => (byIndex ? Number(a) - Number(b) : 0)).map(([, row]) => row);
}

/**
 * @param {Element} table
 * @returns {{columns: string[], rows: TableRow[], headerRows: number, lacksColumns: boolean, isEmpty: boolean}} `isEmpty` if it is known to have no rows
 */
export function readTable(table) {
  const own = rowsOf(table);
  const beside = own.some((it) => it.isHeader) ? null : table.parentElement?.previousElementSibling?.querySelector('table:has(thead):not(:has(td))');
  const headers = [...(beside ? rowsOf(beside) : []), ...own].filter((it) => it.isHeader);
  const all = own.filter((it) => !it.isHeader);
  // A head that is apart from its rows may have one more cell, above their scroll bar.
  const width = [...headers, ...all].reduce((most, it) => Math.max(most, it.isHeader ? it.texts.findLastIndex(Boolean) + 1 : it.texts.length), 0);
  // An empty table says so in one cell across its columns.
  const isNotice = all.length === 1 && width > 1 && allWithin(all[0]?.element ?? table, CELLS).length === 1;
  const rows = isNotice ? [] : all.filter((it) => it.texts.some(Boolean));
  /** @type {string[]} */
  const columns = [];
  for (let at = 0; at < width; at++) {
    const name = [...new Set(headers.map((it) => squash(it.texts[at])))].filter(Boolean).join(' ') || `column ${at + 1}`;
    columns.push(columns.includes(name) ? `${name} ${at + 1}` : name);
  }
  const drawn = new Set([...headers, ...all].flatMap((it) => Object.keys(it.texts))).size;
  return { columns, rows, headerRows: headers.length, lacksColumns: drawn < Number(attributeOf(table, 'aria-colcount')), isEmpty: isNotice || (all.length === 0 && table.querySelector('tbody,[role=rowgroup] ~ [role=rowgroup]') !== null) };
}
