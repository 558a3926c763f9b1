// What the live view must know of the focused field, and clearing up after the person.

import { isPlain, takesText } from '../core/fields.js';
import { elementOf, elementsById, idOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { isRendered, lineageOf } from '../core/tree.js';
import { fieldText } from '../see/controls.js';
import { nameOf, withLabelIndex } from '../see/names.js';
import { isEditor, roleOf } from '../see/roles.js';
import { isSecret, markSecret } from '../see/secrets.js';
import { codeBoxesOf, filledFields } from '../see/secrets_scripts.js';
import { shortened } from '../see/text.js';
import { takeClip } from './clipboard.js';
import { announceChange, setValue, VALUE_EXAMPLES } from './field.js';
import { focusedElement } from './guard.js';

const MOST_CHOICES = 2000;
const MOST_SUGGESTIONS = 30;
const UNTYPED_INPUTS = /^(?:button|checkbox|color|file|image|radio|range|reset|submit|date|datetime-local|month|time|week)$/;

/**
 * Those that the person typed into. The page may have taken one out and kept it.
 * @type {Set<Element>}
 */
const personsFields = new Set();

const CODE_WORDS = /\b(?:code|c[oó]digo|codice|kode?|koodi|token|digits?|verif\w*|tan)\b|(?:sicherheits|bestätigungs|einmal)code|код|[证證认認]码|[证證认認]碼|コード|코드|인증/i;
/** A label with these asks for a one-time code, whatever else it says. */
const SURE_CODE_WORDS = /\b(?:verif\w*|one time|sms|text(?:ed)? message|security|authenticat\w*|sent|received|code from|pin)\b|^\W*code\W*$/i;
/** The names of codes that are no secret, which also count against a bare label. */
const PLAIN_NAMES = /\b(?:zip|post(?:al| ?code)|plz|promo|coupon|discount|voucher|referr|countr)|почт|промо|郵便|우편/i;
/** Further words for codes and numbers that are no secret. */
const PLAIN_WORDS =
  /\b(?:area|dial|product|item|sort|bank|branch|swift|tax|amount|price|date|order|invoice|source|colou?r|booking|reservation|course|airport|flight|tracking)\b/i;
const LONGEST_LOOSE_LABEL = 80;

/**
 * The text just before a field, which a person takes for its label though nothing ties the two.
 * @param {Element} field
 */
function captionOf(field) {
  for (const around of lineageOf(field).slice(0, 3)) {
    for (let node = around.previousSibling; node; node = node.previousSibling) {
      if (node instanceof Element && (node.matches('input') || node.querySelector('input'))) return '';
      const text = (node instanceof HTMLElement ? node.innerText : node instanceof Text ? node.data : '').trim();
      if (text) return text.length <= LONGEST_LOOSE_LABEL ? text : '';
    }
  }
  return '';
}

/**
 * Whether a person who types `value` into the field is giving a one-time code. Sites often mark such a
 * field by nothing but its label or its length.
 * @param {Element} field
 * @param {string | null} value null asks whether the field may take one
 */
function takesCode(field, value) {
  if (!(field instanceof HTMLInputElement) || !/^(?:text|tel|number)$/.test(field.type)) return false;
  const spelledOut = (/** @type {string} */ text) => text.replace(/([a-z])([A-Z\d])/g, '$1 $2').replace(/[-_]/g, ' ');
  const own = nameOf(field, 'textbox');
  const label = spelledOut(own && own !== field.placeholder ? own : `${captionOf(field)} ${own}`);
  const names = spelledOut([field.name, field.id, field.autocomplete].join(' / '));
  if (PLAIN_NAMES.test(`${label} / ${names}`)) return false;
  const isLabelled = CODE_WORDS.test(label);
  if (isLabelled && SURE_CODE_WORDS.test(label)) return true;
  const isSized = /^\d{6,8}$/.test(value ?? '') && field.maxLength === value?.length;
  // A word, such as the name of a city, is no code.
  const mayBeCode = (isLabelled || CODE_WORDS.test(names)) && (value === null || /\d/.test(value));
  return (mayBeCode || isSized) && !PLAIN_WORDS.test(isLabelled ? label : `${label} / ${names}`);
}

/**
 * The field's value once `text` has been typed at its caret.
 * @param {Element} field
 * @param {string} text
 */
function valueAfter(field, text) {
  const value = fieldText(field);
  if (!text) return value;
  // A field for a number or an e-mail address does not tell where its caret is.
  if (!isPlain(field) || field.selectionStart === null) return getSelection()?.type === 'Range' ? text : value + text;
  const typed = value.slice(0, field.selectionStart) + text + value.slice(field.selectionEnd ?? value.length);
  return field.maxLength > 0 ? typed.slice(0, field.maxLength) : typed;
}

/**
 * What a secret field, or its row of boxes, holds once `text` has been typed into it.
 * @param {Element} field
 * @param {string} text
 */
function contentAfter(field, text) {
  const boxes = codeBoxesOf(field);
  if (!boxes[0]) return { id: idOf(field), value: valueAfter(field, text).toWellFormed(), wasEmpty: text !== '' && !fieldText(field) };
  const [letters, start] = [[...text], boxes.findIndex((it) => it === field)];
  const pairs = boxes.map((box, at) => [box.name, letters[at - start] ?? box.value]);
  return {
    id: idOf(boxes[0]),
    value: pairs.map(([, value]) => value).join('').toWellFormed(),
    query: pairs.flat().every(Boolean) ? String(new URLSearchParams(pairs)) : null,
    wasEmpty: text !== '' && boxes.every((box) => !box.value),
  };
}

/**
 * @param {{text: string, secret: boolean} | null} typing null unless text is about to come
 * @param {boolean} wasTapped whether a finger has just tapped the page
 */
export function personsFocus(typing, wasTapped) {
  const element = focusedElement();
  if (!element) return null;
  const id = idOf(element);
  if (element.matches('iframe,frame')) return { id, frame: true };
  if (!typing) return { id, editing: editingOf(element), picker: takePicker(element, wasTapped), suggestions: suggestionsOf(element) };
  const boxes = codeBoxesOf(element);
  const isNewSecret = typing.secret || boxes.length > 0 || takesCode(element, valueAfter(element, typing.text));
  for (const field of new Set([element, ...boxes])) {
    if (isNewSecret) markSecret(field);
    if (personsFields.size < 1000) personsFields.add(field);
  }
  return { id, content: isSecret(element) ? contentAfter(element, typing.text) : null };
}

export function secretIn(/** @type {number} */ id) {
  return contentAfter(elementOf(id), '');
}

/** Whether the page shows a field for a password or a code. */
export function asksForSecret() {
  const isForSignIn = (/** @type {Element} */ it) => isSecret(it) || takesCode(it, null) || codeBoxesOf(it).length > 0;
  return withLabelIndex(() => queryAll('input').filter(isRendered).some(isForSignIn));
}

/** Whether the page has told the browser to go on to another address by itself. */
export function awaitsRedirect() {
  return document.querySelector('meta[http-equiv=refresh i][content*=url i]') !== null;
}

export function keepInView(/** @type {number} */ id) {
  return elementOf(id).scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/** @param {Element} element */
function editingOf(element) {
  const isInput = element instanceof HTMLInputElement;
  const takesText = isInput ? !UNTYPED_INPUTS.test(element.type) : element instanceof HTMLTextAreaElement || isEditor(element);
  if (!takesText) return '';
  const isSecretField = isSecret(element);
  if (!isInput) return 'text';
  if (/numeric|decimal|tel|number/.test(`${element.inputMode} ${element.type}`)) return 'numeric';
  return isSecretField ? 'secret' : element.type === 'email' ? 'email' : 'text';
}

/**
 * The entries of a field's `datalist` that fit its text, which Chrome shows in a window of its own.
 * @param {Element} field
 */
function suggestionsOf(field) {
  if (!(field instanceof HTMLInputElement) || !field.list || !editingOf(field) || isSecret(field)) return [];
  const typed = field.value.toLowerCase();
  const fits = (/** @type {HTMLOptionElement} */ it) => !it.disabled && it.value.length <= 200 && `${it.value} ${it.label}`.toLowerCase().includes(typed);
  return [...field.list.options].filter((it) => it.value && it.value !== field.value && fits(it)).slice(0, MOST_SUGGESTIONS).map((it) => it.value.toWellFormed());
}

/**
 * Closes a list or a calendar that Chrome has opened in a window of its own, and describes it.
 * @param {Element} field
 * @param {boolean} wasTapped a phone shows a calendar for a tap anywhere in its field, and this Chrome only for its icon
 */
function takePicker(field, wasTapped) {
  const isSelect = field instanceof HTMLSelectElement && getComputedStyle(field).appearance !== 'base-select';
  const hasCalendar = field instanceof HTMLInputElement && VALUE_EXAMPLES.has(field.type);
  const isWanted = (wasTapped && hasCalendar && field.matches(':hover:read-write')) || (CSS.supports('selector(:open)') && field.matches(':open'));
  if (!(isSelect || hasCalendar) || !isWanted) return null;
  field.blur();
  field.focus();
  const text = shortened(nameOf(field, roleOf(field)), 200);
  if (field instanceof HTMLInputElement) return { kind: field.type, text, value: field.value };
  const options = [...field.options].slice(0, MOST_CHOICES).map((option) => ({
    label: shortened(option.label, 200),
    group: option.parentElement instanceof HTMLOptGroupElement ? shortened(option.parentElement.label, 200) : '',
    disabled: option.matches(':disabled') || option.hidden !== false,
  }));
  return { kind: 'select', text, value: String(field.selectedIndex), options };
}

/**
 * @param {number} id
 * @param {string} value an option's number, or an input's value
 */
export function pickForPerson(id, value) {
  const field = elementOf(id);
  if (!(field instanceof HTMLSelectElement)) return setValue(id, value);
  const option = field.options[Number(value)];
  if (!option || option.selected || option.matches(':disabled')) return false;
  option.selected = true;
  announceChange(field);
  return true;
}

/** @param {Element} field */
function emptyField(field) {
  if (isPlain(field)) field.value = '';
  else field.textContent = '';
  // So that a framework lets go of its own copy.
  announceChange(field);
}

/**
 * Empties a field whose framework has put its text back, as one for a row of boxes may: those follow only keys.
 * @param {Element} field
 */
async function eraseField(field) {
  if (!(field instanceof HTMLInputElement) || !field.value) return;
  const rendered = () => new Promise((resolve) => setTimeout(resolve));
  field.focus({ preventScroll: true });
  await rendered();
  const key = { key: 'Backspace', code: 'Backspace', keyCode: 8, bubbles: true, cancelable: true, composed: true };
  field.dispatchEvent(new KeyboardEvent('keydown', key));
  await rendered();
  field.value = '';
}

/** The ids and the value of each filled text field, or row of boxes. */
export function fieldValues() {
  return filledFields()
    .filter(({ fields }) => fields.every((it) => takesText(it) || it.matches('[type=hidden]')))
    .map(({ fields, value }) => [fields.map(idOf), value.toWellFormed()]);
}

/** @param {number[]} ids */
export function emptyFields(ids) {
  // A page may replace its fields when one of them changes.
  for (const field of ids.map((id) => elementsById.get(id)?.deref())) if (field) emptyField(field);
}

/**
 * Empties every secret field, and any other that holds the same. Nothing that the person did can be undone.
 * @returns {Promise<string[]>} what they held
 */
export async function forgetSecrets() {
  takeClip();
  const fields = [...new Set([...personsFields, ...queryAll('input,textarea')])];
  const secretOnes = withLabelIndex(() => fields.filter((field) => fieldText(field) && isSecret(field)));
  const secrets = secretOnes.map(fieldText);
  const copies = fields.filter((field) => fieldText(field).length >= 4 && secrets.includes(fieldText(field)));
  const emptied = [...new Set([...secretOnes, ...copies])];
  emptied.forEach(emptyField);
  for (const field of emptied.reverse()) await eraseField(field);
  // Chrome forgets the edits of a field only when it leaves the document.
  for (const field of personsFields) if (editingOf(field) && field !== document.body) field.parentNode?.insertBefore(field, field.nextSibling);
  personsFields.clear();
  return secrets.slice(0, 20).map((secret) => secret.slice(0, 1000));
}

/**
 * Also makes a reload a plain request, whatever form led here.
 * @param {string} url
 */
export function replaceAddress(url) {
  return history.replaceState(history.state, '', url);
}
