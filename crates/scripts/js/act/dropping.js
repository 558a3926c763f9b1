// Files that are dropped on an element.

import { lineageOf } from '../core/tree.js';
import { isListenedTo, takesDrops } from '../see/clickables.js';
import { currentElement } from '../see/rows.js';
import { TAKES_CLICKS } from './aim.js';

/** @type {Event | null} */
let lastOver = null;
let watching = new AbortController();

/**
 * The ways in which an element without a file input may take files, the likeliest first. Many pages accept a drop
 * anywhere and ignore it, so a plain button gets none.
 * @param {number} id
 * @returns {('click' | 'drop')[]}
 */
export function waysToGiveFiles(id) {
  const element = currentElement(id);
  if (takesDrops(element)) return ['drop', 'click'];
  if (/\b(?:drop|drag)\b/i.test(element.textContent?.slice(0, 300) ?? '')) return ['drop', 'click'];
  if (element.matches(TAKES_CLICKS) && !element.matches('textarea')) return ['click'];
  return isListenedTo(element) || getComputedStyle(element).cursor === 'pointer' ? ['click', 'drop'] : ['drop', 'click'];
}

/**
 * Chrome opens a file that the page leaves to it. This prevents that wherever the event's way ends.
 * @param {Event} event
 */
function keepFromBrowser(event) {
  const prevent = () => (event.cancelBubble || event.currentTarget === window) && event.preventDefault();
  const path = [...lineageOf(/** @type {Node} */ (event.composedPath()[0])), document, window];
  for (const node of path) node.addEventListener('drop', prevent, { signal: watching.signal });
}

export function watchDrop() {
  stopWatchingDrop();
  const options = { capture: true, signal: watching.signal };
  addEventListener('dragover', (event) => (lastOver = event), options);
  addEventListener('drop', keepFromBrowser, options);
}

export function stopWatchingDrop() {
  watching.abort();
  [lastOver, watching] = [null, new AbortController()];
}

/** Whether the page wants what is being dragged over it. An editor is offered a drop without asking for one. */
export function acceptsDrop() {
  const target = lastOver?.composedPath()[0] ?? lastOver?.target;
  return Boolean(lastOver?.defaultPrevented) || (target instanceof HTMLElement && target.isContentEditable);
}
