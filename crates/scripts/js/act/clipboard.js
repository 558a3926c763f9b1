// Stands in for Chrome's clipboard, which all sessions would share. The page gets events of the
// usual kinds, but their data comes from the session's own buffer and goes to it.

import { early } from '../core/early.js';
import { lineageOf } from '../core/tree.js';
import { isSecret } from '../see/secrets.js';
import { focusedElement } from './guard.js';

/** @typedef {{text: string, html: string}} Clip */

/**
 * What the next paste is to bring.
 * @type {Clip | null}
 */
let offeredClip = null;

/**
 * What was last copied and not yet collected.
 * @type {Clip | 'secret' | null}
 */
let copiedClip = null;

export function selectsSecret() {
  const focused = focusedElement();
  const anchor = getSelection()?.anchorNode ?? null;
  return [...(focused ? [focused] : []), ...lineageOf(anchor)].some(isSecret);
}

/** @returns {Clip} */
function selectedClip() {
  const selection = getSelection();
  const holder = document.createElement('div');
  if (selection?.rangeCount) holder.append(selection.getRangeAt(0).cloneContents());
  for (const field of holder.querySelectorAll('input,textarea,script,style')) field.remove();
  return { text: String(selection ?? ''), html: holder.innerHTML };
}

/** @param {Event} event */
early.clipboard = (event) => {
  const target = focusedElement() ?? event.target;
  const clipboardData = new DataTransfer();
  if (event.type === 'paste') {
    if (!offeredClip) return;
    clipboardData.setData('text/plain', offeredClip.text);
    if (offeredClip.html) clipboardData.setData('text/html', offeredClip.html);
  } else if (selectsSecret()) {
    copiedClip = 'secret';
    return;
  }
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  const within = event.target instanceof Node && lineageOf(event.target).includes(/** @type {Element} */ (target));
  const handled = !(within ? event.target : target)?.dispatchEvent(new ClipboardEvent(event.type, init));
  const given = { text: clipboardData.getData('text/plain'), html: clipboardData.getData('text/html') };
  if (event.type === 'paste') {
    if (!handled) document.execCommand('insertText', false, given.text);
    return;
  }
  const clip = handled ? given : selectedClip();
  if (clip.text) copiedClip = clip;
  if (event.type === 'cut' && !handled && clip.text) document.execCommand('delete');
};

/** @param {Clip | null} clip */
export function offerClip(clip) {
  early.listen();
  offeredClip = clip;
  copiedClip = null;
}

export function takeClip() {
  const clip = copiedClip;
  copiedClip = null;
  if (clip === 'secret' || !clip) return clip;
  return { text: clip.text.slice(0, 1e6), html: clip.html.length > 1e6 ? '' : clip.html };
}

/** @param {Event} event */
early.mayDrag = (event) =>
  !selectsSecret() && !event.composedPath().some((it) => it instanceof Element && isSecret(it));
