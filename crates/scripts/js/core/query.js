// Finds elements by a selector, through shadow roots and without letting it guess at a secret.

import { isSecret } from '../see/secrets.js';
import { squash } from '../see/text.js';
import { idOf } from './ids.js';
import { chainedParts, spelledMatches } from './spellings.js';
import { allRoots, isRendered, lineageOf } from './tree.js';

/** Playwright's `CSS:has-text("text")`, and a selector of what is within that. */
const HAS_TEXT = /^(?!\w+\s*=)([^,]*?):has-text\(\s*(["'])((?:\\.|(?!\2)[^\\])*)\2\s*\)(?:\s+([^\s>+~,][^,]*))?$/s;

/** Thrown for CSS that does not parse. */
export class BadSelector extends Error {}

/**
 * Whether `element` matches a chain of descendant selectors, each part in any tree above the next.
 * @param {Element} element
 * @param {string[]} parts
 * @returns {boolean}
 */
function matchesAcrossRoots(element, parts) {
  let left = parts.length - 1;
  for (const above of lineageOf(element).slice(1)) {
    if (left > 0 && above.matches(parts[left - 1] ?? '')) left--;
  }
  return left === 0;
}

/**
 * Splits a selector at its descendant combinators; a list of selectors is left whole.
 * @param {string} selector
 * @returns {string[]}
 */
function descendantParts(selector) {
  const parts = [''];
  let depth = 0;
  for (const token of selector.trim().match(/"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\\[\da-f]+ ?|\\.|\s*[>+~]\s*|\s+|./gi) ?? []) {
    if (token === '(' || token === '[') depth++;
    if (token === ')' || token === ']') depth--;
    if (depth === 0 && token === ',') return [selector];
    if (depth === 0 && token.trim() === '') parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/**
 * Some pages copy a field's value into an attribute, where `[value^=a]` could guess a secret letter
 * by letter. On a page that has one, no test of such an attribute matches a text field.
 * @param {string} selector
 * @param {(Document | ShadowRoot)[]} roots
 * @returns {string}
 */
export function withoutPeeking(selector, roots) {
  if (!mayTestValues(selector)) return selector;
  const fields = roots.flatMap((root) => [...root.querySelectorAll('input,textarea')]);
  if (!fields.some(isSecret)) return selector;
  return sparing('textarea,input:not([type=radio],[type=checkbox],[type=submit],[type=button])', selector);
}

export const mayTestValues = (/** @type {string} */ selector) => selector.includes('[') && /value|\\/i.test(selector);

/**
 * Rewrites a selector so that its tests of a value fail for the elements that `spared` selects.
 * @param {string} spared
 * @param {string} selector
 */
export function sparing(spared, selector) {
  // Chrome writes it back without comments or escapes in names.
  const sheet = new CSSStyleSheet();
  const { selectorText } = /** @type {CSSStyleRule} */ (sheet.cssRules[sheet.insertRule(`${selector}{}`)]);
  return selectorText.replace(/\\.|\[(?:"(?:\\.|[^"\\])*"|\\.|[^\]"\\])*\]/g, (test) =>
    /^\[[^="]*value[^="]*=/i.test(test) ? `${test}:not(${spared})` : test,
  );
}

/**
 * Every match, through shadow roots: `my-card button` finds the button in the card's root.
 * @param {string} selector
 * @returns {Element[]}
 * @throws {BadSelector}
 */
export function queryAll(selector) {
  const [first = '', ...rest] = chainedParts(selector);
  if (rest.length) return rest.reduce((around, part) => within(new Set(around), queryAll(part)), queryAll(first));
  const [, css, , text = '', inner = ''] = HAS_TEXT.exec(selector.trim()) ?? [];
  if (css !== undefined) {
    const wanted = squash(text.replace(/\\(.)/g, '$1')).toLowerCase();
    const having = queryAll(/(?:^|[\s>])$/.test(css) ? `${css}*` : css).filter((it) => squash(it.textContent).toLowerCase().includes(wanted));
    return inner ? within(new Set(having), queryAll(inner)) : having;
  }
  const roots = allRoots();
  try {
    const spelled = spelledMatches(selector);
    if (spelled) return spelled;
    selector = withoutPeeking(selector, roots);
    const found = roots.flatMap((root) => [...root.querySelectorAll(selector)]);
    if (found.length > 0 || roots.length === 1) return found;
    const parts = descendantParts(selector);
    const last = roots.flatMap((root) => [...root.querySelectorAll(parts.at(-1) ?? selector)]);
    return last.filter((element) => matchesAcrossRoots(element, parts));
  } catch {
    throw new BadSelector();
  }
}

/** @type {(around: Set<Element>, elements: Element[]) => Element[]} */
const within = (around, elements) => elements.filter((it) => lineageOf(it).slice(1).some((above) => around.has(above)));

/** The rendered matches, or the hidden ones when none is rendered. */
export function query(/** @type {string} */ selector, /** @type {number} */ most) {
  const all = queryAll(selector);
  const rendered = all.filter(isRendered);
  const found = rendered.length > 0 ? rendered : all;
  return { count: found.length, rendered: rendered.length > 0, ids: found.slice(0, most).map(idOf) };
}

/** Whether a match is of a kind that is never drawn, and so counts by being there. */
export function matchesUndrawn(/** @type {string} */ selector) {
  return queryAll(selector).some((it) => it.matches('head *,script,style,template,option,[type=hidden]'));
}
