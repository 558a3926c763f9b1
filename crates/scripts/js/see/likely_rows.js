// Finds what an agent may mean by a page's rows. A snapshot shows no markup, so it could not write their selector itself.

import { queryAll } from '../core/query.js';
import { cssFor, lastingClasses } from './locators.js';
import { isSecret } from './secrets.js';
import { squash, tagOf } from './text.js';
import { isShown } from './visibility.js';

const FEWEST_ROWS = 3;
const MOST_FIELDS = 8;
/** A longer text does not make an element more like a row. */
const TELLING_LENGTH = 150;

/** @param {Element} element */
function kindOf(element) {
  const [name] = lastingClasses(element);
  return CSS.escape(tagOf(element)) + (name ? `.${CSS.escape(name)}` : '');
}

/**
 * A selector for each text of a row, with that text.
 * @param {Element} row
 * @returns {[string, string][]}
 */
function fieldsOf(row) {
  const hasOwnText = (/** @type {Element} */ it) => [...it.childNodes].some((node) => node instanceof Text && node.data.trim());
  const holders = [...row.querySelectorAll('*')].slice(0, 300).filter((it) => hasOwnText(it) && isShown(it) && !isSecret(it));
  return holders.slice(0, MOST_FIELDS).flatMap((it) => {
    const [tag, parent] = [CSS.escape(tagOf(it)), it.parentElement ?? row];
    const placed = `${kindOf(it)}:nth-child(${[...parent.children].indexOf(it) + 1})`;
    const ways = [...lastingClasses(it).map((name) => `.${CSS.escape(name)}`), tag, `${kindOf(parent)} > ${tag}`, placed, `${kindOf(parent)} > ${placed}`];
    const way = ways.find((css) => row.querySelectorAll(css).length === 1) ?? ways.find((css) => row.querySelector(css) === it);
    return way && row.querySelector(way) === it ? [/** @type {[string, string]} */ ([way, squash(it.textContent)])] : [];
  });
}

/** The run of like siblings that holds the most text. */
export function likelyRows() {
  /** @type {{score: number, parent: Element, kind: string, rows: Element[]} | null} */
  let best = null;
  for (const parent of queryAll('body, body *').filter((it) => it.childElementCount >= FEWEST_ROWS && !it.closest('nav,select,svg'))) {
    for (const [kind, like] of Map.groupBy(parent.children, kindOf)) {
      const rows = like.length >= FEWEST_ROWS ? like.filter(isShown) : [];
      const score = rows.reduce((sum, it) => sum + Math.min(squash(it.textContent).length, TELLING_LENGTH), 0);
      if (rows.length >= FEWEST_ROWS && score > (best?.score ?? 0)) best = { score, parent, kind, rows };
    }
  }
  const first = best?.rows[0];
  return best && first ? { each: `${cssFor(best.parent)} > ${best.kind}`, count: best.rows.length, fields: fieldsOf(first) } : null;
}
