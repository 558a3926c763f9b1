// Readies a field for text, and reads it back.

import { editedText } from '../core/editors.js';
import { isPlain, takesText } from '../core/fields.js';
import { elementOf, elementsById, idOf } from '../core/ids.js';
import { DIALOGS } from '../core/tags.js';
import { allRoots, isLike, isRendered, lineageOf, shadowOf } from '../core/tree.js';
import { drawnLines, editorOf, isConcealed, widgetOf } from '../core/widgets.js';
import { describe } from '../see/names.js';
import { isDisabled } from '../see/roles.js';
import { currentElement } from '../see/rows.js';
import { isSecret } from '../see/secrets.js';
import { legible, WORDY } from '../see/text.js';
import { boxesOf, elementAt, findPoint, hitGrade, named, nextFrame, pointsIn, surfacesOf } from './aim.js';
import { focusedElement, guardTyping, holdsFocus, takeFocus } from './guard.js';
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
function textIn(field) {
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

/**
 * Gives the field the focus, and puts the caret where the text is to go.
 * @param {number} id
 * @param {'end' | 'all' | 'caret'} where
 */
export function enterField(id, where) {
  const field = /** @type {HTMLElement} */ (elementOf(id));
  const hadSelection = holdsFocus(field) && getSelection()?.type === 'Range';
  guardTyping(field);
  const obstacle = takeFocus();
  if (obstacle) return obstacle;
  const textBefore = textIn(field);
  textsBefore.set(field, textBefore);
  const example = field instanceof HTMLInputElement ? VALUE_EXAMPLES.get(field.type) : undefined;
  if (example) return { kind: 'value', example };
  const moves = where === 'all' || (where === 'end' && !hadSelection);
  // An editor with a model of its own follows keys, not the selection.
  if (!isPlain(field) || editorOf(field)) return { kind: 'rich', placed: !moves };
  // A mask that shows its blanks takes text at the first of them.
  const blank = /^[^\p{L}_]*(?=_[^\p{L}\p{N}]*_[^\p{L}\p{N}]*$)/u.exec(textBefore.slice(0, 100))?.[0].length;
  if (where === 'all') field.select();
  else if (moves && blank !== undefined && field.selectionStart !== null) field.setSelectionRange(blank, blank);
  else if (moves) getSelection()?.modify('move', 'forward', 'documentboundary');
  const inLightTree = lineageOf(field).every((it) => it.getRootNode() === document);
  const kind = field instanceof HTMLInputElement ? 'line' : 'lines';
  return { kind, placed: true, empty: textBefore === '', inLightTree, secret: isSecret(field) };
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
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  if (!field.dispatchEvent(new ClipboardEvent('paste', init))) return true;
  // Some editors let the browser paste into a hidden box, and read that a moment later.
  const bin = focusedElement();
  if (!bin || holdsFocus(field) || !takesText(bin) || !isConcealed(bin)) return false;
  const taken = document.execCommand('insertText', false, text);
  await new Promise((resolve) => setTimeout(resolve));
  return taken;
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
 * The numbers that the text can mean, with a point or a comma for decimals. `12.5` and `125` have
 * the same digits, so digits alone do not show that a field kept an amount.
 * @param {string} text
 * @returns {number[]}
 */
export function amountsOf(text) {
  const bare = text.replace(/[\s\p{Sc}%']/gu, '').replace('\u2212', '-');
  // A longer run of digits, or one with a zero in front, is a code.
  if (bare.replace(/\D/g, '').length > 15 || /^0\d/.test(bare)) return [];
  return [
    /^-?(?:\d*|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d*)?$/.test(bare) ? bare.replaceAll(',', '') : '',
    /^-?(?:\d*|\d{1,3}(?:\.\d{3})+)(?:,\d*)?$/.test(bare) ? bare.replaceAll('.', '').replace(',', '.') : '',
  ].flatMap((plain) => (/\d/.test(plain) ? [Number(plain)] : []));
}

/**
 * Makes the page take a typed value in: many do so, and check it, only when the field is left.
 * @param {number} id
 */
export function commitField(id) {
  const field = /** @type {HTMLElement} */ (elementOf(id));
  if (!holdsFocus(field)) return;
  field.blur();
  if (focusedElement() === document.body) field.focus({ preventScroll: true });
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

/**
 * Compares what the field holds with what was typed. A secret's value is left out.
 * @param {number} id
 * @param {string} typed
 * @param {boolean} whole whether it should hold nothing else
 */
export function readBack(id, typed, whole) {
  const field = /** @type {HTMLElement} */ (elementOf(id));
  const [now, textBefore] = [textIn(field), textsBefore.get(field) ?? ''];
  // What a field suggests after the caret is selected, and not yet part of its text.
  const suggests = isPlain(field) && field.selectionEnd === now.length && field.selectionStart === typed.length;
  if (suggests && typed !== '' && now.startsWith(typed) && now !== textBefore) return { verdict: 'exact', value: null };
  /** @param {(text: string) => string} form */
  const holds = (form) =>
    whole ? form(now) === form(typed) : form(now).includes(form(typed)) && (now !== textBefore || typed === '');
  const spaced = (/** @type {string} */ text) =>
    isPlain(field) && !editorOf(field) ? text.replace(/\r\n?/g, '\n') : text.replace(/[\s\u200b\ufeff]+/g, ' ').trim();
  // Between digits a sign is layout. In an address or a password it is part of the text.
  const layout = /\p{L}/u.test(typed) && /[^\p{L}\p{N}\s-]/u.test(typed) ? /\s/g : /[^\p{L}\p{N}]/gu;
  const essence = (/** @type {string} */ text) => text.toLowerCase().replace(layout, '');
  // A phone's mask may supply the country's code.
  const local = (/** @type {string} */ text) => essence(text.replace(/^\+\d{1,3}(?=[ (-])/, ''));
  const alone = whole || !WORDY.test(textBefore) || amountsOf(textBefore).includes(0);
  const [meant, held] = alone ? [amountsOf(typed), amountsOf(now)] : [[], []];
  const isPadded = alone && /^\d+$/.test(typed) && now.replace(/^0+(?=\d)/, '') === typed;
  const same =
    meant.length > 0 && held.length > 0
      ? meant.some((amount) => held.includes(amount))
      : isPadded || (essence(typed) !== '' && (holds(essence) || holds(local)));
  // A field may already have held the text, in its own format.
  const kept = same && (whole || now !== textBefore) ? 'reformatted' : now === textBefore ? 'refused' : 'altered';
  const hasWords = holds(spaced) && (textBefore !== '' || editorOf(field) !== null || spaced(now) === spaced(typed));
  // An editor may drop empty lines or indent. One that draws its own lines also wraps them, so there it cannot be told.
  const lined = (/** @type {string} */ text) => legible(text).replace(/[^\S\n]+$/gm, '').replaceAll('\u00a0', ' ').trim();
  const verdict = !hasWords ? kept : isPlain(field) || holds(lined) ? 'exact' : 'reformatted';
  return { verdict, value: isSecret(field) ? null : now.slice(0, 1000) };
}

/**
 * Such as the handle of a slider's track.
 * @param {Element} element
 */
function onlyTabStopIn(element) {
  const [only, other] = [...element.querySelectorAll('[tabindex="0"]')].filter(isRendered);
  return only instanceof HTMLElement && !other ? only : null;
}

/**
 * Gives the focus to an element that is about to get a key.
 * @param {number} id
 */
export function aimKey(id) {
  const element = currentElement(id);
  const identity = describe(element);
  if (isDisabled(element)) return { identity, not: 'disabled' };
  if (!isRendered(element)) return { identity, not: 'hidden' };
  if (element === document.body) /** @type {HTMLElement | null} */ (focusedElement())?.blur();
  if (!holdsFocus(element)) /** @type {HTMLElement} */ (element).focus();
  if (!holdsFocus(element)) (fieldFor(element) ?? onlyTabStopIn(element))?.focus();
  if (!holdsFocus(element)) return { identity, not: 'takesNoFocus' };
  return { identity, x: 0, y: 0 };
}

/** The focused element, and whether the focus is really in a frame that it shows. */
export function focused() {
  const element = focusedElement();
  if (!element || (element === document.body && !document.body.isContentEditable)) return null;
  return { ...named(element), frame: element.matches('iframe,frame') };
}
