// The start and end of one action in this document, and the traces that it leaves besides text.

import { early } from '../core/early.js';
import { isSecret } from '../see/secrets.js';
import { named } from './aim.js';
import { offerClip, selectsSecret, takeClip } from './clipboard.js';
import { stopWatchingDrag } from './dragging.js';
import { stopWatchingDrop } from './dropping.js';
import { downloadRequest } from './files.js';
import { dropGuard, focusedElement } from './guard.js';
import { finishAnimations, finishSteps, forgetAnimations, noteAnimations } from './motion.js';
import { forgetUnrest } from './quiet.js';
import { putBack } from './reader_controls.js';
import { readInvalidField, watchValidation } from './validation.js';
import { readLostText, watchSending } from './withholding.js';

/** @import { Clip } from './clipboard.js' */

let looksChanged = false;
let secretEdited = false;
let selectedBefore = 0;
/** @type {Element[]} */
let scrolledBoxes = [];
/** @type {boolean | null} which way the wheel turned, if it did */
let isSideways = null;

const lookWatcher = new MutationObserver(() => {
  looksChanged = true;
  lookWatcher.disconnect();
});

/** @param {Event} event */
function noteScroll(event) {
  if (event instanceof WheelEvent) isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
  else if (event.target instanceof Element && !scrolledBoxes.includes(event.target)) scrolledBoxes.push(event.target);
}

/** Goes by the event. Comparing the values would tell an agent that it had typed the right one. */
function noteInput() {
  const field = focusedElement();
  secretEdited ||= field !== null && isSecret(field);
}

/** Only the length is told, and not that of a secret. */
function selectedLength() {
  return getSelection()?.type === 'Range' && !selectsSecret() ? String(getSelection()).length : 0;
}

/** @param {Clip | null} clip what a paste is to bring */
export function beginAction(clip) {
  early.unmet = {};
  noteAnimations();
  watchSending(true);
  offerClip(clip);
  selectedBefore = selectedLength();
  watchValidation(true);
  [looksChanged, secretEdited, scrolledBoxes, isSideways] = [false, false, [], null];
  lookWatcher.observe(document, { subtree: true, childList: true, attributes: true });
  for (const type of ['scroll', 'wheel']) addEventListener(type, noteScroll, { capture: true, passive: true });
  addEventListener('input', noteInput, true);
}

/**
 * @param {number} mostMs how long to wait for animations
 */
export async function traces(mostMs) {
  const animated = (await finishAnimations(mostMs)) || (await finishSteps(mostMs));
  // A grid scrolls its header and a scroll bar of its own along with its body.
  const sizeOf = (/** @type {Element} */ it) => it.clientWidth * it.clientHeight;
  const box = scrolledBoxes.filter((it) => it.isConnected).sort((a, b) => sizeOf(a) - sizeOf(b)).at(-1) ?? null;
  const upright = box !== null && !(isSideways && box.scrollWidth > box.clientWidth) && box.scrollHeight > box.clientHeight;
  const [at, end] = upright
    ? [box.scrollTop, box.scrollHeight - box.clientHeight]
    : [box?.scrollLeft ?? 0, (box?.scrollWidth ?? 0) - (box?.clientWidth ?? 0)];
  const scrolled = box && { ...named(box), at: Math.round(at), end };
  // A canvas is drawn on without a trace.
  const drawn = document.querySelector('canvas:hover') !== null;
  const noDownload = downloadRequest === null;
  const length = selectedLength();
  const selected = length === selectedBefore ? 0 : length;
  const [lostText, unmet] = [readLostText(), early.unmet];
  early.unmet = {};
  return { animated, unmet, copied: takeClip(), scrolled, selected, looksChanged: looksChanged || drawn, secretEdited, noDownload, lostText, invalidField: readInvalidField() };
}

export function endAction() {
  dropGuard();
  watchSending(false);
  forgetUnrest();
  forgetAnimations();
  offerClip(null);
  lookWatcher.disconnect();
  for (const type of ['scroll', 'wheel']) removeEventListener(type, noteScroll, true);
  watchValidation(false);
  stopWatchingDrag();
  stopWatchingDrop();
  putBack();
  removeEventListener('input', noteInput, true);
}
