// What an element is, in one word, and the states that it is in.

import { fieldsByWidget } from '../core/widgets.js';
import { attributeOf, tagOf } from './text.js';

/** Controls that hold a value rather than content. */
export const FIELD_ROLES = new Set(
  'textbox searchbox combobox spinbutton slider date time datetime month week color file'.split(' '),
);
export const CHECKED_ROLES = new Set('checkbox radio switch menuitemcheckbox menuitemradio'.split(' '));
/** Controls that are named by their content. */
export const PRESSED_ROLES = new Set([...CHECKED_ROLES, ...'button link tab menuitem option treeitem'.split(' ')]);
const STRUCTURE_ROLES = new Set(
  `heading dialog alertdialog table grid treegrid row cell gridcell columnheader rowheader listitem
   article img image progressbar meter listbox none presentation`.split(/\s+/),
);

/** @type {Map<string, string>} */
const ROLE_BY_TAG = new Map(
  Object.entries({
    article: 'article',
    button: 'button',
    dialog: 'dialog',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    img: 'image',
    li: 'listitem',
    meter: 'meter',
    progress: 'progressbar',
    table: 'table',
    td: 'cell',
    textarea: 'textbox',
    th: 'columnheader',
    tr: 'row',
  }),
);

/** @type {Record<string, string>} */
const ROLE_BY_INPUT_TYPE = {
  button: 'button',
  checkbox: 'checkbox',
  color: 'color',
  date: 'date',
  'datetime-local': 'datetime',
  file: 'file',
  image: 'button',
  month: 'month',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
  time: 'time',
  week: 'week',
};

/** @param {string} role */
export function isControlRole(role) {
  return PRESSED_ROLES.has(role) || FIELD_ROLES.has(role) || role === 'listbox';
}

/**
 * The element's role, or '' when it has none that a snapshot shows.
 * @param {Element} element
 * @returns {string}
 */
export function roleOf(element) {
  const field = fieldsByWidget.get(element);
  if (field) return roleOf(field);
  const native = nativeRoleOf(element);
  const declared = attributeOf(element, 'role')
    ?.toLowerCase()
    .split(/\s+/)
    .find((role) => isControlRole(role) || STRUCTURE_ROLES.has(role));
  // A control stays one whatever else the page calls it.
  if (!declared || (isControlRole(native) && !isControlRole(declared))) return native;
  if (declared === 'none' || declared === 'presentation') return '';
  return declared === 'img' ? 'image' : declared;
}

/**
 * Of an element that is known to have no attribute which could change it.
 * @param {Element} element
 * @param {string} tag
 */
export function ordinaryRoleOf(element, tag) {
  return tag === 'a' && element.hasAttribute('href') ? 'link' : (ROLE_BY_TAG.get(tag) ?? '');
}

/** @param {Element} element */
function nativeRoleOf(element) {
  const tag = tagOf(element);
  if (tag === 'a' || tag === 'area') {
    if (element.hasAttribute('href') || element.hasAttribute('xlink:href')) return 'link';
  } else if (tag === 'input' && element instanceof HTMLInputElement) {
    if (element.list && /^(?:text|search|url|tel|email)$/.test(element.type)) return 'combobox';
    if (element.type === 'checkbox' && element.hasAttribute('switch')) return 'switch';
    return ROLE_BY_INPUT_TYPE[element.type] ?? 'textbox';
  } else if (tag === 'select' && element instanceof HTMLSelectElement) {
    return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  } else if (tag === 'summary' && element.parentElement instanceof HTMLDetailsElement) {
    return 'button';
  }
  if (isChartMark(element)) return 'image';
  return isEditor(element) ? 'textbox' : (ROLE_BY_TAG.get(tag) ?? '');
}

/**
 * Whether this is the outermost element of something editable.
 * @param {Element} element
 */
export function isEditor(element) {
  if (attributeOf(element, 'contenteditable') === null && tagOf(element) !== 'body') return false;
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return false;
  return element === document.body || !element.parentElement?.isContentEditable;
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
export function isDisabled(element) {
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  const closest = (/** @type {string} */ selector) => Element.prototype.closest.call(control, selector);
  if (Element.prototype.matches.call(control, ':disabled') || closest('button:disabled')) return true;
  if (attributeOf(closest('[aria-disabled]') ?? control, 'aria-disabled') === 'true') return true;
  const root = control.getRootNode();
  return root instanceof ShadowRoot && isDisabled(root.host);
}

const SELECTED_CLASS = /(?:^|\s)(?:[a-z\d]+[-_]+)*(?<!(?:not|non|un|in|enter|leave|exit|appear)[-_]+)(?:selected|active|checked|chosen)(?:\s|$)/i;

/** @type {Map<string, {sheets: number, isForPress: boolean}>} */
const judgedMarks = new Map();

/**
 * Whether the style sheets use a class only together with `:active`. It then gives the look of a press, and marks no choice.
 * @param {string} mark
 */
function isForPress(mark) {
  const sheets = document.styleSheets.length;
  if (judgedMarks.get(mark)?.sheets !== sheets) {
    const names = new RegExp(`\\.${mark}(?![\\w-])`);
    /** @type {(rules: CSSRuleList) => string[]} */
    const uses = (rules) => [...rules].flatMap((it) => (it instanceof CSSStyleRule && names.test(it.selectorText) ? [it.cssText] : it instanceof CSSGroupingRule ? uses(it.cssRules) : []));
    const all = [...document.styleSheets].flatMap((sheet) => {
      try {
        return uses(sheet.cssRules);
      } catch {
        // It is another origin's.
        return [];
      }
    });
    judgedMarks.set(mark, { sheets, isForPress: all.length > 0 && all.every((it) => it.includes(':active')) });
  }
  return judgedMarks.get(mark)?.isForPress;
}

/**
 * Many pages mark what is chosen with a class and nothing else.
 * @param {Element} element
 * @param {string} role
 */
function looksSelected(element, role) {
  if (!/^(?:clickable|draggable|button|tab|option|treeitem)$/.test(role)) return false;
  const classes = attributeOf(element, 'class')?.slice(0, 300) ?? '';
  const mark = SELECTED_CLASS.exec(classes)?.[0].trim();
  if (!mark || (/[-_]active$/i.test(mark) && isForPress(mark))) return false;
  return ['selected', 'pressed', 'checked', 'expanded'].every((name) => attributeOf(element, `aria-${name}`) === null);
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {string[]}
 */
export function statesOf(element, role) {
  const aria = (/** @type {string} */ name) => attributeOf(element, `aria-${name}`);
  const states = [];
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    if (element.indeterminate && element.type === 'checkbox') states.push('mixed');
    else if (element.checked) states.push('checked');
  } else if (aria('checked') === 'mixed' || aria('pressed') === 'mixed') states.push('mixed');
  else if (aria('checked') === 'true') states.push('checked');
  if (aria('pressed') === 'true') states.push('pressed');
  if (aria('selected') === 'true') states.push('selected');
  if ((aria('current') || 'false') !== 'false') states.push('current');
  if (!states.length && looksSelected(element, role)) states.push('selected');

  if (role === 'treeitem' && levelOf(element) > 1) states.push(`level ${levelOf(element)}`);

  const details = tagOf(element) === 'summary' ? element.parentElement : null;
  const expanded = details instanceof HTMLDetailsElement ? String(details.open) : aria('expanded');
  if (expanded === 'true') states.push('expanded');
  if (expanded === 'false') states.push('collapsed');

  if (role === 'link' ? aria('disabled') === 'true' : isDisabled(element)) states.push('disabled');
  if (FIELD_ROLES.has(role) || CHECKED_ROLES.has(role) || role === 'listbox') {
    // On a combobox the attribute only keeps keys out: it can still be chosen from.
    const locked = element.hasAttribute('readonly') && role !== 'combobox';
    if (locked || aria('readonly') === 'true') states.push('readonly');
    if (element.hasAttribute('required') || aria('required') === 'true') states.push('required');
    if ((aria('invalid') || 'false') !== 'false' || element.matches(':user-invalid')) states.push('invalid');
  }
  return states;
}

/** @param {Element} item of a tree */
function levelOf(item) {
  let level = 1;
  for (let group = item.parentElement?.closest('[role=group],[role=tree]'); group?.role === 'group'; level++) {
    group = group.parentElement?.closest('[role=group],[role=tree]');
  }
  return Number(attributeOf(item, 'aria-level')) || level;
}

/**
 * A bar or a point that says its value to screen readers.
 * @param {Element} element
 */
export function isChartMark(element) {
  return element instanceof SVGGeometryElement && element.role === 'graphics-symbol' && Boolean(element.ariaLabel);
}
