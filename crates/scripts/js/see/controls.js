// How links, buttons and fields are written.

import { editedText } from '../core/editors.js';
import { lineageOf } from '../core/tree.js';
import { drawnLines, fieldsByWidget, isInWidget, MAY_HAVE_WIDGET } from '../core/widgets.js';
import { isListenedTo } from './clickables.js';
import { headingMarkOf, isFrameLine, JOINED_LENGTH, markItem, ownLine } from './lines.js';
import { declaredNameOf, hintOf, nameOf, shownRoles, spokenText } from './names.js';
import { CHECKED_ROLES, FIELD_ROLES, isControlRole, isEditor, roleOf, statesOf } from './roles.js';
import { idToShow } from './rows.js';
import { isSecret } from './secrets.js';
import { attributeOf, ID_CLOSE, ID_OPEN, quoted, squash, WORDY } from './text.js';
import { isShown } from './visibility.js';

/** @import { Line } from './lines.js' */
/** @import { Walk } from './walk.js' */

/** Options beyond these are counted, unless the select is the region or they are searched for. */
const LISTED_OPTIONS = 30;
const OFFERED_REFS = 50;

/** @param {Element} field */
export function fieldText(field) {
  if (field instanceof HTMLInputElement && field.type === 'file') {
    return [...(field.files ?? [])].map((file) => file.name).join(', ');
  }
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(optionText).join(', ');
  const declared = attributeOf(field, 'aria-valuetext') ?? attributeOf(field, 'aria-valuenow');
  if (declared !== null) return declared;
  if (isEditor(field)) return editedText(field, true).replace(/^\n+|\s+$/g, '');
  return field instanceof HTMLElement ? field.innerText.replace(/\n{2,}/g, '\n').trim() : '';
}

/** @param {HTMLOptionElement} option */
export function optionText(option) {
  return squash(option.label);
}

/**
 * @param {Walk} walk
 * @param {HTMLSelectElement} select
 */
function optionsText(walk, select) {
  const options = [...select.options].filter((option) => !option.hidden && option.style.display !== 'none');
  const wanted = walk.request.find?.toLowerCase();
  const listed = options.filter(
    (option, index) =>
      index < LISTED_OPTIONS ||
      select === walk.root ||
      (wanted && option.label.toLowerCase().includes(wanted)),
  );
  const texts = listed.map((option) => quoted(optionText(option)) + (option.disabled ? ' (disabled)' : ''));
  const rest = options.length - listed.length;
  return `options: ${texts.join(', ')}${rest ? ` and ${rest} more (take a snapshot of this ref)` : ''}`;
}

/**
 * Where a control's ref goes in the text.
 * @param {Walk} walk
 * @param {Element} element
 */
export function refMark(walk, element) {
  walk.met++;
  return walk.request.wordsOnly ? '' : ID_OPEN + idToShow(element, walk.rows) + ID_CLOSE;
}

/**
 * Gives a ref to plain text that is searched for. Nothing may tell that it takes a right click or a drop.
 * @param {Walk} walk
 * @param {string} text
 * @param {import('./look.js').Look} look
 * @param {import('./walk.js').Place} place
 */
export function offerRef(walk, text, { element }, place) {
  if (place.inControl || place.cursor || !isSought(walk, text)) return;
  if (lineageOf(element, 3).some((it) => isListenedTo(it) && it.textContent === element.textContent)) return;
  walk.out.write(` [${refMark(walk, element)}] text: `, { control: true });
}

/**
 * `[ref] role "name" = "value" states`
 * @param {Walk} walk
 * @param {Element} element
 * @param {string} role
 * @param {{name: string, value?: string, through?: Element, hint?: boolean}} parts `through` takes the input
 */
export function controlText(walk, element, role, { name, value = '', through = element, hint = true }) {
  const mark = refMark(walk, through);
  const secret = FIELD_ROLES.has(role) && isSecret(element);
  if (walk.request.wordsOnly) return squash(`${name} ${secret ? '' : value}`);
  shownRoles.set(through, role);
  const words = [`[${mark}]`, role];
  const guess = name || !hint ? '' : hintOf(element);
  if (name || guess) words.push(name ? quoted(name) : `(${guess})`);
  if (value) words.push('=', secret ? '(hidden)' : quoted(value));
  words.push(...statesOf(element, role));
  if (element instanceof HTMLSelectElement && element.length) words.push(optionsText(walk, element));
  return words.join(' ');
}

/**
 * A control that has no content to walk: a native field, an editor, a canvas.
 * @param {Walk} walk
 * @param {Element} element
 * @param {string} role
 * @param {Element} through
 */
export function writeField(walk, element, role, through = element) {
  if (through === element && isInWidget(element) && element.matches(MAY_HAVE_WIDGET)) return;
  const name = nameOf(element, role);
  const value = FIELD_ROLES.has(role) || role === 'listbox' ? fieldText(element) : '';
  // The text after a box without a name is most likely its label.
  const labelFollows = !name && CHECKED_ROLES.has(role);
  if (labelFollows && walk.out.current.control) walk.out.end();
  const text = controlText(walk, element, role, { name, value, through, hint: !labelFollows });
  walk.out.write(` ${text}`, { control: true });
  if (labelFollows) walk.out.gap = ' · ';
  else walk.out.end();
  if (isEditor(element) && !walk.request.wordsOnly && !isSecret(element)) writeEditorsParts(walk, element);
}

/**
 * The controls in an editor's text, such as the boxes of a list of tasks, and the places that are searched for.
 * @param {Walk} walk
 * @param {Element} editor
 */
function writeEditorsParts(walk, editor) {
  const controls = editor.querySelectorAll('input,select,textarea,[role=checkbox]');
  for (const control of [...controls].slice(0, OFFERED_REFS).filter(isShown)) writeField(walk, control, roleOf(control));
  const texts = walk.request.find && walk.request.controlsOnly ? document.createTreeWalker(editor, NodeFilter.SHOW_TEXT) : null;
  for (let node; (node = texts?.nextNode()); ) {
    const [holder, text] = [node.parentElement, squash(node.textContent)];
    if (!holder || !isSought(walk, text) || !isShown(holder)) continue;
    walk.out.write(` [${refMark(walk, holder)}] text ${quoted(text)}`, { control: true });
    walk.out.end();
  }
}

/**
 * Whether plain text is to get a ref, because controls with its words are searched for.
 * @param {Walk} walk
 * @param {string} text
 */
function isSought(walk, text) {
  const { find, controlsOnly } = walk.request;
  return Boolean(find && controlsOnly && squash(text).toLowerCase().includes(squash(find).toLowerCase())) && walk.offeredRefs++ < OFFERED_REFS;
}

/**
 * Whether a control's content is more than its name.
 * @param {Line[]} content
 */
function holdsMore(content) {
  return content.some((line) => line.control || isFrameLine(line));
}

/**
 * The visible text of a control's content, on one line.
 * @param {Line[]} content
 */
function wordsOf(content) {
  if (content.length === 1 && content[0] && !content[0].alone) return content[0].text.trim();
  return content.map((line) => line.text.slice(headingMarkOf(line).length).trim()).join(' ');
}

/**
 * @param {Walk} walk
 * @param {Element} element
 * @param {Line[]} content
 */
export function writeLink(walk, element, content) {
  if (holdsMore(content)) return writeContainer(walk, element, 'link', content);
  let text = wordsOf(content);
  if (!WORDY.test(text)) text = nameOf(element, 'link') || text;
  if (!text) {
    const box = element.getBoundingClientRect();
    if (!box.width && !element.firstElementChild) return;
    text = walk.request.wordsOnly ? '' : `(${hintOf(element) || 'link'})`;
  }
  const mark = refMark(walk, element);
  if (mark) {
    const states = element.getAttributeNames().some((name) => name.startsWith('aria-')) ? statesOf(element, 'link') : [];
    text = `[${text}](${mark})${states.length ? ` (${states.join(', ')})` : ''}`;
  }
  const heading = headingMarkOf(content[0]);
  if (heading) walk.out.append([{ ...ownLine(heading + text), control: true }]);
  else walk.out.write(text, { control: true });
}

/**
 * A button, tab, option or anything else that is named by its content.
 * @param {Walk} walk
 * @param {Element} element
 * @param {string} role
 * @param {Line[]} content
 */
export function writePressable(walk, element, role, content) {
  const field = fieldsByWidget.get(element);
  if (field) return writeWidget(walk, element, field, content);
  if (isInWidget(element) && element.matches(MAY_HAVE_WIDGET)) return;
  // Only now is it known that the pictures in it are part of a name.
  const shown = wordsOf(content).replace(/!\[([^\]]*)\]/g, '$1');
  const structured = content.length > 1 && content.some((line) => line.alone);
  if (structured || shown.length > JOINED_LENGTH || holdsMore(content)) {
    return writeContainer(walk, element, role, content);
  }
  const isField = FIELD_ROLES.has(role);
  // Without a role there is no accessible name to follow, so what it shows comes first.
  const ownWords = !isControlRole(role) && WORDY.test(shown) && !declaredNameOf(element);
  const name = ownWords
    ? fullerNameOf(element, shown) || shown
    : nameOf(element, isControlRole(role) ? role : 'clickable') || (isField ? '' : shown);
  const bare = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  // What a person reads on it is never lost to a different accessible name.
  const differs = !(bare(name).includes(bare(shown)) || shown === `${name} ${name}`);
  const value = isField ? (name && shown.startsWith(`${name} · `) ? shown.slice(name.length + 3) : shown) : differs ? shown : '';
  walk.out.write(` ${controlText(walk, element, role, { name, value })} `, { control: true });
  if (role !== 'clickable') walk.out.end();
}

/**
 * The name of the grid's cell that a bare number fills, such as the date of a calendar's day.
 * @param {Element} element
 * @param {string} shown
 */
function fullerNameOf(element, shown) {
  const cell = /^\d{1,2}$/.test(shown) ? element.closest('[role=gridcell],td') : null;
  const name = cell && squash(cell.textContent) === shown ? declaredNameOf(cell) || squash(attributeOf(cell, 'title')) : '';
  return name.includes(shown) ? name : '';
}

/**
 * A field that the page draws for itself, with what it draws as the value, and then its buttons.
 * @param {Walk} walk
 * @param {Element} widget
 * @param {Element} field
 * @param {Line[]} content
 */
function writeWidget(walk, widget, field, content) {
  const role = roleOf(field);
  const drawn = drawnLines(widget);
  let [name, value] = [nameOf(field, role), drawn.join('\n')];
  if (role === 'combobox') value = [...drawn.map(squash), fieldText(field)].filter(Boolean).join(', ');
  else if (role === 'slider') value = fieldText(field);
  else if (CHECKED_ROLES.has(role) && !name) [name, value] = [squash(value), ''];
  walk.out.write(` ${controlText(walk, field, role, { name, value })}`, { control: true });
  walk.out.append(content.filter((line) => line.control && !line.text.includes(`${ID_CLOSE}] canvas`)));
}

/**
 * A control with other controls or much text in it: its ref, then its content as usual.
 * @param {Walk} walk
 * @param {Element} element
 * @param {string} role
 * @param {Line[]} content
 */
export function writeContainer(walk, element, role, content) {
  const declared = declaredNameOf(element);
  let name = content.some((line) => line.text.includes(declared)) ? '' : declared;
  // A tree's or menu's item is named by its own words, not by the items under it.
  if (!name && /^(?:tree|menu)item$/.test(role) && content[0] && !holdsMore([content[0]])) {
    name = wordsOf(content.splice(0, 1));
  }
  const text = controlText(walk, element, role, { name, hint: false });
  const head = { text: walk.request.wordsOnly ? text : `${text}:`, prose: false, control: true };
  const [first] = content;
  if (first && content.length === 1 && !isFrameLine(first)) {
    const level = headingMarkOf(first);
    first.text = `${level}${head.text} ${first.text.slice(level.length)}`;
    first.control = true;
    walk.out.append(content);
  } else {
    const lines = [head, ...content];
    if (!role.startsWith('scrollable')) markItem(lines);
    walk.out.append(lines);
  }
}

/**
 * Whether the label's text is said as the name of its control.
 * @param {Walk} walk
 * @param {HTMLLabelElement} label
 * @param {Element} control
 */
export function isSaidByControl(walk, label, control) {
  if (walk.root !== document.documentElement && !walk.root.contains(control)) return false;
  const declared = declaredNameOf(control);
  return !declared || declared.includes(squash(spokenText(label, control, true)));
}

/**
 * Whether the element is there only to name the field beside it through `aria-labelledby`.
 * @param {Element} element
 */
export function namesNextField(element) {
  const id = attributeOf(element, 'id');
  if (!id || element.firstElementChild) return false;
  return [element.nextElementSibling, element.previousElementSibling].some((sibling) => {
    if (!sibling || !attributeOf(sibling, 'aria-labelledby')?.split(/\s+/).includes(id)) return false;
    return isControlRole(roleOf(sibling)) && roleOf(sibling) !== 'link' && isShown(sibling);
  });
}
