// Judges whether a field has kept the text that was typed into it.

import { isPlain, isTerminal } from '../core/fields.js';
import { elementOf } from '../core/ids.js';
import { editorOf, isConcealed } from '../core/widgets.js';
import { isSecret } from '../see/secrets.js';
import { legible, WORDY } from '../see/text.js';
import { showsBeside } from './beside.js';
import { isDate, isDateWithMonthName, isSameDate } from './dates.js';
import { isSegment, textIn, textsBefore } from './field.js';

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
 * Whether a field only takes the keys for something that draws them itself, such as a terminal.
 * @param {HTMLElement} field
 */
function keepsTextElsewhere(field) {
  if (editorOf(field)) return isTerminal(field);
  return Boolean(Reflect.get(field, 'editContext')) || (field instanceof HTMLTextAreaElement && isConcealed(field));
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
  // A terminal shows what its program sends back, and when that does.
  const isUnechoed = isTerminal(field) && isConcealed(field) && !now.includes(typed);
  if (isUnechoed || (now === textBefore && typed !== '' && keepsTextElsewhere(field))) return { verdict: 'unreadable', value: null };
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
  const isPadded = alone && /^\d+$/.test(typed) && (now.replace(/^0+(?=\d)/, '') === typed || (typed.length === 2 && typed === `0${now}`));
  // A segment shows its number padded, or a month or a half of the day by its name.
  const numbers = (/** @type {string} */ text) => String(text.match(/\d+|\p{L}+/gu)?.map((it) => Number(it) || it.toLowerCase()));
  if (isSegment(field) && [now, field.ariaValueNow ?? ''].some((it) => numbers(it) === numbers(typed))) return { verdict: 'exact', value: null };
  const isSame = () => {
    if (meant.length > 0 && held.length > 0) return meant.some((amount) => held.includes(amount));
    // A mask can keep all the digits of a date, and group them into another.
    if (alone && isDate(typed) && /\d\D+\d/.test(now)) return isSameDate(typed, now);
    if (alone && isDateWithMonthName(typed) && numbers(now) === numbers(typed)) return true;
    return isPadded || (essence(typed) !== '' && (holds(essence) || holds(local)));
  };
  // A field may already have held the text, in its own format.
  const isReformatted = isSame() && (whole || now !== textBefore);
  const lost = () => (showsBeside(field, typed, now) ? 'beside' : now === textBefore ? 'refused' : 'altered');
  const hasWords = holds(spaced) && (textBefore !== '' || editorOf(field) !== null || spaced(now) === spaced(typed));
  // An editor may drop empty lines or indent. One that draws its own lines also wraps them, so there it cannot be told.
  const lined = (/** @type {string} */ text) => legible(text).replace(/[^\S\n]+$/gm, '').replaceAll('\u00a0', ' ').trim();
  const verdict = hasWords && (isPlain(field) || holds(lined)) ? 'exact' : hasWords || isReformatted ? 'reformatted' : lost();
  return { verdict, value: isSecret(field) ? null : now.slice(0, 1000) };
}
