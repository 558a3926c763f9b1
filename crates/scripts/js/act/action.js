// The start and end of one action in this document, and the traces that it leaves besides text.

import { isSecret } from '../see/secrets.js';
import { named } from './aim.js';
import { readChangedAmount, watchAmounts } from './amounts.js';
import { offerClip, selectsSecret, takeClip } from './clipboard.js';
import { downloadRequest } from './files.js';
import { dropGuard, focusedElement } from './guard.js';
import { finishAnimations, finishSteps, forgetAnimations, noteAnimations } from './motion.js';
import { forgetUnrest } from './quiet.js';

/** @import { Clip } from './clipboard.js' */

let looksChanged = false;
let secretEdited = false;
let selectedBefore = 0;
/** @type {Element | null} */
let scrolledBox = null;

const lookWatcher = new MutationObserver(() => {
  looksChanged = true;
  lookWatcher.disconnect();
});

/** @param {Event} event */
function noteScroll({ target }) {
  if (target instanceof Element) scrolledBox = target;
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
  noteAnimations();
  watchAmounts(true);
  offerClip(clip);
  selectedBefore = selectedLength();
  [looksChanged, secretEdited, scrolledBox] = [false, false, null];
  lookWatcher.observe(document, { subtree: true, childList: true, attributes: true });
  addEventListener('scroll', noteScroll, { capture: true, passive: true });
  addEventListener('input', noteInput, true);
}

/**
 * @param {number} mostMs how long to wait for animations
 */
export async function traces(mostMs) {
  const animated = (await finishAnimations(mostMs)) || (await finishSteps(mostMs));
  const box = scrolledBox?.isConnected ? scrolledBox : null;
  const upright = box !== null && box.scrollHeight > box.clientHeight;
  const [at, end] = upright
    ? [box.scrollTop, box.scrollHeight - box.clientHeight]
    : [box?.scrollLeft ?? 0, (box?.scrollWidth ?? 0) - (box?.clientWidth ?? 0)];
  const scrolled = box && { ...named(box), at: Math.round(at), end };
  // A canvas is drawn on without a trace.
  const drawn = document.querySelector('canvas:hover') !== null;
  const noDownload = downloadRequest === null;
  const length = selectedLength();
  const selected = length === selectedBefore ? 0 : length;
  const changedAmount = readChangedAmount();
  return { animated, copied: takeClip(), scrolled, selected, looksChanged: looksChanged || drawn, secretEdited, noDownload, changedAmount };
}

export function endAction() {
  dropGuard();
  watchAmounts(false);
  forgetUnrest();
  forgetAnimations();
  offerClip(null);
  lookWatcher.disconnect();
  removeEventListener('scroll', noteScroll, true);
  removeEventListener('input', noteInput, true);
}
