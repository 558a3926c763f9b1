// Grids that a page draws for itself. Their markup is in the order in which cells were made, and a row may be in
// several parts, so cells and rows go by their index, or else by their place on the screen.

import { attributeOf } from './text.js';

/** @import { Line } from './lines.js' */

/**
 * @typedef {{column: number | null, left: number, text: string}} GridCell `left` grows in the direction of reading
 * @typedef {object} GridRow one element's part of a row
 * @property {number | null} index
 * @property {number} top
 * @property {boolean} isHeader
 * @property {GridCell[]} cells
 * @property {string} text the line as it was first written, around which a ref may since have been put
 */

/**
 * @param {Element} element
 * @param {string} name an attribute that counts from 1
 */
export function indexOf(element, name) {
  const index = Number(attributeOf(element, name));
  return Number.isInteger(index) && index > 0 ? index : null;
}

/** @param {string[]} texts */
export function rowText(texts) {
  return `|${texts.map((text) => (text ? ` ${text} |` : ' |')).join('')}`;
}

/**
 * Puts a grid's rows in order, each whole and with its cells under their headers. Other lines that stood between
 * the rows go before them.
 * @param {Line[]} lines
 * @returns {Line[]}
 */
export function arrangedGrid(lines) {
  const last = lines.findLastIndex((line) => line.row);
  const parts = lines.flatMap((line) => (line.row ? [{ line, row: line.row }] : []));
  const rows = joinedParts(parts);
  const isIndexed = rows.every(({ row }) => row.index !== null);
  const sorted = rows.toSorted(({ row: a }, { row: b }) =>
    isIndexed ? Number(a.index) - Number(b.index) : Number(b.isHeader) - Number(a.isHeader) || a.top - b.top,
  );
  const cells = rows.flatMap(({ row }) => row.cells);
  const columns = cells.every((cell) => cell.column !== null) ? [...new Set(cells.map((cell) => Number(cell.column)))] : null;
  columns?.sort((a, b) => a - b);
  for (const { line, row } of rows) {
    const texts = columns
      ? columns.map((column) => row.cells.findLast((cell) => cell.column === column && cell.text)?.text ?? '')
      : row.cells.toSorted((a, b) => a.left - b.left).map((cell) => cell.text);
    line.text = line.text.replace(row.text, () => rowText(texts));
    line.cells = texts.length;
    delete line.row;
  }
  // A line between rows that are in order belongs where it is: it may be a row's details, or the title of a group.
  if (rows.length === parts.length && sorted.every((it, at) => it === rows[at])) return lines;
  const rowLines = new Set(parts.map((part) => part.line));
  const before = lines.slice(0, last).filter((line) => !rowLines.has(line));
  return [...before, ...sorted.map((it) => it.line), ...lines.slice(last + 1)];
}

/**
 * Joins the parts of each row, such as its pinned columns and the rest.
 * @param {{line: Line, row: GridRow}[]} parts
 */
function joinedParts(parts) {
  /** @type {Map<string, {line: Line, row: GridRow}>} */
  const firstParts = new Map();
  return parts.filter((part) => {
    const key = part.row.index === null ? `${part.row.isHeader} at ${Math.round(part.row.top)}` : String(part.row.index);
    const first = firstParts.get(key);
    if (!first || !fitTogether(first.row, part.row)) return Boolean(firstParts.set(key, part));
    const isNew = (/** @type {GridCell} */ cell) => cell.column !== null || !first.row.cells.some((it) => isSameColumn(it, cell));
    first.row.cells.push(...part.row.cells.filter(isNew));
    first.row.isHeader &&= part.row.isHeader;
    first.line.control ||= part.line.control;
    first.line.prose ||= part.line.prose;
    // Only the first part keeps a ref for the row as a whole, but that of a box around the part must stay.
    first.line.text = part.line.text.slice(0, Math.max(part.line.text.indexOf(part.row.text), 0)) + first.line.text;
    return false;
  });
}

/**
 * @param {GridCell} a
 * @param {GridCell} b
 */
function isSameColumn(a, b) {
  return a.column !== null && b.column !== null ? a.column === b.column : Math.abs(a.left - b.left) < 2;
}

/**
 * Whether two parts say nothing different of one column. Some grids draw a copy over the cells that they pin.
 * @param {GridRow} a
 * @param {GridRow} b
 */
function fitTogether(a, b) {
  // A ref is a number between two control characters.
  const words = (/** @type {GridCell} */ cell) => cell.text.replace(/\p{Cc}\d+\p{Cc}/gu, '');
  return a.cells.every((one) => b.cells.every((other) => !isSameColumn(one, other) || !one.text || !other.text || words(one) === words(other)));
}
