// How headings, lists, tables, dialogs and frames are written.

import { idOf } from '../core/ids.js';
import { lineageOf } from '../core/tree.js';
import { controlText, fieldText } from './controls.js';
import { hasRoomForMark } from './drawings.js';
import { arrangedGrid, indexOf, rowText } from './grids.js';
import { canJoin, isFrameLine, joined, markItem, ownLine } from './lines.js';
import { declaredNameOf, iconOf, nameOf } from './names.js';
import { isChartMark, roleOf } from './roles.js';
import { isRepeated, isRowRole } from './rows.js';
import { attributeOf, defused, FRAME_MARK, ID_CLOSE, quoted, renderedChildren, squash, tagOf } from './text.js';
import { drawnPartOfGrid } from './virtual.js';
import { frameOrigin, isShown, overlaps, sharedArea } from './visibility.js';
import { visitElement } from './walk.js';

/** @import { GridRow } from './grids.js' */
/** @import { Line } from './lines.js' */
/** @import { Look } from './look.js' */
/** @import { Place, Walk } from './walk.js' */

/**
 * @typedef {object} Table
 * @property {number[]} spans for each column, how many more rows a cell above still covers
 * @property {boolean} [hasSpans] a cell spans rows, and the walk leaves blocks out
 * @property {boolean} isDrawn the page has declared its role, so its markup may be in any order
 */

/**
 * Places the lines of an element that is not a control.
 * @param {Walk} walk
 * @param {Element} element
 * @param {string} role
 * @param {Look} look
 * @param {Line[]} lines
 */
export function placeBlock(walk, element, role, look, lines) {
  if (!lines.length) return;
  const display = look.display;
  if (role === 'dialog' || role === 'alertdialog') return placeDialog(walk, element, role, lines);
  if (role === 'heading' && !lines.some(isFrameLine)) {
    const level = Number(attributeOf(element, 'aria-level') ?? tagOf(element)[1]) || 2;
    const line = joined(lines);
    const text = `${'#'.repeat(Math.min(Math.max(level, 1), 6))} ${line.text}`;
    return walk.out.append([{ ...line, text, alone: true }]);
  }
  if (role === 'table' || role === 'grid' || role === 'treegrid') {
    const header = lines.findIndex((line) => line.heads === 0);
    if (lines[header]) lines[header].heads = lines.length - header;
  }

  const hasControl = lines.some((line) => line.control);
  const isItem =
    isRowRole(role) ||
    ((lines.length > 1 || hasControl) && lines.some((line) => line.prose) && isRepeated(element));
  if (lines.length > 1 && canJoin(lines)) {
    const sideBySide = display.endsWith('flex') && look.style.flexDirection.startsWith('row');
    if (sideBySide || role === 'listitem' || (isItem && hasControl)) lines = [joined(lines)];
  }
  const isInline = display.startsWith('inline') && !(role === 'listitem' && fillsItsList(element));
  if (isInline && lines.length === 1 && lines[0] && !lines[0].alone) {
    if (lines[0].indented && !lines[0].control) walk.out.writePart(lines[0].text);
    else walk.out.write(lines[0].text, lines[0]);
    if (lines[0].control && !lines[0].text.endsWith(`${ID_CLOSE})`)) walk.out.gap = ' · ';
    return;
  }
  if (display === 'list-item' && role === 'listitem') addBullet(walk, element, look.style, lines);
  // A bare link in a list is no row of its own: it belongs to whatever holds the list.
  if (isItem && (lines.length > 1 || lines[0]?.prose || lines[0]?.alone)) markItem(lines);
  walk.out.append(lines);
}

/** @param {Element} item */
function fillsItsList(item) {
  return item.clientWidth > (item.parentElement?.clientWidth || Infinity) * 0.8;
}

/**
 * @param {Walk} walk
 * @param {Element} item
 * @param {CSSStyleDeclaration} style
 * @param {Line[]} lines
 */
function addBullet(walk, item, style, lines) {
  const [first, ...rest] = lines;
  if (!first || style.listStyleType === 'none' || walk.request.wordsOnly) return;
  const list = item.parentElement;
  const bullet = list instanceof HTMLOListElement ? `${numberOf(walk, list, item)}. ` : '- ';
  if (!first.alone) first.text = bullet + first.text;
  first.alone = true;
  for (const line of rest) if (/^ *(?:-|\d+\.) /.test(line.text)) line.text = `  ${line.text}`;
}

/**
 * @param {Walk} walk
 * @param {HTMLOListElement} list
 * @param {Element} item
 */
export function numberOf(walk, list, item) {
  if (!walk.numbers.has(item)) {
    const items = [...list.children].filter((child) => child instanceof HTMLLIElement);
    const counted = items.filter((each) => each.checkVisibility());
    let number = list.reversed && !list.hasAttribute('start') ? counted.length : list.start;
    for (const each of counted) {
      if (each.hasAttribute('value')) number = each.value;
      walk.numbers.set(each, number);
      number += list.reversed ? -1 : 1;
    }
  }
  return walk.numbers.get(item) ?? 1;
}

/**
 * @param {Walk} walk
 * @param {Element} dialog
 * @param {string} role
 * @param {Line[]} lines
 */
function placeDialog(walk, dialog, role, lines) {
  const declared = declaredNameOf(dialog);
  const name = lines.some((line) => line.text.includes(declared)) ? '' : ` ${quoted(declared)}`;
  const modal = dialog !== walk.root && isModal(dialog);
  const all = walk.request.wordsOnly ? lines : [ownLine(`${modal ? 'modal ' : ''}${role}${name}:`), ...lines];
  if (!modal) return walk.out.append(all);
  // The one that has the focus is on top.
  if (dialog.matches(':focus-within') || !walk.focusedModal) walk.modals.unshift(all);
  else walk.modals.push(all);
  walk.focusedModal ||= dialog.matches(':focus-within');
}

/** @param {Element} dialog */
function isModal(dialog) {
  const declared = attributeOf(dialog, 'aria-modal');
  if (dialog.matches(':modal') || declared === 'true') return true;
  if (declared === 'false' || dialog instanceof HTMLDialogElement) return false;
  const floats = lineageOf(dialog).some((each) => getComputedStyle(each).position === 'fixed');
  return floats && dialog.contains(document.elementFromPoint(innerWidth / 2, innerHeight / 2));
}

/**
 * A table row as one line, or as blocks if the table only lays a page out.
 * @param {Walk} walk
 * @param {Element} row
 * @param {Place} place
 * @returns {Line[]}
 */
export function rowLines(walk, row, place) {
  const spans = place.table?.spans ?? [];
  /** @type {Line[][]} */
  const cells = [];
  /** @type {Element[]} the element of each column, where no span has made that */
  const owners = [];
  const isDrawn = place.table?.isDrawn === true && !walk.request.wordsOnly;
  let isHeader = true;
  const skipCovered = () => {
    for (; (spans[cells.length] ?? 0) > 0; cells.push([]))
      spans[cells.length] = (spans[cells.length] ?? 1) - 1;
  };
  for (const cell of cellsOf(row)) {
    skipCovered();
    const column = cells.length;
    cells.push(cellLines(walk, cell, place));
    owners[column] = cell;
    isHeader &&= roleOf(cell) === 'columnheader' || !cells[column]?.length;
    if (!(cell instanceof HTMLTableCellElement)) continue;
    for (let extra = 1; extra < Math.min(cell.colSpan, 50); extra++) cells.push([]);
    for (let index = column; index < cells.length; index++) spans[index] = Math.max(cell.rowSpan - 1, 0);
  }
  skipCovered();

  const lines = cells.flat();
  const isLayout = lines.some((line) => isFrameLine(line) || /^(?:\| |```)/.test(line.text));
  const isLone = cells.length === 1 && !(walk.markdown && isHeader) && !(isDrawn && owners[0] && isOneOfSeveral(owners[0]));
  if (!lines.length || isLone || isLayout || lines.length > cells.length + 20) return lines;
  const line = joined(lines);
  const texts = cells.map((cell) => joined(cell).text.replaceAll('|', '\\|'));
  line.text = rowText(texts);
  line.alone = true;
  line.cells = cells.length;
  if (isHeader) line.heads = 0;
  if (isDrawn) line.row = gridRow(row, owners, texts, isHeader);
  return [line];
}

/**
 * Whether a row's only cell is a part of a wider row, as a pinned column is.
 * @param {Element} cell
 */
function isOneOfSeveral(cell) {
  const grid = cell.closest('[role=grid],[role=treegrid],[role=table]');
  if (!grid || indexOf(grid, 'aria-colcount') === 1) return false;
  return grid.querySelector(':is([role$=cell],[role$=header]) + :is([role$=cell],[role$=header]),[aria-colindex="2"]') !== null && cell.getBoundingClientRect().width < grid.clientWidth * 0.8;
}

/**
 * @param {Element} row
 * @param {Element[]} owners
 * @param {string[]} texts
 * @param {boolean} isHeader
 * @returns {GridRow}
 */
function gridRow(row, owners, texts, isHeader) {
  const boxes = owners.map((cell) => cell.getBoundingClientRect());
  const first = boxes.find(Boolean);
  // Cells that a narrow screen stacks, and those of a native table, are in the order of their markup.
  const isPlaced = !(row instanceof HTMLTableRowElement) && boxes.every((box) => !first || (box.top < first.bottom && box.bottom > first.top));
  const sign = getComputedStyle(row).direction === 'rtl' ? -1 : 1;
  const cells = texts.flatMap((text, at) => {
    const [cell, box] = [owners[at], boxes[at]];
    if (!cell && owners.some((it) => indexOf(it, 'aria-colindex'))) return [];
    return [{ column: cell ? indexOf(cell, 'aria-colindex') : null, left: isPlaced && box ? sign * box.left : at * 10, text }];
  });
  const index = indexOf(row, 'aria-rowindex') ?? indexOf(owners.find(Boolean) ?? row, 'aria-rowindex');
  const own = row.getBoundingClientRect();
  return { index, top: (own.height ? own : (first ?? own)).top, isHeader, cells, text: rowText(texts) };
}

/**
 * A cell's content. One that takes the focus or has a name gets a ref, since it may be edited or chosen, and a sorted column says so.
 * @param {Walk} walk
 * @param {Element} cell
 * @param {Place} place
 */
function cellLines(walk, cell, place) {
  const lines = walk.out.aside(() => visitElement(walk, cell, place));
  if (walk.request.wordsOnly) return lines;
  const isInView = () => !place.unchanged && (!place.area || overlaps(cell.getBoundingClientRect(), place.area));
  // A tick or a cross is often all that a cell says.
  const picture = lines.length || !cell.firstElementChild ? null : cell.querySelector('i,svg,span:empty');
  const icon = picture && isInView() && isShown(picture) && iconOf(picture);
  if (icon) lines.push({ text: `(${icon})`, prose: true, control: false });
  const [order, last] = [attributeOf(cell, 'aria-sort'), lines.at(-1)];
  if (last && (order === 'ascending' || order === 'descending')) last.text += ` (sorted ${order})`;
  const role = place.table?.isDrawn && !walk.markdown ? attributeOf(cell, 'role') : null;
  if (role !== 'gridcell' && role !== 'cell' && !(role === 'columnheader' && lines.length)) return lines;
  const name = role === 'columnheader' ? '' : declaredNameOf(cell) || readersCaptionOf(cell);
  const takesKeys = attributeOf(cell, 'tabindex') !== null && !cell.closest('[aria-readonly=true]');
  if (!(takesKeys || name) || !isInView() || lines.some(isFrameLine)) return lines;
  const content = joined(lines);
  if (content.control) {
    // A calendar's day is more than the events in it.
    if (!name || !content.prose) return lines;
    return [{ ...content, text: `${controlText(walk, cell, 'cell', { name, hint: false })}: ${content.text}` }];
  }
  const value = name && !name.includes(content.text) ? content.text : '';
  const text = controlText(walk, cell, 'cell', { name: name || content.text, value, hint: false });
  return [{ text, prose: lines.length > 0, control: true }];
}

/**
 * The words that a cell begins with for screen readers alone, such as the date of a day that shows only its number.
 * @param {Element} cell
 */
function readersCaptionOf(cell) {
  const first = cell.firstElementChild && cell.querySelector('[aria-hidden=true]')?.previousElementSibling;
  return first?.checkVisibility() && !isShown(first) ? squash(first.textContent) : '';
}

/**
 * Arranges the lines of a grid that the page draws, and says how much of it is drawn.
 * @param {Walk} walk
 * @param {Element} grid
 * @param {Line[]} lines
 */
export function gridLines(walk, grid, lines) {
  if (!lines.length || walk.request.wordsOnly) return lines;
  const part = drawnPartOfGrid(grid);
  walk.isPartlyDrawn ||= part !== null;
  return [...arrangedGrid(lines), ...(part ? [...(walk.markdown ? [{ ...ownLine(''), spacer: true }] : []), ownLine(part)] : [])];
}

/**
 * @param {Element} row
 * @returns {Element[]}
 */
function cellsOf(row) {
  return renderedChildren(row).flatMap((child) => {
    if (!(child instanceof Element)) return [];
    const display = getComputedStyle(child).display;
    if (display === 'none') return [];
    const wraps = !roleOf(child) && (display === 'contents' || wrapsCells(child));
    return wraps ? cellsOf(child) : [child];
  });
}

/**
 * Whether an element only holds cells of its row, and no table of its own.
 * @param {Element} element
 */
function wrapsCells(element) {
  const cell = Element.prototype.querySelector.call(element, '[role$=cell],[role=columnheader],[role=rowheader]');
  return cell !== null && !element.contains(cell.closest('[role=row],tr'));
}

/**
 * Leaves a line for the frame's own snapshot, which is taken in the frame's own document.
 * @param {Walk} walk
 * @param {Element} frame
 * @param {Place} place
 */
export function writeFrame(walk, frame, place) {
  const box = frame.getBoundingClientRect();
  if (box.width <= 1 || box.height <= 1) return;
  let area = null;
  if (place.area) {
    const shown = sharedArea(box, place.area);
    const { x, y, scale } = frameOrigin(frame, box);
    area = {
      left: (shown.left - x) / scale,
      top: (shown.top - y) / scale,
      right: (shown.right - x) / scale,
      bottom: (shown.bottom - y) / scale,
    };
  }
  const name = nameOf(frame, '');
  walk.met++;
  walk.out.append([ownLine(FRAME_MARK + walk.frames.length)]);
  walk.frames.push({ id: idOf(frame), label: defused(name ? `frame ${quoted(name)}` : 'frame'), area });
}

/**
 * A picture or a gauge: what it stands for, if the page says.
 * @param {Walk} walk
 * @param {Element} element
 * @param {string} role
 * @param {Place} place
 */
export function writeFigure(walk, element, role, place) {
  const name = nameOf(element, role);
  if (place.muted || (isChartMark(element) && !hasRoomForMark(walk, element))) return;
  if (role === 'image') {
    const bare = place.inControl || walk.request.wordsOnly;
    if (name) walk.out.write(bare ? ` ${name} ` : ` ![${name}] `, { prose: true });
    return;
  }
  const native = element instanceof HTMLProgressElement || element instanceof HTMLMeterElement;
  const value =
    native && element.hasAttribute('value') ? `${element.value} of ${element.max}` : fieldText(element);
  const text = `${role}${name ? ` ${quoted(name)}` : ''}${value ? ` = ${quoted(value)}` : ''}`;
  walk.out.write(` ${text} `, { prose: true });
}
