// What an SVG diagram or a canvas shows.

import { refMark } from './controls.js';
import { canJoin, joined, ownLine } from './lines.js';
import { shortened, squash } from './text.js';

/** @import { Line } from './lines.js' */
/** @import { Walk } from './walk.js' */

/** Of one chart's marks, unless a region or a search asks for them. */
const LISTED_MARKS = 30;

/**
 * Counts a mark, and says once where the list of them stops.
 * @param {Walk} walk
 * @param {Element} mark
 */
export function hasRoomForMark(walk, mark) {
  const { region, find, wordsOnly } = walk.request;
  const chart = mark.closest('svg');
  if (!chart || region !== null || find || wordsOnly) return true;
  const count = (walk.numbers.get(chart) ?? 0) + 1;
  walk.numbers.set(chart, count);
  if (count === LISTED_MARKS + 1) {
    walk.out.write(` [${refMark(walk, chart)}] chart with more values (take a snapshot of this ref) `, { control: true });
  }
  return count <= LISTED_MARKS;
}

/**
 * Whether a nameless shape is one of a crowd, such as a square of a heat map. One line stands for them all, unless
 * a region asks for them.
 * @param {Walk} walk
 * @param {Element} shape
 */
export function isOneOfManyShapes(walk, shape) {
  const chart = shape instanceof SVGGeometryElement && walk.request.region === null ? shape.ownerSVGElement : null;
  if (!chart || shape.firstElementChild || shape.ariaLabel) return false;
  const count = chart.getElementsByTagName(shape.localName).length;
  if (count <= LISTED_MARKS * 2) return false;
  if (!walk.crowdedCharts.has(chart) && !walk.request.wordsOnly) {
    walk.out.append([{ ...ownLine(`[${refMark(walk, chart)}] chart of ${count} like shapes (take a snapshot of this ref)`), control: true }]);
  }
  return Boolean(walk.crowdedCharts.add(chart));
}

/**
 * A group of a shape and its caption, such as a node of a flow chart.
 * @param {Element} group
 */
export function isLabelledShape(group) {
  const parts = group.childElementCount <= 20 ? [...group.children] : [];
  return parts.some((it) => it instanceof SVGGeometryElement) && parts.some((it) => /\S/.test(it.textContent ?? ''));
}

/**
 * Puts a caption on one line with the nameless handles that belong to it.
 * @param {Walk} walk
 * @param {Line[]} lines
 */
export function placeShapes(walk, lines) {
  const isOne = lines.some((line) => line.control) && canJoin(lines);
  if (lines.length) walk.out.append(isOne ? [{ ...joined(lines), alone: true }] : lines);
}

/**
 * A grid that is drawn on a canvas keeps its rows inside that, for screen readers.
 * @param {Element} canvas
 * @returns {Line[]}
 */
export function drawnTableLines(canvas) {
  const rows = [...canvas.querySelectorAll('tr')].slice(0, 500);
  const lines = rows.map((row) => {
    const cells = [...row.cells].map((cell) => shortened(squash(cell.textContent), 1000).replaceAll('|', '\\|'));
    return { ...ownLine(`|${cells.map((text) => (text ? ` ${text} |` : ' |')).join('')}`), prose: true };
  });
  if (lines[0] && rows[0]?.querySelector('th')) lines[0].heads = lines.length;
  return lines;
}
