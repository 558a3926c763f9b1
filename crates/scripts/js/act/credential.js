// Puts a stored name, password or code into a field.

import { early } from '../core/early.js';
import { elementOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { nameOf } from '../see/names.js';
import { isSecret, markSecret } from '../see/secrets.js';
import { nextFrame } from './aim.js';
import { dropGuard, focusedElement } from './guard.js';

/**
 * Whether the field is made for that part of a credential. One that takes a secret is hidden from now on.
 * @param {number} id
 * @param {'username' | 'password' | 'totp'} part
 */
export function readyForCredential(id, part) {
  const field = elementOf(id);
  if (!(field instanceof HTMLInputElement) || field.form?.getAttribute('role') === 'search') return false;
  const isPassword = field.type === 'password' || early.formerPasswords.has(field);
  const words = `${field.name} ${field.id} ${field.autocomplete} ${nameOf(field, 'textbox')}`;
  const isShort = field.inputMode === 'numeric' || (field.maxLength > 0 && field.maxLength <= 10);
  const isCode = isSecret(field) || isShort || /otp|code|token|2fa|mfa|код|kod|码|碼|コード|코드|인증/i.test(words);
  const fits = {
    username: /^(text|email|tel)$/.test(field.type) && !isPassword,
    password: isPassword,
    totp: /^(text|tel|number|password)$/.test(field.type) && isCode && !/\bcc-/.test(field.autocomplete),
  }[part];
  if (fits && part !== 'username') markSecret(field);
  return fits;
}

/**
 * Keys go to whichever frame has the focus when they arrive, and a stranger's frame can take it.
 * An editing command stays in this document.
 * @param {number} id
 * @param {string} value
 * @returns {Promise<boolean>} whether the field, or its row of boxes, holds the value
 */
export async function fillCredential(id, value) {
  let field = /** @type {HTMLInputElement} */ (elementOf(id));
  const boxes = field.maxLength === 1 ? queryAll('input[maxlength="1"]') : [field];
  const parts = field.maxLength === 1 ? [...value] : [value];
  const start = boxes.indexOf(field);
  dropGuard();
  for (const [index, part] of parts.entries()) {
    field = /** @type {HTMLInputElement} */ (boxes[start + index]);
    if (!field) return false;
    if (index > 0) markSecret(field);
    field.focus({ preventScroll: true });
    field.select();
    if (focusedElement() !== field || !document.execCommand('insertText', false, part)) return false;
    if (parts.length > 1) await nextFrame();
  }
  // A page may empty the field as it sends the code on.
  return field.value === parts.at(-1) || field.value === '' || !field.isConnected;
}
