// Lists, checkboxes and radio buttons.

import { elementOf, idOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { DIALOGS } from '../core/tags.js';
import { isLike, isRendered, lineageOf } from '../core/tree.js';
import { drawnLines, widgetOf } from '../core/widgets.js';
import { fieldText, optionText } from '../see/controls.js';
import { nameOf } from '../see/names.js';
import { roleOf } from '../see/roles.js';
import { currentElement } from '../see/rows.js';
import { attributeOf, shortened, squash } from '../see/text.js';
import { isShown } from '../see/visibility.js';
import { named, nextFrame } from './aim.js';
import { announceChange, fieldFor } from './field.js';
import { controlOf, formOf, isSubmitter, submitterOf } from './forms.js';
import { focusedElement } from './guard.js';
import { floatingAround, rowsHangingFrom } from './popups.js';

/** @import { Named, NotYet } from './aim.js' */

const OPTION_ROLES = '[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]';
const SHEET_CHOICES = ['[role=radio],input[type=radio]', 'button'];
const LISTED_CHOICES = 20;

/**
 * The one candidate that `wanted` names. Exact words beat loose ones, and a label beats a value.
 * @template T
 * @param {T[]} candidates
 * @param {string} wanted
 * @param {(candidate: T) => (string | null)[]} namesOf
 * @returns {T | undefined}
 */
function pick(candidates, wanted, namesOf) {
  const names = candidates.map(namesOf);
  for (const form of [String, (/** @type {string} */ text) => squash(text).toLowerCase()]) {
    for (const rank of [0, 1]) {
      const found = names.findIndex((it) => typeof it[rank] === 'string' && form(it[rank]) === form(wanted));
      if (found >= 0) return candidates[found];
    }
  }
  return undefined;
}

/**
 * @param {string} wanted
 * @param {string[]} labels
 * @returns {NotYet}
 */
function noSuchChoice(wanted, labels) {
  const near = labels.filter((label) => label.toLowerCase().includes(wanted.toLowerCase()));
  const options = [...new Set([...near, ...labels])].slice(0, LISTED_CHOICES).map((it) => shortened(it, 60));
  return { not: 'noSuchOption', wanted: shortened(wanted, 60), options, more: labels.length - options.length };
}

/** How a field takes a value, and the id of the element that does. */
export function fieldKind(/** @type {number} */ id) {
  const control = controlOf(currentElement(id));
  const kinds = /** @type {const} */ ([
    ['select', 'select'],
    ['check', 'input[type=checkbox],[role=checkbox],[role=switch],[role=menuitemcheckbox]'],
    ['radio', 'input[type=radio],[role=radio],[role=radiogroup],fieldset:has(input[type=radio])'],
    ['slider', '[role=slider]:not(input),[role=spinbutton]:is(input[readonly],:not(input,[contenteditable=true],:has(input)))'],
    ['list', '[role=listbox],[role=combobox]:not(input,textarea),[role=combobox]:is([readonly],[aria-readonly=true]),button[aria-haspopup],button[aria-expanded],[role=button][aria-haspopup],div:has(> select,> input[type=hidden])'],
  ]);
  const found = kinds.find(([, selector]) => control.matches(selector))?.[0] ?? (isSubmitter(control) ? 'submit' : 'text');
  // A box around a field that can be typed into takes any text.
  const kind = found === 'list' && control.matches('[role=combobox]:not(input),div:not([role])') && fieldFor(control)?.matches(':read-write') ? 'text' : found;
  return { ...named(control), kind, takesText: fieldFor(control) !== null && !control.matches('[readonly],[aria-readonly=true]'), suggests: roleOf(control) === 'combobox' };
}

/**
 * Selects what a person would in the list's popup.
 * @param {number} id
 * @param {string[]} values
 * @returns {NotYet | string[]} the labels
 */
export function choose(id, values) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  if (!select.multiple && values.length !== 1) return { not: 'takesOneOption' };
  const options = [...select.options].filter((option) => !option.hidden);
  /** @type {HTMLOptionElement[]} */
  const chosen = [];
  for (const value of values) {
    const option = pick(options, value, (it) => [optionText(it), it.value]);
    if (!option) return noSuchChoice(value, options.map(optionText));
    if (option.matches(':disabled')) return { not: 'optionDisabled', label: optionText(option) };
    chosen.push(option);
  }
  select.focus({ preventScroll: true });
  if ([...select.options].some((option) => option.selected !== chosen.includes(option))) {
    for (const option of select.options) option.selected = chosen.includes(option);
    announceChange(select);
  }
  return options.filter((it) => chosen.includes(it)).map(optionText);
}

export function chosen(/** @type {number} */ id) {
  return [.../** @type {HTMLSelectElement} */ (elementOf(id)).selectedOptions].map(optionText);
}

/**
 * Finds an option of a list that the page draws itself.
 * @param {number} id
 * @param {string} value
 */
export function findOption(id, value) {
  const list = elementOf(id);
  const owned = ['aria-controls', 'aria-owns'].flatMap((name) => list.getAttribute(name)?.split(/\s+/) ?? []);
  const shown = queryAll(OPTION_ROLES).filter(isShown);
  const own = shown.filter((it) => lineageOf(it).some((above) => above === list || owned.includes(above.id)));
  // A popup that is tied to nothing is taken for this list's, unless it is a list in its own right.
  const loose = list.matches('[role=listbox],[aria-expanded=false]') ? [] : shown.filter((it) => !standingOptions.has(it));
  const marked = [own, loose].find((it) => it.length > 0) ?? popupRows(list, owned);
  const options = marked ?? guessedOptions(list, owned);
  const labelOf = (/** @type {Element} */ it) => nameOf(it, 'option');
  const option = pick(options, value, (it) => [labelOf(it), it.getAttribute('data-value') ?? it.getAttribute('value')]) ?? optionWithPart(options, value);
  search.isUnmarked = !marked;
  for (const each of options) search.labels.add(labelOf(each));
  search.lastSeen = options.at(-1) ?? null;
  const open = options.length > 0;
  // Clicking a chosen option again would take it out, if the list still offers it.
  const held = pick(drawnChoices(list), value, (it) => [it]);
  if (held) return { open, found: { id, label: held, selected: true } };
  if (!option) return { open, found: noSuchChoice(value, [...search.labels]) };
  const selected = option.matches('[aria-multiselectable=true] [aria-selected=true]');
  return { open, found: { id: idOf(option), label: labelOf(option), selected } };
}

/**
 * The options of a list that marks none, by the first guess that finds any.
 * @param {Element} list
 * @param {string[]} owned
 */
function guessedOptions(list, owned) {
  // Another list's popup may hang over a closed list while it fades.
  const isOthers = (/** @type {Element} */ row) => list.matches('[aria-expanded=false]') && lineageOf(row).some((it) => standingOptions.has(it));
  for (const guess of [() => unmarkedOptions(list, owned), () => rowsHangingFrom(list).filter((it) => !isOthers(it)), choicesInDialog]) {
    const found = guess();
    if (found.length > 0) return found;
  }
  return [];
}

/**
 * The only option of which one part says just this, as "Portugal" beside "+351".
 * @param {Element[]} options
 * @param {string} wanted
 */
function optionWithPart(options, wanted) {
  const says = (/** @type {Node} */ it) => squash(it.textContent).toLowerCase() === squash(wanted).toLowerCase();
  // Words that a search has highlighted are no part of their own.
  const isPart = (/** @type {Node} */ it) => says(it) && !(it instanceof Element && it.matches('mark,b,strong,em,u')) && !/^\s*\p{L}/u.test(it.nextSibling instanceof Text ? it.nextSibling.data : '');
  const bare = (/** @type {Element} */ it) => nameOf(it, 'option').replace(/\s*\([^()]*\)$|\s+\+\d+$/u, '').toLowerCase();
  const hasPart = (/** @type {Element} */ it) => [...it.childNodes, ...it.querySelectorAll('*')].some(isPart);
  const [only, other] = options.filter((it) => (/\p{L}/u.test(wanted) && bare(it) === squash(wanted).toLowerCase()) || hasPart(it));
  return other ? undefined : only;
}

/** The radio buttons, or else the buttons, of a sheet that has opened since the search began. */
function choicesInDialog() {
  const isNew = (/** @type {Element} */ it) => !standingOptions.has(it) && lineageOf(it).some((each) => isLike(each, DIALOGS)) && isShown(it);
  return SHEET_CHOICES.map((kind) => queryAll(kind).filter(isNew)).find((it) => it.length > 0) ?? [];
}

/**
 * What can be chosen in a list's own popup whose rows are not options: links, buttons, or the rows of a grid.
 * @param {Element} list
 * @param {string[]} owned
 */
function popupRows(list, owned) {
  const root = /** @type {Document | ShadowRoot} */ (list.getRootNode());
  const popups = [...owned.flatMap((id) => root.getElementById(id) ?? []), ...(list.matches('[role=listbox]') ? [list] : [])];
  const rows = (/** @type {string} */ kind) => popups.flatMap((it) => [...it.querySelectorAll(kind)]).filter(isShown);
  return ['[role=gridcell]', 'a[href]', 'li', 'button'].map(rows).find((it) => it.length > 0);
}

/**
 * Closes a list that is still open by leaving its field, if Escape might close a dialog around it too.
 * @param {number} id
 * @param {boolean} isSecondTry Escape did nothing where the focus was, so the field is given that
 * @returns {boolean} whether Escape is to close it
 */
export function leaveOrEscape(id, isSecondTry) {
  const [list, focused] = [elementOf(id), focusedElement()];
  const row = search.lastSeen;
  const popup = row && !list.matches('[role=listbox]') && !standingOptions.has(row) && isShown(row) ? floatingAround(row, list) : null;
  if (list.matches('[aria-expanded=false]') || !(popup || list.matches('[aria-expanded=true]'))) return false;
  if (!lineageOf(list).some((it) => isLike(it, DIALOGS))) {
    if (!isSecondTry) return true;
    if (lineageOf(focused).includes(list)) return false;
    if (list instanceof HTMLElement) list.focus({ preventScroll: true });
    return true;
  }
  if (!isSecondTry && popup && lineageOf(focused).includes(popup)) return true;
  if (focused instanceof HTMLElement) focused.blur();
  return false;
}

/**
 * The rows of a popup that keeps its roles in a hidden list beside them.
 * @param {Element} list
 * @param {string[]} owned
 */
function unmarkedOptions(list, owned) {
  const root = /** @type {Document | ShadowRoot} */ (list.getRootNode());
  const popup = owned.map((id) => root.getElementById(id)?.parentElement).find(Boolean);
  if (!popup || popup.contains(list) || popup.contains(document.body) || list.matches('[aria-expanded=false]')) return [];
  const hasText = (/** @type {Element} */ it) => [...it.childNodes].some((node) => node instanceof Text && /\S/.test(node.data));
  return [...popup.querySelectorAll('*')].filter((it) => hasText(it) && getComputedStyle(it).cursor === 'pointer' && isShown(it));
}

/**
 * What a list's widget shows as chosen.
 * @param {Element} list
 */
function drawnChoices(list) {
  const widget = widgetOf(list);
  return widget ? drawnLines(widget).map(squash) : [];
}

/**
 * Moves a list that makes its rows as they come into view: to its start, and then down by a screen.
 * @returns {Promise<boolean>} whether there may be new rows
 */
export async function scrollOptions() {
  const scrolls = (/** @type {Element} */ it) => it.scrollHeight > it.clientHeight + 8 && getComputedStyle(it).overflowY !== 'visible';
  const scroller = lineageOf(search.lastSeen).slice(1, 7).find((it) => !it.contains(document.body) && scrolls(it));
  if (!scroller) return false;
  const before = scroller.scrollTop;
  scroller.scrollTo({ top: search.rewound || before === 0 ? before + scroller.clientHeight : 0, behavior: 'instant' });
  search.rewound = true;
  await nextFrame();
  await nextFrame();
  return scroller.scrollTop !== before;
}

/**
 * Whether a list that the page draws shows these choices. A menu keeps no choice, so it always does.
 * @param {number} id
 * @param {string[]} labels
 * @returns {string | null} what it shows instead
 */
export function showsInstead(id, labels) {
  const list = elementOf(id);
  if (roleOf(list) !== 'combobox' && !list.matches('[role=listbox]:has([aria-selected])')) {
    // A sheet that stays open is waiting for its OK.
    const row = search.isUnmarked ? search.lastSeen : null;
    const isWaiting = row !== null && isShown(row) && lineageOf(row).some((it) => isLike(it, DIALOGS) && !lineageOf(list).includes(it));
    return isWaiting ? shortened(squash(drawnLines(list).join(', ')), 200) : null;
  }
  const marked = [...list.querySelectorAll('[aria-selected=true],[aria-checked=true]')].map((it) => nameOf(it));
  const own = list.matches('[role=listbox]') ? marked : [...drawnChoices(list), fieldText(list)];
  if (!own.some(Boolean)) own.push(...choicesApart(list));
  const shown = squash(own.filter(Boolean).join(', '));
  const [text, short] = [shown.toLowerCase(), own.map((it) => squash(it).toLowerCase()).filter(Boolean)];
  // The option may say more than the closed list does, as "Austria +43" for "Austria".
  const words = (/** @type {string} */ it) => ` ${it.replace(/[^\p{L}\p{N}]+/gu, ' ').trim()} `;
  const shows = (/** @type {string} */ label) =>
    words(text).includes(words(label)) || short.some((it) => words(label).startsWith(words(it)));
  return labels.every((label) => shows(label.toLowerCase())) ? null : shortened(shown, 200);
}

/**
 * What is chosen in a list that takes several and empties its field: by its popup, or else by the words beside the field.
 * @param {Element} list
 * @returns {string[]}
 */
function choicesApart(list) {
  const root = /** @type {Document | ShadowRoot} */ (list.getRootNode());
  const popup = root.getElementById(list.getAttribute('aria-controls') ?? '');
  const marked = [...(popup?.querySelectorAll('[aria-multiselectable=true] [aria-selected=true]') ?? [])];
  if (marked.length) return marked.map((it) => it.textContent ?? '');
  const isOwn = (/** @type {Element} */ it) => !isLike(it, 'body,form,main') && it.querySelectorAll('input:not([type=hidden]),textarea').length <= 1;
  const box = lineageOf(list).slice(1, 3).findLast(isOwn);
  return box ? drawnLines(box) : [];
}

/** @param {number} id */
export function sliderValue(id) {
  return parseFloat(attributeOf(elementOf(id), 'aria-valuenow') ?? fieldText(elementOf(id)));
}

/**
 * The options that were shown before a list was opened.
 * @type {WeakSet<Element>}
 */
let standingOptions = new WeakSet();

/**
 * What the search for an option has met.
 * @type {{labels: Set<string>, lastSeen: Element | null, rewound: boolean, isUnmarked: boolean}}
 */
let search = { labels: new Set(), lastSeen: null, rewound: false, isUnmarked: false };

export function noteOptions() {
  standingOptions = new WeakSet(queryAll([OPTION_ROLES, ...SHEET_CHOICES].join()).filter(isShown));
  search = { labels: new Set(), lastSeen: null, rewound: false, isUnmarked: false };
}

export function isChecked(/** @type {number} */ id) {
  return elementOf(id).matches(':checked,[aria-checked=true]');
}

/**
 * The button of that label or value in a radio group, given the group or any of its buttons.
 * @param {number} id
 * @param {string} value
 * @returns {NotYet | Named}
 */
export function findRadio(id, value) {
  const given = elementOf(id);
  const all = queryAll('input[type=radio],[role=radio]');
  const group = given.matches('[role=radio]') ? (given.closest('[role=radiogroup]') ?? given) : given;
  const buttons = all.filter((it) =>
    given instanceof HTMLInputElement
      ? it instanceof HTMLInputElement && it.name === given.name && it.form === given.form
      : group.contains(it),
  );
  const button = pick(buttons, value, (it) => [nameOf(it), it.getAttribute('value')]);
  return button ? named(button) : noSuchChoice(value, buttons.map((it) => nameOf(it)));
}

/** The button that Enter would press in the form of this field. */
export function submitButton(/** @type {number} */ id) {
  const button = submitterOf(formOf(elementOf(id)));
  return button && isRendered(button) ? idOf(button) : null;
}
