// Lasting ways to name an element. Each must find only that element, both as a selector of Berth's and as a locator of
// Playwright's, so a way is passed over wherever the two might read a page differently.

import { elementOf } from '../core/ids.js';
import { hasRole } from '../core/spellings.js';
import { allRoots, isLike, isRendered, lineageOf } from '../core/tree.js';
import { labelOf, placeOf } from './captions.js';
import { declaredNameOf, labelsOf, nameOf, withLabelIndex } from './names.js';
import { isSecret } from './secrets.js';
import { attributeOf, squash, tagOf } from './text.js';

/**
 * @typedef {{by: 'role' | 'row' | 'label' | 'testId' | 'text' | 'css', role: string, text: string, isExact: boolean}} Part
 * @typedef {{part: Part, find: () => Element[]}} Way `find` gives all that the part matches in the document
 * @typedef {{origin: string, parts: Part[], selector: string, label: string, within: string, isPositional: boolean, isFillable: boolean, isMasked: boolean}} Locator
 */

const LONGEST_NAME = 80;
const TEXT_INPUT = 'input:is(:not([type]),[type=text],[type=email],[type=tel],[type=url])';

/** The roles that elements have without saying so. */
const NATIVE = new Map([
  ['button', 'button,input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])'],
  ['link', 'a[href]'],
  ['checkbox', 'input[type=checkbox]'],
  ['radio', 'input[type=radio]'],
  ['slider', 'input[type=range]'],
  ['spinbutton', 'input[type=number]'],
  ['combobox', 'select:not([multiple],[size]),input[list]'],
  ['searchbox', 'input[type=search]'],
  ['textbox', `textarea,${TEXT_INPUT},input:is([type=password],[type=date],[type=time],[type=datetime-local],[type=month],[type=week],[type=color])`],
  ['heading', 'h1,h2,h3,h4,h5,h6'],
  ['dialog', 'dialog'],
  ['navigation', 'nav'],
  ['main', 'main'],
  ['table', 'table'],
  ['row', 'tr'],
  ['listitem', 'li'],
  ['article', 'article'],
]);

/** These inputs have a role for some readers and none for others. */
const ROLELESS = 'input:is([type=password],[type=file],[type=date],[type=time],[type=datetime-local],[type=month],[type=week],[type=color])';
const NAMED_BY_CONTENT = /^(?:button|link|heading|tab|option|menuitem\w*|checkbox|radio|switch|treeitem)$/;
const ROWS = /^(?:row|listitem|article)$/;

/** An id or a class that a framework made up, which the next build or load may change. */
const MADE_UP = /\d{2}|[:«»[\]/]|^_|^(?:css|sc|jsx|svelte|ember|react|radix|headlessui|mui|rc)[-_]|[-_]\d|_(?=\w*\d)\w{5,}$/i;
const STATE = /active|focus|hover|selected|checked|open|visible|show|disabled|current|dirty|touched|valid/i;

/** @type {(Document | ShadowRoot)[]} */
let roots = [];

/** @param {string} css */
const all = (css) => roots.flatMap((root) => [...root.querySelectorAll(css)]);

/** @param {string} text */
const quoted = (text) => `"${text.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, (it) => `\\${it.charCodeAt(0).toString(16)} `)}"`;

/** @type {(text: string, wanted: string, isExact: boolean) => boolean} */
const says = (text, wanted, isExact) => (isExact ? text === wanted : text.toLowerCase().includes(wanted.toLowerCase()));

/** @param {Element} element */
function plainRole(element) {
  return attributeOf(element, 'role')?.trim().split(/\s+/)[0] || ([...NATIVE].find(([, css]) => isLike(element, css))?.[0] ?? '');
}

/** @param {string} role */
const withRole = (role) => all([NATIVE.get(role) ?? [], `[role~=${quoted(role)}]`].flat().join()).filter((it) => plainRole(it) === role);

/**
 * Whether a style sheet draws text in the element or its labels, which Playwright counts as part of its name.
 * @param {Element} element
 */
function hasDrawnText(element) {
  const parts = [element, ...labelsOf(element)].flatMap((it) => [it, ...[...Element.prototype.querySelectorAll.call(it, '*')].slice(0, 20)]);
  return parts.some((it) => ['::before', '::after'].some((side) => /"[^"\s]/.test(getComputedStyle(it, side).content)));
}

/**
 * The ways to say a name, the most lasting first: without a count at its end, as a part, and whole.
 * @param {Element} element
 * @param {string} name
 * @returns {[string, boolean][]}
 */
function wordings(element, name) {
  const uncounted = element.lastElementChild && /^(.*\p{L}) ?\(?\d+\)?$/u.exec(name)?.[1];
  const loose = [uncounted || [], name.slice(0, LONGEST_NAME).toWellFormed().replace(/[\s\ufffd]+$/, '')].flat();
  const exact = name.length <= LONGEST_NAME && !hasDrawnText(element) ? [name] : [];
  return [...loose.map((it) => /** @type {[string, boolean]} */ ([it, false])), ...exact.map((it) => /** @type {[string, boolean]} */ ([it, true]))];
}

/**
 * @param {Element} element
 * @returns {Way[]}
 */
function byRole(element) {
  const role = plainRole(element);
  const isHidden = !isRendered(element) || lineageOf(element).some((it) => attributeOf(it, 'aria-hidden') === 'true');
  if (!/^[a-z]+$/.test(role) || /^(?:none|presentation)$/.test(role) || isHidden || isLike(element, ROLELESS) || !hasRole(element, role)) return [];
  const name = nameOf(element);
  const isGiven = declaredNameOf(element) || labelsOf(element).length || name === squash(attributeOf(element, 'title'));
  const isOwn = isGiven || NAMED_BY_CONTENT.test(role) || (!attributeOf(element, 'role') && name === squash(attributeOf(element, 'placeholder')));
  if (!name) return [{ part: { by: 'role', role, text: '', isExact: false }, find: () => withRole(role).filter(isRendered) }];
  if (!isOwn) return [];
  // Working out a name is slow, and a table may have thousands of buttons.
  const word = name.toLowerCase().split(' ')[0] ?? '';
  const mayHaveIt = (/** @type {Element} */ it) =>
    it.childElementCount > 0 || it.hasAttribute('aria-labelledby') || 'value' in it || `${it.textContent} ${it.ariaLabel} ${attributeOf(it, 'title')}`.toLowerCase().includes(word);
  /** @type {[Element, string][] | undefined} */
  let named;
  const peers = () => (named ??= withRole(role).filter((it) => mayHaveIt(it) && isRendered(it)).map((it) => [it, nameOf(it)]));
  return wordings(element, name).map(([text, isExact]) => ({
    part: { by: 'role', role, text, isExact },
    find: () => peers().flatMap(([it, its]) => (says(its, text, isExact) ? it : [])),
  }));
}

/**
 * @param {Element} element
 * @returns {Way[]}
 */
function byLabel(element) {
  const labelText = (/** @type {Element} */ it) => declaredNameOf(it) || squash(labelsOf(it).map((label) => label.textContent).join(' '));
  const text = nameOf(element);
  if (!text || text.length > LONGEST_NAME || !isLike(element, 'input,select,textarea,[aria-label],[aria-labelledby]')) return [];
  const find = (/** @type {boolean} */ isExact) => all('input,select,textarea,button,[aria-label],[aria-labelledby]').filter((it) => says(labelText(it), text, isExact));
  return [false, true].map((isExact) => ({ part: { by: 'label', role: '', text, isExact }, find: () => find(isExact) }));
}

/**
 * @param {Element} element
 * @returns {Way[]}
 */
function byTestId(element) {
  const text = attributeOf(element, 'data-testid');
  return text ? [{ part: { by: 'testId', role: '', text, isExact: true }, find: () => all(`[data-testid=${quoted(text)}]`) }] : [];
}

/**
 * The text is found in the innermost element that has all of it, which stands for this one.
 * @param {Element} element
 * @returns {Way[]}
 */
function byText(element) {
  const text = squash(element.textContent);
  const isField = isLike(element, 'input,select,textarea,table,[contenteditable],[role=grid],[role=combobox],[role=textbox]');
  if (!text || text.length > LONGEST_NAME || isField || isSecret(element)) return [];
  const hasIt = (/** @type {Element} */ it) => (it.textContent ?? '').length < 2000 && squash(it.textContent) === text;
  const find = () => {
    const found = all('body *,:host *').filter(hasIt);
    return [...new Set(found.filter((it) => ![...it.children].some(hasIt)).map((it) => (element.contains(it) ? element : it)))];
  };
  return [{ part: { by: 'text', role: '', text, isExact: true }, find }];
}

/** The first few of an element's classes that it is likely to have again. */
export function lastingClasses(/** @type {Element} */ element) {
  return [...element.classList].filter((it) => !MADE_UP.test(it) && !STATE.test(it)).slice(0, 4);
}

/** @type {(text: string) => Way} */
const cssWay = (text) => ({ part: { by: 'css', role: '', text, isExact: true }, find: () => all(text) });

/**
 * @param {Element} element
 * @returns {Way[]}
 */
function byMarkup(element) {
  const [tag, id] = [CSS.escape(tagOf(element)), attributeOf(element, 'id')];
  const test = (/** @type {string} */ name) => {
    const value = attributeOf(element, name);
    return value && value.length <= 200 ? `[${name}=${quoted(value)}]` : '';
  };
  const choice = isLike(element, '[type=radio],[type=checkbox],button') ? test('value') : '';
  const tests = ['data-test', 'data-cy', 'data-qa', 'name', 'placeholder', 'aria-label', 'title', 'alt', 'for', 'href', 'type'].map(test);
  const classes = lastingClasses(element).map((it) => `.${CSS.escape(it)}`);
  const marks = [...tests, test('name') + choice, ...classes, classes.join('')].filter(Boolean);
  return [...(id && !MADE_UP.test(id) ? [`#${CSS.escape(id)}`] : []), ...new Set(marks.map((it) => tag + it)), tag].map(cssWay);
}

/**
 * The ways to name a row by one of its texts.
 * @param {Element} row
 * @returns {Way[]}
 */
function byRowText(row) {
  const role = plainRole(row);
  if (!ROWS.test(role) || !hasRole(row, role) || nameOf(row)) return [];
  const texts = [];
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (texts.length < 8 && walker.nextNode()) {
    const { textContent, parentElement } = walker.currentNode;
    if (/\S/.test(textContent ?? '') && parentElement && isRendered(parentElement) && !isSecret(parentElement)) texts.push(squash(textContent).slice(0, 60).toWellFormed());
  }
  // A number is often an id, which another run would not have.
  const ordered = [...texts.filter((it) => /\p{L}{2}/u.test(it)), ...texts.filter((it) => !/\p{L}{2}/u.test(it))];
  /** @type {[Element, string][] | undefined} */
  let rows;
  const peers = () => (rows ??= withRole(role).map((it) => [it, squash(it.textContent)]));
  return ordered.map((text) => ({ part: { by: 'row', role, text, isExact: false }, find: () => peers().flatMap(([it, its]) => (says(its, text, false) ? it : [])) }));
}

/**
 * The CSS of each step down to the element by its place, one for each shadow root on the way.
 * @param {Element} element
 * @returns {string[]}
 */
function paths(element) {
  const steps = [];
  for (const it of lineageOf(element).filter((each) => each.getRootNode() === element.getRootNode())) {
    const id = attributeOf(it, 'id');
    const isAnchor = id && !MADE_UP.test(id) && all(`#${CSS.escape(id)}`).length === 1;
    const like = [...(it.parentNode?.children ?? [])].filter((each) => tagOf(each) === tagOf(it));
    steps.unshift(isAnchor ? `#${CSS.escape(id)}` : CSS.escape(tagOf(it)) + (like.length > 1 ? `:nth-of-type(${like.indexOf(it) + 1})` : ''));
    if (isAnchor) return [steps.join(' > ')];
  }
  const root = element.getRootNode();
  return [...(root instanceof ShadowRoot ? paths(root.host) : []), steps.join(' > ')];
}

/**
 * @param {Element} element
 * @param {Way[]} ways
 * @returns {Part[] | undefined}
 */
function firstUnique(element, ways) {
  const isOnly = (/** @type {Element[]} */ found, /** @type {Element} */ wanted) => found.length === 1 && found[0] === wanted;
  /** @type {[Part, Element[]][]} */
  const tried = [];
  for (const { part, find } of ways) {
    const found = find();
    if (isOnly(found, element)) return [part];
    if (found.includes(element)) tried.push([part, found]);
  }
  for (const around of tried.length ? lineageOf(element).slice(1, 25).filter((it) => !isLike(it, 'html,body')) : []) {
    const isInside = (/** @type {Element} */ it) => it !== around && (around.contains(it) || (it.getRootNode() !== around.getRootNode() && lineageOf(it).includes(around)));
    const [inner] = tried.find(([, found]) => isOnly(found.filter(isInside), element)) ?? [];
    if (!inner) return undefined;
    const landmarks = /^(?:dialog|alertdialog|navigation|main|menu|listbox|tabpanel|group|region|toolbar|tablist)$/.test(plainRole(around)) ? byRole(around) : [];
    const outer = [...byTestId(around), ...byRowText(around), ...landmarks, ...byMarkup(around)].find(({ find }) => isOnly(find(), around));
    if (outer) return [outer.part, inner];
  }
  return undefined;
}

/** @param {Part} part */
function spelled({ by, role, text, isExact }) {
  if (by === 'css') return text;
  if (by === 'role' || by === 'row') return `role=${role}${text ? `[name=${quoted(text)}${isExact ? 's' : ''}]` : ''}`;
  return `${by.toLowerCase()}=${quoted(text)}`;
}

/**
 * @param {Element} element
 * @returns {Locator}
 */
export function locate(element) {
  roots = allRoots();
  try {
    const lasting = withLabelIndex(() => {
      const roles = byRole(element);
      const [named, unnamed] = [roles.filter((it) => it.part.text), roles.filter((it) => !it.part.text)];
      const others = [...byLabel(element), ...byTestId(element), ...(named.length ? [] : byText(element))];
      return firstUnique(element, [...named, ...others]) ?? firstUnique(element, [...byMarkup(element).slice(0, -1), ...unnamed, ...byMarkup(element).slice(-1)]);
    });
    const parts = lasting ?? paths(element).map((it) => cssWay(it).part);
    const box = Element.prototype.getBoundingClientRect.call(element);
    const isWhole = isLike(element, 'input:is([type=date],[type=time],[type=datetime-local],[type=month],[type=week],[type=color],[type=range])');
    // Outside a form, a field is often a search that listens for keys.
    const isPlain = isLike(element, 'form :is(input,textarea):not([role],[aria-autocomplete],[maxlength="1"],[readonly])');
    const isFaint = !isRendered(element) || box.width < 4 || getComputedStyle(element).opacity === '0' || getComputedStyle(element).pointerEvents === 'none';
    const isMasked = isLike(element, 'input:is([type=checkbox],[type=radio])') && isFaint;
    const [label, within] = [labelOf(element), placeOf(element)];
    return { origin: window === top ? '' : origin, parts, selector: parts.map(spelled).join(' >> '), label, within, isPositional: !lasting, isFillable: isWhole || isPlain, isMasked };
  } finally {
    roots = [];
  }
}

export function locatorOf(/** @type {number} */ id) {
  const element = elementOf(id);
  const box = element instanceof HTMLLabelElement ? element.control : element;
  const isToggle = box?.matches('input[type=checkbox],[role=checkbox],[role=switch],[role=menuitemcheckbox]');
  return { ...locate(element), wasOn: isToggle ? box?.matches(':checked,[aria-checked=true]') : null };
}

export function cssOf(/** @type {number} */ id) {
  return cssFor(elementOf(id));
}

/** Names an element by CSS alone, as a frame must be, and as a box is best found in the source. */
export function cssFor(/** @type {Element} */ element) {
  roots = allRoots();
  const css = byMarkup(element).find(({ find }) => find().length === 1)?.part.text ?? paths(element).join(' >> ');
  roots = [];
  return css;
}
