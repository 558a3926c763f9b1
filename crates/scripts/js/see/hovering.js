// Text that shows controls or more words only under the pointer. Without a ref, there would be nothing to hover over.

import { labelIndex } from './names.js';

/**
 * For each style sheet, selectors of what is hovered, each with one of what that reveals, or '' if it gets a hand cursor.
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
    const { cursor, display, visibility, opacity } = rule.style;
    const shows = (display && display !== 'none') || visibility === 'visible' || Number(opacity) > 0;
    if (!shows && cursor !== 'pointer') return [];
    return rule.selectorText.split(/,(?![^(]*\))/).flatMap((selector) => {
      if (cursor === 'pointer' && /[^ ]:hover[^ ]*$/.test(selector)) return [/** @type {[string, string]} */ ([selector.replaceAll(':hover', ''), ''])];
      const [, hovered, rest] = /^(.*[^\\]):hover( .*)$/.exec(selector) ?? [];
      return shows && hovered && rest ? [/** @type {[string, string]} */ ([hovered, `:scope${rest}`])] : [];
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

/**
 * Whether this is a tip or a reason that is not shown now.
 * @param {Element} element
 */
function isHiddenSentence(element) {
  return /\p{L}\s+\p{L}/u.test(element.textContent ?? '') && !element.closest('a[href],button') && !element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** What has a hand cursor only once the pointer is on it. */
function findHandsOnHover() {
  /** @type {Set<Element>} */
  const found = new Set();
  for (const [hovered] of [...document.styleSheets].flatMap(revealsOf).filter(([, revealed]) => !revealed).slice(0, 200)) {
    try {
      for (const element of Array.prototype.slice.call(document.querySelectorAll(hovered), 0, 500)) found.add(element);
    } catch {
      // What is left of a selector need not be one.
    }
  }
  return found;
}

/** @returns {Set<Element>} */
function findHoverables() {
  // A heading's link to itself, or the buttons on a sample of code, are not worth a ref each.
  const controls = 'a[href]:not([href^="#"]),a[href="#"],button,input,[onclick],[role=button],[role=menuitem]';
  const offers = (/** @type {Element} */ it) => it.matches(controls) || it.querySelector(controls) !== null || isHiddenSentence(it);
  const found = new Set(document.querySelectorAll('[onmouseenter],[onmouseover]'));
  for (const [hovered, revealed] of [...document.styleSheets].flatMap(revealsOf).filter(([, revealed]) => revealed).slice(0, 200)) {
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
 * @type {WeakMap<object, {hosts: Set<Element>, hands: Set<Element>}>}
 */
const foundByWalk = new WeakMap();

function foundForWalk() {
  if (!labelIndex) return { hosts: new Set(), hands: new Set() };
  let found = foundByWalk.get(labelIndex);
  if (!found) foundByWalk.set(labelIndex, (found = { hosts: findHoverables(), hands: findHandsOnHover() }));
  return found;
}

/** @returns {Set<Element>} */
export function hoverables() {
  return foundForWalk().hosts;
}

/** @returns {Set<Element>} */
export function handsOnHover() {
  return foundForWalk().hands;
}
