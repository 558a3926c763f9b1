// Readies a field for text.

import { editedText } from '../core/editors.js';
import { isPlain, isTerminal, takesText } from '../core/fields.js';
import { elementOf, elementsById, idOf } from '../core/ids.js';
import { DIALOGS } from '../core/tags.js';
import { allRoots, isLike, isRendered, lineageOf, shadowOf } from '../core/tree.js';
import { drawnLines, editorOf, isConcealed, widgetOf } from '../core/widgets.js';
import { describe } from '../see/names.js';
import { isDisabled } from '../see/roles.js';
import { currentElement } from '../see/rows.js';
import { isSecret } from '../see/secrets.js';
import { boxesOf, elementAt, findPoint, hitGrade, nextFrame, pointsIn, surfacesOf } from './aim.js';
import { noteWordsBeside } from './beside.js';
import { expectEmptying, focusedElement, guardTyping, holdsFocus, takeFocus } from './guard.js';
import { noteStandIn, offersChoices } from './stand_ins.js';
import { noteEdit } from './unsent.js';

/** Inputs that take a whole value rather than keys, each with an example of one. */
export const VALUE_EXAMPLES = new Map([
  ['date', '2031-12-24'],
  ['time', '18:30'],
  ['datetime-local', '2031-12-24T18:30'],
  ['month', '2031-12'],
  ['week', '2031-W52'],
  ['color', '#ff8800'],
  ['range', '5'],
]);

/**
 * @param {Element} element
 * @returns {HTMLElement[]}
 */
function fieldsIn(element) {
  const shadow = shadowOf(element);
  const within = [...element.querySelectorAll('*'), ...(shadow ? allRoots(shadow) : []).flatMap((it) => [...it.querySelectorAll('*')])];
  return within.filter(takesText).filter((it) => !it.parentElement?.isContentEditable && isRendered(it));
}

/**
 * The field that `element` is, labels, lies in or wraps.
 * @param {Element} element
 * @returns {HTMLElement | null}
 */
export function fieldFor(element) {
  const own = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  if (takesText(own)) {
    if (isPlain(own)) return own;
    return lineageOf(own).filter(takesText).find((it) => !it.parentElement?.isContentEditable) ?? own;
  }
  const [only, other] = fieldsIn(element);
  return only && !other ? only : null;
}

/**
 * @param {HTMLElement} field
 * @returns {string}
 */
export function textIn(field) {
  const boxes = boxesTypedInto.get(field);
  if (boxes?.length) return boxes.map((box) => (isPlain(box) ? box.value : box.textContent)).join(isSegment(field) ? ' ' : '');
  const editor = editorOf(field);
  if (editor) return drawnLines(editor).join('\n');
  return isPlain(field) ? field.value : editedText(field);
}

/**
 * Like `hitGrade`, but a widget may draw its own label or placeholder over its field.
 * @param {HTMLElement} field
 * @param {Element | null} hit
 * @returns {number}
 */
function fieldGrade(field, hit) {
  if (hitGrade(field, hit) > 0) return 2;
  const lineage = lineageOf(hit);
  const widget = lineageOf(field).slice(1, 4).find((it) => lineage.includes(it));
  if (!widget || widget.matches('html,body,form,main')) return 0;
  const layered = lineage.slice(0, lineage.indexOf(widget)).some((it) => getComputedStyle(it).position === 'fixed');
  return !layered && fieldsIn(widget).length === 1 ? 2 : 0;
}

/**
 * @param {number} id
 * @param {ScrollLogicalPosition | null} align
 */
export function aimField(id, align) {
  const element = currentElement(id);
  const field = fieldFor(element);
  if (!field) {
    return { identity: describe(element), not: element instanceof HTMLSelectElement ? 'listTakesNoText' : 'takesNoText' };
  }
  const about = { id: idOf(field), identity: describe(field) };
  if (isDisabled(field)) return { ...about, not: 'disabled' };
  if (field.matches('[readonly],[aria-readonly=true]')) return { ...about, not: 'readOnly' };
  // Some editors take their keys in a field that has no size.
  const sizeless = isRendered(field) && boxesOf(field).length === 0;
  const shown = widgetOf(field) || (sizeless && lineageOf(field).slice(1, 4).find((it) => boxesOf(it).length > 0)) || field;
  return { ...about, ...findPoint(shown, align, (hit) => fieldGrade(field, hit)) };
}

/**
 * What each field held before it was last typed into.
 * @type {WeakMap<Element, string>}
 */
export const textsBefore = new WeakMap();

/** @type {WeakMap<Element, HTMLElement[]>} */
const boxesTypedInto = new WeakMap();

/**
 * A box may take more, so that a whole code can be pasted into it, and still show one letter.
 * @param {HTMLInputElement} box
 */
function holdsOneLetter(box) {
  if (box.maxLength === 1 || (box.getAttribute('size') === '1' && box.offsetWidth < 100)) return takesText(box);
  return box.autocomplete === 'one-time-code' && box.offsetWidth < box.offsetHeight * 2.5;
}

/**
 * The row of boxes, one for each letter of a code, that starts with `field`. Empty if it is no such box.
 * @param {Element} field
 */
function codeBoxesFrom(field) {
  if (!(field instanceof HTMLInputElement) || !holdsOneLetter(field)) return [];
  const rows = lineageOf(field).slice(1, 5).map((it) => [...it.querySelectorAll('input')].filter((box) => holdsOneLetter(box) && isRendered(box)));
  const row = rows.reduce((longest, it) => (it.length > longest.length && it.length <= 16 ? it : longest), []);
  return row.length >= 3 && row.at(-1) !== field ? row.slice(row.indexOf(field)) : [];
}

/**
 * Whether a field is one part of a date or a time that the page draws.
 * @param {Element} field
 */
export function isSegment(field) {
  return field.matches('[role=spinbutton][contenteditable]');
}

/**
 * The parts of a date, a time or a number, from `field` on, if the text is too long for `field` alone.
 * @param {Element} field
 * @param {number} letters
 * @returns {HTMLElement[]}
 */
function segmentsFrom(field, letters) {
  const roomOf = (/** @type {Element} */ it) => (isSegment(it) ? 4 : it instanceof HTMLInputElement && it.maxLength > 1 && it.maxLength <= 5 ? it.maxLength : 0);
  if (!roomOf(field) || letters <= roomOf(field)) return [];
  const { top } = field.getBoundingClientRect();
  const isPart = (/** @type {Element} */ it) => roomOf(it) > 0 && Math.abs(it.getBoundingClientRect().top - top) < 4;
  const row = lineageOf(field).slice(1, 4).map(fieldsIn).find((it) => it.length > 1 && it.every(isPart)) ?? [];
  return row.slice(row.findIndex((it) => it === field));
}

/**
 * Gives the field the focus, and puts the caret where the text is to go.
 * @param {number} id
 * @param {'end' | 'all' | 'caret'} where
 * @param {number} letters how many the text has
 */
export function enterField(id, where, letters) {
  const field = /** @type {HTMLElement} */ (elementOf(id));
  const hadSelection = holdsFocus(field) && getSelection()?.type === 'Range';
  const boxes = letters > 1 ? codeBoxesFrom(field) : [];
  const segments = segmentsFrom(field, letters);
  boxesTypedInto.set(field, boxes.length ? boxes : segments);
  guardTyping(field, boxes.length ? boxes : segments, boxes.length > 0);
  const obstacle = takeFocus();
  if (obstacle) return obstacle;
  const textBefore = textIn(field);
  textsBefore.set(field, textBefore);
  noteWordsBeside(field);
  noteStandIn(field);
  if (boxes.length) {
    boxes.forEach((box) => box.setSelectionRange(0, 1));
    boxes[0]?.select();
    return { kind: 'line', placed: true, empty: true, secret: isSecret(field) };
  }
  // A key replaces what a segment holds, and selecting all would take in the others.
  if (isSegment(field) && letters > 0) return { kind: 'line', placed: true, empty: true };
  const example = field instanceof HTMLInputElement ? VALUE_EXAMPLES.get(field.type) : undefined;
  if (example) return { kind: 'value', example };
  const moves = where === 'all' || (where === 'end' && !hadSelection);
  if (isTerminal(field) && isConcealed(field)) return { kind: 'lines', placed: true, empty: true };
  // An editor with a model of its own follows keys, not the selection.
  if (!isPlain(field) || editorOf(field)) return { kind: 'rich', placed: !moves };
  // A mask that shows its blanks takes text at the first of them.
  const blank = /^[^\p{L}_]*(?=_[^\p{L}\p{N}]*_[^\p{L}\p{N}]*$)/u.exec(textBefore.slice(0, 100))?.[0].length;
  expectEmptying(where === 'all' && textBefore !== '' && field instanceof HTMLInputElement ? field : null);
  if (where === 'all') field.select();
  else if (moves && blank !== undefined && field.selectionStart !== null) field.setSelectionRange(blank, blank);
  else if (moves) getSelection()?.modify('move', 'forward', 'documentboundary');
  const inLightTree = lineageOf(field).every((it) => it.getRootNode() === document);
  const kind = field instanceof HTMLInputElement ? 'line' : 'lines';
  return { kind, placed: true, empty: textBefore === '', inLightTree, secret: isSecret(field), offersChoices: offersChoices(field) };
}

/**
 * Offers text to an editor as a paste. False if it leaves that to the browser.
 * @param {number} id
 * @param {string} text
 */
export async function offerPaste(id, text) {
  const field = /** @type {HTMLElement} */ (elementOf(id));
  // A terminal has a hidden field too, and would not run what is pasted.
  if (!field.isContentEditable && field.ariaMultiLine !== 'true') return false;
  // An editor hears of the caret's last move only in a later task.
  await nextFrame();
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const before = textIn(field);
  // Typed lines are paragraphs or items, where some editors would join pasted ones. Markup would lose blank lines and indentation.
  const markup = /^\n?\S+(?:[ \n]\S+)*$/.test(text) ? linesAsMarkup(field, text.split('\n')) : null;
  if (markup) clipboardData.setData('text/html', `<meta charset="utf-8">${markup}`);
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  if (!field.dispatchEvent(new ClipboardEvent('paste', init))) return true;
  // Some editors let the browser paste into a hidden box, and read that a moment later.
  const bin = focusedElement();
  const isBin = bin !== null && !holdsFocus(field) && takesText(bin) && isConcealed(bin);
  const taken = isBin && document.execCommand('insertText', false, text);
  await new Promise((resolve) => setTimeout(resolve));
  // Others take the event's text after that moment, and leave its default alone.
  if (!taken) await nextFrame();
  return taken || textIn(field) !== before;
}

/**
 * Lines as the blocks that Enter would make of them, if the caret is in an empty item of a list, in an empty editor, or in a
 * paragraph that the first line does not add to.
 * @param {HTMLElement} editor
 * @param {string[]} lines
 */
function linesAsMarkup(editor, lines) {
  const blocks = (/** @type {string} */ tag) => lines.map((textContent) => Object.assign(document.createElement(tag), { textContent }).outerHTML).join('');
  const item = lineageOf(getSelection()?.anchorNode ?? null).find((it) => it.localName === 'li' && editor.contains(it));
  const list = item?.parentElement?.localName === 'ol' && getComputedStyle(item).listStyleType !== 'none' ? 'ol' : 'ul';
  if (item) return item.textContent?.trim() ? null : `<${list}>${blocks('li')}</${list}>`;
  return editor.querySelector(':scope > p') && (lines[0] === '' || !textIn(editor).trim()) ? blocks('p') : null;
}

/**
 * Sets what a picker would. False, with the field untouched, if it would not take the value.
 * @param {number} id
 * @param {string} value
 */
export function setValue(id, value) {
  const field = /** @type {HTMLInputElement} */ (elementOf(id));
  const trial = Object.assign(document.createElement('input'), { type: field.type, value });
  const unread = field.type === 'range' ? !Number.isFinite(parseFloat(value)) : value !== '' && trial.value === '';
  if (unread || (field.type === 'color' && trial.value === '#000000' && !/^(#0+|black)$/i.test(value))) return false;
  const before = field.value;
  field.value = value;
  if (field.type !== 'range' || field.value !== before) announceChange(field);
  return true;
}

/**
 * Sets a slider one step short of `value`, and names the key that makes the last step. Many pages
 * take a slider's value in only when a key or the pointer is let go.
 * @param {number} id
 * @param {string} value
 * @returns {string | null}
 */
export function approachValue(id, value) {
  const field = /** @type {HTMLInputElement} */ (elementOf(id));
  if (field.type !== 'range' || field.step === 'any' || !Number.isFinite(Number(value || NaN))) return null;
  const trial = document.createElement('input');
  for (const name of ['type', 'min', 'max', 'step', 'value']) trial.setAttribute(name, field.getAttribute(name) ?? '');
  trial.value = value;
  const gap = trial.valueAsNumber - field.valueAsNumber;
  if (gap === 0) return null;
  trial.stepDown(Math.sign(gap));
  if (trial.value !== field.value) {
    field.value = trial.value;
    field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  }
  return gap > 0 ? 'ArrowUp' : 'ArrowDown';
}

/** @param {Element} field */
export function announceChange(field) {
  noteEdit(field);
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Makes the page take a typed value in: many do so, and check it, only when the field is left.
 * @param {number} id
 */
export function commitField(id) {
  const field = /** @type {HTMLElement} */ (elementOf(id));
  if (holdsFocus(field)) /** @type {HTMLElement} */ (focusedElement()).blur();
}

/**
 * Gives the focus back to a field that was left, so that a key can follow.
 * @param {number} id
 */
export function refocusField(id) {
  if (focusedElement() === document.body) /** @type {HTMLElement} */ (elementOf(id)).focus({ preventScroll: true });
}

/**
 * Whether a popup that hangs from the field just filled in, such as its calendar, covers the next one.
 * In a dialog the answer is no, since Escape might close that too.
 * @param {number} filledId
 * @param {number} nextId
 */
export function isUnderPopupOf(filledId, nextId) {
  const [filled, next] = [elementsById.get(filledId)?.deref(), elementOf(nextId)];
  if (!filled || lineageOf(filled).some((it) => isLike(it, DIALOGS))) return false;
  const points = pointsIn(surfacesOf(next).flatMap(boxesOf));
  if (!points[0] || points.some((point) => hitGrade(next, elementAt(point)) > 0)) return false;
  const floats = (/** @type {Element} */ it) => /absolute|fixed/.test(getComputedStyle(it).position);
  const popup = lineageOf(elementAt(points[0])).findLast((it) => floats(it) && !it.contains(next));
  if (!popup) return false;
  const [own, box] = [filled.getBoundingClientRect(), popup.getBoundingClientRect()];
  const gap = Math.max(box.top - own.bottom, own.top - box.bottom);
  return gap > -8 && gap < 32 && box.left < own.right && box.right > own.left;
}
