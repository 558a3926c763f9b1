// Fields whose values must not be seen: passwords, one-time codes and payment cards.

import { early } from '../core/early.js';
import { nameOf } from './names.js';
import { isEditor } from './roles.js';

const SECRET_AUTOCOMPLETE = /\b(?:(?:current|new)-password|one-time-code|cc-(?:number|csc|exp))/i;
const SECRET_WORDS = new RegExp(
  `\\b(?:${[
    'pass ?(?:word|wd|code|phrase)(?! hint)|pwd|pin(?! ?code)',
    '[th]?otp|2 ?fa|mfa|one time (?:code|pass)|(?:verification|security|authenticat\\w+|sms|recovery) code',
    'cv[vc] ?2?|csc|(?:card|cc) ?(?:number|num|no)|(?:credit|debit) ?card(?! ?(?:holder|name|type))',
  ].join('|')})\\b`,
  'i',
);

/**
 * Once a secret, always a secret: "show password" changes the field's type.
 * @type {WeakSet<Element>}
 */
const secretFields = new WeakSet();

/**
 * The latest secret fields and where they stood, for pages that show a password by swapping its
 * field for another.
 * @type {{field: HTMLInputElement, place: Element | null}[]}
 */
const recentSecrets = [];

const typeChanges = new MutationObserver(noteTypeChanges);

/** @param {MutationRecord[]} records */
function noteTypeChanges(records) {
  for (const { target, oldValue } of records) {
    if (target instanceof HTMLInputElement && oldValue?.toLowerCase() === 'password') markSecret(target);
  }
}

/**
 * The early script watches the document itself.
 * @param {ShadowRoot} root
 */
export function watchPasswordFields(root) {
  typeChanges.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}

/** @param {Element} field */
export function markSecret(field) {
  if (secretFields.has(field)) return;
  secretFields.add(field);
  if (field instanceof HTMLInputElement) recentSecrets.push({ field, place: field.parentElement });
  if (recentSecrets.length > 20) recentSecrets.shift();
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
export function isSecret(element) {
  noteTypeChanges(typeChanges.takeRecords());
  if (!secretFields.has(element) && looksSecret(element)) markSecret(element);
  return secretFields.has(element);
}

/** @param {Element} element */
function looksSecret(element) {
  const isInput = element instanceof HTMLInputElement;
  if (isInput && (element.type === 'password' || early.formerPasswords.has(element))) return true;
  if (isInput && !/^(?:text|tel|number|search|month)$/.test(element.type)) return false;
  if (!isInput && !(element instanceof HTMLTextAreaElement) && !isEditor(element)) return false;
  // A list asks for a new password only to keep the browser's own suggestions away.
  const autocomplete = element.getAttribute('autocomplete') ?? '';
  if (SECRET_AUTOCOMPLETE.test(element.role === 'combobox' ? autocomplete.replace(/new-password/i, '') : autocomplete)) return true;
  if (/disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security')))
    return true;
  if (!isInput) return false;
  // A long label is a sentence, which may mention a password without asking for one.
  const name = nameOf(element, 'textbox');
  const words = [element.name, element.id, name.length <= 40 ? name : ''].join(' / ');
  const spelledOut = words.replace(/([a-z])([A-Z\d])/g, '$1 $2').replace(/[-_]/g, ' ');
  return SECRET_WORDS.test(spelledOut) || standsInForSecret(element) || isDigitOfSecret(element);
}

/**
 * Only a neighbour can stand in. Were any field with the same value hidden, typing a guess into a
 * search box would confirm it.
 * @param {HTMLInputElement} input
 */
function standsInForSecret(input) {
  return recentSecrets.some(
    ({ field, place }) =>
      place === input.parentElement &&
      input.value !== '' &&
      field.value === input.value &&
      !field.checkVisibility(),
  );
}

/**
 * A code typed into a row of boxes, of which pages mark only the first.
 * @param {HTMLInputElement} input
 */
function isDigitOfSecret(input) {
  if (input.maxLength !== 1) return false;
  return Boolean(
    input.parentElement?.parentElement?.querySelector('[maxlength="1"][autocomplete=one-time-code]'),
  );
}
