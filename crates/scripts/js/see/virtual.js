// Grids and lists that draw only the rows near their viewport.

import { indexOf } from './grids.js';
import { attributeOf } from './text.js';

/**
 * Says how much of a grid is drawn, if the page declares more rows or columns than that.
 * @param {Element} grid
 * @returns {string | null}
 */
export function drawnPartOfGrid(grid) {
  /** @type {(things: string, total: string, index: string, parts: string) => string[]} */
  const share = (things, total, index, parts) => {
    const all = indexOf(grid, total);
    if (!all) return [];
    const found = [...grid.querySelectorAll(parts)];
    const drawn = new Set(found.map((it, at) => indexOf(it, index) ?? -at)).size;
    return drawn > 0 && drawn < all ? [`${drawn} of ${all} ${things}`] : [];
  };
  const shares = [
    ...share('rows', 'aria-rowcount', 'aria-rowindex', 'tr,[role=row]'),
    ...share('columns', 'aria-colcount', 'aria-colindex', '[aria-colindex]:not([aria-colspan],[colspan],[role=row])'),
  ];
  const hasSpans = shares.length === 1 && shares[0]?.endsWith('columns') && grid.querySelector('[aria-colspan],[colspan]');
  return shares.length && !hasSpans ? `(${shares.join(' and ')} are drawn)` : null;
}

/**
 * Says how much of a list that scrolls is drawn: by what its items declare, or else by the room left for the others.
 * @param {Element} scroller
 * @returns {string | null}
 */
export function drawnPartOfList(scroller) {
  if (scroller.scrollHeight < scroller.clientHeight * 2 || scroller.closest('[aria-rowcount]') || scroller.querySelector('[aria-rowcount]')) return null;
  const items = [...scroller.querySelectorAll('[aria-setsize]')];
  const size = attributeOf(items[0] ?? scroller, 'aria-setsize');
  if (items.length && items.every((it) => attributeOf(it, 'aria-setsize') === size)) {
    return Number(size) > items.length ? `(${items.length} of ${Number(size)} items are drawn)` : null;
  }
  const rows = rowsIn(scroller).map((row) => row.getBoundingClientRect());
  const height = Math.max(...rows.map((it) => it.bottom)) - Math.min(...rows.map((it) => it.top));
  const fillsViewport = height >= scroller.clientHeight * 0.8;
  if (rows.length < 3 || !fillsViewport || height > scroller.scrollHeight / 2) return null;
  return `(${rows.length} of about ${Math.round((rows.length * scroller.scrollHeight) / height)} items are drawn)`;
}

/**
 * The children with text of the first element under `box` that has several. A table's head does not count.
 * @param {Element} box
 * @returns {Element[]}
 */
function rowsIn(box) {
  for (let depth = 0; depth < 6 && box.childElementCount <= 500; depth++) {
    const filled = [...box.children].filter((it) => it.localName !== 'thead' && /\S/.test(it.textContent ?? ''));
    if (filled.length !== 1 || !filled[0]) return filled.filter((it) => it.getClientRects().length > 0);
    box = filled[0];
  }
  return [];
}
