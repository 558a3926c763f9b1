// What a page has around a list that leads to its other rows, or says how many there are.
import { idOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { isLike, lineageOf } from '../core/tree.js';
import { cssFor, locate } from './locators.js';
import { nameOf } from './names.js';
import { attributeOf, squash } from './text.js';
import { isShown } from './visibility.js';

const NEXT = /^(?:go to )?(?:next(?: page)?|older(?: \w+)?|weiter|nächste(?: seite)?|suivante?|siguiente|下一页|次へ)\W*$|^[›→>▶▸►❯⟩]$/i;
const PREVIOUS = /^\W*(?:go to )?(?:prev(?:ious)?(?: page)?|newer(?: \w+)?|vorherige(?: seite)?|précédente?|anterior|上一页|前へ)$|^[‹←<◀◂◄❮⟨]$/i;
const MORE = /^(?:(?:load|show|view|see) (?:\d+ )?more(?: \w+)?|mehr (?:laden|anzeigen))\W*$/i;
/** These lead to the next page or to the last. */
const FORWARD = /^(?:»|≫|>>)$/;
const RANGE = /(\d[\d,]*)\s*(?:to|-|–|—|bis|à|a)\s*(\d[\d,]*)\s+(?:of|von|sur|de)\s+(\d[\d,.]*\d|\d)/i;

/** Whether a control that leads to another page leads nowhere now. */
function isDead(/** @type {Element} */ control) {
  const isOff = (/** @type {Element} */ it) => isLike(it, ':disabled,[aria-disabled=true],[disabled]') || /(?:^|[\s_-])disabled(?:\s|$)/i.test(attributeOf(it, 'class') ?? '');
  const link = control.closest('a');
  const leadsHere = link && !(attributeOf(link, 'href') ?? '#').includes('#') && link.href === location.href;
  return lineageOf(control, 3).some(isOff) || [...control.children].some((it) => isLike(it, 'button,a') && isOff(it)) || Boolean(leadsHere);
}

/** @type {(control: Element, words: RegExp, rel: string) => boolean} */
const isNamed = (control, words, rel) => words.test(nameOf(control) || squash(control.textContent)) || attributeOf(control, 'rel') === rel;
/** @param {Element} control */
const leadsOn = (control) => isNamed(control, NEXT, 'next') || isNamed(control, MORE, 'more');

/**
 * The live controls outside the rows.
 * @param {Element[]} rows
 */
function controlsAround(rows) {
  const all = new Set(rows);
  const isOutside = (/** @type {Element} */ it) => !lineageOf(it).some((above) => all.has(above));
  return queryAll('a,button,[role=button],[role=link]').filter((it) => isOutside(it) && isShown(it) && !it.closest('[class*=carousel i]') && !isDead(it));
}

/**
 * Chooses the control for the next page among those that a selector matches, and holds it against the one that the page calls so.
 * @param {string} selector
 * @param {Element[]} rows
 */
export function chooseNext(selector, rows) {
  const controlOf = (/** @type {Element} */ it) => it.closest('a,button') ?? it.querySelector('a,button') ?? it;
  const shown = queryAll(selector).filter((it) => isShown(it) && !isNamed(controlOf(it), PREVIOUS, 'prev'));
  const match = shown.find((it) => leadsOn(controlOf(it))) ?? shown.find((it) => !isDead(it)) ?? shown[0];
  if (!match) return null;
  const [control, named] = [controlOf(match), controlsAround(rows).filter((it) => isNamed(it, NEXT, 'next'))];
  const target = (/** @type {Element} */ it) => (it instanceof HTMLAnchorElement && !(attributeOf(it, 'href') ?? '#').includes('#') ? it.href : null);
  const agrees = (/** @type {Element} */ it) => (target(it) && target(control) ? target(it) === target(control) : /^\d+$/.test(squash(control.textContent)));
  return { id: idOf(match), isDead: isDead(match), isOther: !leadsOn(control) && named.length > 0 && !named.some(agrees) };
}

/**
 * What the page has, outside the rows, that tells of other rows.
 * @param {Element[]} rows
 */
export function signsAround(rows) {
  const controls = controlsAround(rows);
  const named = controls.find(leadsOn);
  const onward = named ?? controls.find((it) => isNamed(it, FORWARD, 'next'));
  return { onward: (named ? null : nextNumber(controls)) ?? (onward ? locate(onward).selector : null), hasPrevious: controls.some((it) => isNamed(it, PREVIOUS, 'prev')) };
}

/**
 * In a row of page numbers, gives the selector of whichever follows the present one.
 * @param {Element[]} controls
 */
function nextNumber(controls) {
  for (const current of queryAll('[aria-current]:not([aria-current=false])').filter((it) => /^\d+$/.test(squash(it.textContent)))) {
    const item = lineageOf(current, 3).find((it) => it.nextElementSibling);
    const next = item?.nextElementSibling;
    const isNext = next && Number(next.textContent) === Number(current.textContent) + 1 && controls.some((it) => next.contains(it));
    if (isNext && item.parentElement) return `${cssFor(item.parentElement)} > ${item === current ? '[aria-current]' : ':has([aria-current])'} + *`;
  }
  return null;
}

/**
 * Reads the total from words near the rows such as "1 to 10 of 30", if their range is as long as the rows are many.
 * @param {Element[]} rows
 */
export function statedTotal(rows) {
  const number = (/** @type {string | undefined} */ text) => Number(text?.replace(/\D/g, ''));
  for (const around of lineageOf(rows[0] ?? null, 6).filter((it) => it.contains(rows.at(-1) ?? null))) {
    for (const beside of [around.previousElementSibling, around.nextElementSibling]) {
      const [, from, to, total] = RANGE.exec(beside instanceof HTMLElement ? beside.innerText.slice(0, 500) : '') ?? [];
      if (number(to) - number(from) + 1 === rows.length) return number(total);
    }
  }
  return null;
}
