// The selectors that are not CSS: `text=`, `role=`, `label=`, `testid=` and `xpath=`, as Playwright spells them, and
// its `>>` for one selector within another.

import { nameOf, withLabelIndex } from '../see/names.js';
import { roleOf } from '../see/roles.js';
import { isSecret } from '../see/secrets.js';
import { attributeOf, squash, tagOf } from '../see/text.js';
import { allRoots, isRendered } from './tree.js';

const SPELLING = /^\s*(?:(text|role|label|testid|data-testid|xpath)\s*=\s*|(?=\(*\/\/))([^]*?)\s*$/i;
const QUOTED = /^(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)')$/s;

/** The roles that a snapshot leaves out or calls otherwise, by the elements that have them. */
const OTHER_ROLES = new Map([
  ['article', 'article'],
  ['banner', 'body>header'],
  ['combobox', 'select'],
  ['contentinfo', 'body>footer'],
  ['form', 'form'],
  ['group', 'fieldset,details'],
  ['img', 'img'],
  ['list', 'ul,ol'],
  ['listitem', 'li'],
  ['main', 'main'],
  ['navigation', 'nav'],
  ['option', 'option'],
  ['row', 'tr'],
  ['table', 'table'],
]);

/**
 * The matches of a selector in one of these spellings, or null if it is in none. Throws if it is malformed.
 * @param {string} selector
 * @returns {Element[] | null}
 */
export function spelledMatches(selector) {
  const [whole, kind = 'xpath', argument = ''] = SPELLING.exec(selector) ?? [];
  if (whole === undefined) return null;
  if (!argument) throw new SyntaxError();
  const all = (/** @type {string} */ css) => allRoots().flatMap((root) => [...root.querySelectorAll(css)]);
  return withLabelIndex(() => {
    switch (kind.toLowerCase()) {
      case 'text':
        return byText(all('body *,:host *'), argument);
      case 'role':
        return byRole(all('*'), argument);
      case 'label':
        return named(all('input:not([type=hidden]),select,textarea,[aria-label],[aria-labelledby]'), argument, nameOf);
      case 'xpath':
        return byPath(argument);
      default:
        return all('[data-testid]').filter((it) => attributeOf(it, 'data-testid') === (unquoted(argument) ?? argument));
    }
  });
}

/**
 * Splits a selector at each `>>` that has spaces around it and is not in quotes.
 * @param {string} selector
 */
export function chainedParts(selector) {
  if (!selector.includes('>>')) return [selector];
  const parts = [''];
  for (const token of selector.trim().match(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\s>>\s|[^]/g) ?? []) {
    if (token.trim() === '>>') parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** Whether `role=` finds an element by this role. */
export function hasRole(/** @type {Element} */ element, /** @type {string} */ role) {
  return roleOf(element) === role || (attributeOf(element, 'role')?.split(/\s+/).includes(role) ?? element.matches(OTHER_ROLES.get(role) ?? ':not(*)'));
}

/**
 * The text that such a selector can test, letter by letter, or null if it could test a secret field.
 * @param {string} selector
 */
export function searchedText(selector) {
  const roots = allRoots();
  const secrets = roots.flatMap((root) => [...root.querySelectorAll('input,textarea,[contenteditable]')]).filter(isSecret);
  const testsValues = chainedParts(selector).some((part) => {
    const [, kind = 'xpath', argument = ''] = SPELLING.exec(part) ?? [];
    return kind.toLowerCase() === 'xpath' && /value|(?:@|attribute\s*::)\s*(?:\*|node)/i.test(argument);
  });
  if (secrets.some((it) => testsValues || (!(it instanceof HTMLInputElement) && it.textContent))) return null;
  return roots.map((root) => (root instanceof Document ? root.documentElement : root).textContent).join('\n');
}

/**
 * Reads a string as CSS writes one.
 * @param {string} text
 */
function unquoted(text) {
  const [, double, single] = QUOTED.exec(text) ?? [];
  return (double ?? single)?.replace(/\\([\da-f]{1,6}) ?|\\(.)/gis, (_, code, letter) => letter ?? String.fromCodePoint(parseInt(code, 16)));
}

/**
 * In quotes, `wanted` is the whole name. Without, it is a part in any letter case, and whole names come first.
 * @param {Element[]} elements
 * @param {string} wanted
 * @param {(element: Element) => string} nameFor
 */
function named(elements, wanted, nameFor) {
  const exact = unquoted(wanted);
  if (exact !== undefined) return elements.filter((it) => nameFor(it) === squash(exact));
  const part = squash(wanted).toLowerCase();
  const found = elements.filter((it) => nameFor(it).toLowerCase().includes(part));
  const whole = found.filter((it) => isRendered(it) && nameFor(it).toLowerCase() === part);
  return whole.length ? whole : found;
}

/**
 * The innermost elements with that text.
 * @param {Element[]} elements
 * @param {string} wanted
 */
function byText(elements, wanted) {
  const isButton = (/** @type {Element} */ it) => it.matches('input:is([type=submit],[type=button],[type=reset])');
  const textOf = (/** @type {Element} */ it) => squash(isButton(it) ? attributeOf(it, 'value') : it.textContent);
  const unseen = (/** @type {Element} */ it) => /^(?:script|style|template|noscript)$/.test(tagOf(it));
  const found = named(elements, wanted, textOf);
  /** @type {Set<Element | null>} */
  const around = new Set(found.map((it) => it.parentElement));
  return found.filter((it) => !around.has(it) && !unseen(it));
}

/**
 * @param {Element[]} elements
 * @param {string} argument such as `button[name="Save"]`
 */
function byRole(elements, argument) {
  const [, given, name, flag] = /^([a-z]+)\s*(?:\[\s*name\s*=\s*(.*?)\s*(?:(?<=["'])\s*([is]))?\s*\])?$/is.exec(argument) ?? [];
  if (!given) throw new SyntaxError();
  const role = given.toLowerCase();
  const nameFor = (/** @type {Element} */ it) => nameOf(it) || (/cell|header|row|item|article/.test(role) ? squash(it.textContent) : '');
  const found = elements.filter((it) => hasRole(it, role));
  if (name === undefined) return found;
  // As in Playwright's locators, a name is matched loosely unless it is marked with `s`.
  return named(found, flag?.toLowerCase() === 's' ? name : (unquoted(name) ?? name), nameFor);
}

/** @param {string} path */
function byPath(path) {
  const found = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at));
  return [...new Set(nodes.flatMap((node) => (node instanceof Element ? node : (node?.parentElement ?? []))))];
}
