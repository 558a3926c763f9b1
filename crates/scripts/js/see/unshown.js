// What tells two pages apart that look the same: a form's hidden fields, its address, a picture's, the data in a script.

import { allRoots } from '../core/tree.js';
import { tagOf } from '../see/text.js';

const MOST_CHARS = 8_000_000;

/** These change with the pointer and the focus, or with every load, and name no object. */
const PASSING_ATTRIBUTE = /^(?:class|style|tabindex|nonce|aria-.*)$/;
/** A token against forged requests is new with every load. */
const FORGERY_TOKEN = /[cx]srf|authenticity_token|requestverificationtoken|^_token$/i;

/** Lists the attributes of every element, and the text of every script. Gives null if that is too much. */
export function unshownParts() {
  let text = '';
  for (const element of allRoots().flatMap((root) => [...root.querySelectorAll('*')])) {
    const attributeOf = (/** @type {string} */ name) => Element.prototype.getAttribute.call(element, name);
    if (/^(?:input|meta)$/.test(tagOf(element)) && FORGERY_TOKEN.test(attributeOf('name') ?? '')) continue;
    const names = Element.prototype.getAttributeNames.call(element).filter((name) => !PASSING_ATTRIBUTE.test(name));
    text += names.map((name) => `\n${name}=${attributeOf(name)}`).join('');
    if (tagOf(element) === 'script') text += `\n${element.textContent}`;
    if (text.length > MOST_CHARS) return null;
  }
  return text.toWellFormed();
}
