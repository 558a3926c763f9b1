// Covers secret fields while a screenshot is taken.

import { elementsById } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { FRAME_TAGS } from '../core/tags.js';
import { fieldText } from './controls.js';
import { withLabelIndex } from './names.js';
import { isSecret } from './secrets.js';
import { wasMissed } from './snapshot.js';
import { tagOf } from './text.js';

// The field paints its own cover, so no zoom, scale or scroll can move the two apart.
const COVER_STYLE = Object.entries({
  transition: 'none',
  filter: 'contrast(0)',
  'box-shadow': 'inset 0 0 0 4000px #888',
  '-webkit-text-fill-color': 'transparent',
  'text-shadow': 'none',
});

/** @type {(() => void)[]} */
export const coverRemovers = [];

let coverTimer = 0;

/** @param {HTMLElement} element */
export function paintOver(element) {
  const style = element.style;
  const [markup, before] = [element.getAttribute('style'), style.cssText];
  for (const [property, value] of COVER_STYLE) style.setProperty(property, value, 'important');
  if (FRAME_TAGS.has(tagOf(element))) style.setProperty('filter', 'opacity(0)', 'important');
  coverRemovers.push(() => {
    // Computing the style once without transitions keeps the cover from fading out.
    style.cssText = `${before} transition: none !important`;
    void getComputedStyle(element).filter;
    style.cssText = before;
    if (element.getAttribute('style') === markup) return;
    if (markup === null) element.removeAttribute('style');
    else element.setAttribute('style', markup);
  });
}

export function removeCovers() {
  clearTimeout(coverTimer);
  for (const remove of coverRemovers.splice(0).reverse()) remove();
}

/**
 * Covers filled secret fields, and the frames that could not be asked to cover their own.
 * @param {number[]} frames
 * @param {number} lifetime milliseconds after which the covers go, should nobody come back for them
 * @returns {Promise<boolean>} whether anything was covered
 */
export async function coverSecrets(frames, lifetime) {
  removeCovers();
  const fields = withLabelIndex(() =>
    queryAll('input, textarea, [contenteditable]').filter((field) => fieldText(field) && isSecret(field)),
  );
  const missed = queryAll('iframe, frame').filter(wasMissed);
  for (const element of [...fields, ...missed, ...frames.map((id) => elementsById.get(id)?.deref())]) {
    if (element instanceof HTMLElement) paintOver(element);
  }
  return keepCovers(lifetime);
}

/**
 * Waits until the covers are painted, and says whether there are any.
 * @param {number} lifetime
 */
export async function keepCovers(lifetime) {
  if (!coverRemovers.length) return false;
  coverTimer = setTimeout(removeCovers, lifetime);
  // A frame in another process paints in its own time; one that is out of view does not paint at all.
  await new Promise((painted) => {
    requestAnimationFrame(() => requestAnimationFrame(painted));
    setTimeout(painted, 250);
  });
  return true;
}
