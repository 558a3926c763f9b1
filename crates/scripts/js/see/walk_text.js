// Writes the text nodes that a walk meets, with the spaces that a person sees between them.

import { offerRef } from './controls.js';
import { legible } from './text.js';
import { boxOfText, showsOwnText, textWithin } from './visibility.js';

/** @import { Look } from './look.js' */
/** @import { Place, Walk } from './walk.js' */

export const MOST_CHARACTERS = 4_000_000;
const PROSE = { prose: true };

/**
 * @param {Walk} walk
 * @param {Text} node
 * @param {Look} look
 * @param {Place} place
 */
export function visitText(walk, node, look, place) {
  const out = walk.out;
  const data = node.data;
  const spaces = look.spaces;
  const isBlank = !(data.charCodeAt(0) > 32 && data.charCodeAt(0) < 127) && !/\S/.test(data);
  if (isBlank && spaces === 'collapse') return out.space();
  walk.met++;
  if (place.muted || place.unchanged) return;
  if (!(look.showsText ??= showsOwnText(look))) return;

  let text = place.area && !isBlank ? textWithin(node, place.area) : data;
  const room = Math.max(MOST_CHARACTERS - walk.characters, 0);
  walk.characters += text.length;
  if (text.length > room) [walk.cut, text] = [true, text.slice(0, room)];
  const isTidy = !/[^ -~]| {2}/.test(text);
  if (!isTidy) text = legible(text);
  if (!out.gap && out.current.text && mayTouch(walk.lastData, text, spaces) && standsApart(walk.lastText, node)) {
    out.space();
  }
  offerRef(walk, text, look, place);
  walk.lastText = node;
  walk.lastData = data;
  if (!place.inControl && look.isStruck && !walk.request.wordsOnly) text = text.replace(/\S(?:.*\S)?/s, '~~$&~~');
  if (spaces === 'collapse') out.write(isTidy ? text : text.replace(/\s+/g, ' '), PROSE);
  else if (isTidy) out.writePart(text);
  else out.writeVerbatim(spaces === 'preserve-breaks' ? text.replace(/[^\S\n]+/g, ' ') : text);
}

/**
 * Whether one text ends in a word and the next starts with one.
 * @param {string} before
 * @param {string} after
 * @param {string} spaces
 */
function mayTouch(before, after, spaces) {
  if (after.charCodeAt(0) === 32 || before.charCodeAt(before.length - 1) === 32) return false;
  // Measuring is slow, and highlighted code has a new node after every dot and colon.
  const ending = spaces === 'preserve' ? /[\p{L}\p{N}]$/u : /[\p{L}\p{N}:.%]$/u;
  return /^[\p{L}\p{N}$€£]/u.test(after) && ending.test(before.slice(-2));
}

/**
 * Whether two words with no space between them in the markup have one on the screen.
 * @param {Text | null} before
 * @param {Text} after
 */
function standsApart(before, after) {
  if (!before || before.parentNode === after.parentNode) return false;
  const [a, b] = [boxOfText(before, before.length - 1), boxOfText(after, 0, 1)];
  return b.left - a.right > 2 || a.left - b.right > 2 || b.top >= a.bottom;
}
