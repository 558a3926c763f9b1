// Text that shows controls only under the pointer. Without a ref, there would be nothing to hover over.

import { labelIndex } from './names.js';

/**
 * For each style sheet, selectors of what is hovered, each with one of what that reveals.
 * @type {WeakMap<CSSStyleSheet, {count: number, reveals: [string, string][]}>}
 */
const revealsBySheet = new WeakMap();

/**
 * @param {CSSRuleList} rules
 * @returns {[string, string][]}
 */
function revealsIn(rules) {
  return [...rules].flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? revealsIn(rule.cssRules) : [];
    if (!rule.selectorText.includes(':hover')) return [];
    const { display, visibility, opacity } = rule.style;
    if ((!display || display === 'none') && visibility !== 'visible' && !(Number(opacity) > 0)) return [];
    return rule.selectorText.split(/,(?![^(]*\))/).flatMap((selector) => {
      const [, hovered, rest] = /^(.*[^\\]):hover( .*)$/.exec(selector) ?? [];
      return hovered && rest ? [/** @type {[string, string]} */ ([hovered, `:scope${rest}`])] : [];
    });
  });
}

/** @param {CSSStyleSheet} sheet */
function revealsOf(sheet) {
  try {
    const [known, count] = [revealsBySheet.get(sheet), sheet.cssRules.length];
    const reveals = known?.count === count ? known.reveals : revealsIn(sheet.cssRules);
    revealsBySheet.set(sheet, { count, reveals });
    return reveals;
  } catch {
    // Another origin's rules cannot be read.
    return [];
  }
}

/** @returns {Set<Element>} */
function findHoverables() {
  // A heading's link to itself, or the buttons on a sample of code, are not worth a ref each.
  const controls = 'a[href]:not([href^="#"]),a[href="#"],button,input,[onclick],[role=button],[role=menuitem]';
  const offers = (/** @type {Element} */ it) => it.matches(controls) || it.querySelector(controls) !== null;
  const found = new Set(document.querySelectorAll('[onmouseenter],[onmouseover]'));
  for (const [hovered, revealed] of [...document.styleSheets].flatMap(revealsOf).slice(0, 200)) {
    try {
      for (const host of Array.prototype.slice.call(document.querySelectorAll(hovered), 0, 500)) {
        if (!host.querySelector('pre') && [...host.querySelectorAll(revealed)].some(offers)) found.add(host);
      }
    } catch {
      // Half of a selector need not be one.
    }
  }
  return found;
}

/**
 * Found once for a walk, when it first asks.
 * @type {WeakMap<object, Set<Element>>}
 */
const hoverablesByWalk = new WeakMap();

/** @returns {Set<Element>} */
export function hoverables() {
  if (!labelIndex) return new Set();
  let found = hoverablesByWalk.get(labelIndex);
  if (!found) hoverablesByWalk.set(labelIndex, (found = findHoverables()));
  return found;
}
