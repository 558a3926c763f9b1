// Shadow roots that scripts cannot see. The candidates are chosen here, and Rust asks Chrome about them.

import { queryAll } from '../core/query.js';
import { SHADOW_HOST_TAGS } from '../core/tags.js';
import { adoptRoot, shadowOf } from '../core/tree.js';
import { tagOf } from './text.js';

/** @type {WeakSet<Element>} */
const askedAboutRoot = new WeakSet();

/** @type {Element[]} */
let pendingSuspects = [];

/**
 * Elements that may have a closed shadow root. Asking costs a tenth of a millisecond each, so the
 * likely ones go first: custom elements, and boxes that seem empty.
 */
export class Suspects {
  /** @type {Element[]} */
  likely = [];
  /** @type {Element[]} */
  others = [];
  /** @type {Element[]} */
  again = [];

  /** @param {boolean} thorough also asks again, since a root can be attached at any time */
  constructor(thorough) {
    this.thorough = thorough;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {boolean} seemsEmpty
   */
  consider(element, tag, seemsEmpty) {
    const custom = tag.includes('-');
    if (!custom && !seemsEmpty && (!this.thorough || this.others.length >= 200)) return;
    if (!custom && !SHADOW_HOST_TAGS.has(tag)) return;
    const [likely, asked] = [custom || seemsEmpty, askedAboutRoot.has(element)];
    if (asked && !likely) return;
    const list = asked ? this.again : likely ? this.likely : this.others;
    if (list.length < (list === this.likely ? 2000 : 200)) list.push(element);
  }

  /** Sets them aside for `takeSuspects`, and says whether there are any. */
  handOver() {
    pendingSuspects = this.thorough ? [...this.likely, ...this.others, ...this.again] : this.likely.slice(0, 200);
    return pendingSuspects.length > 0;
  }
}

export function takeSuspects() {
  for (const element of pendingSuspects) askedAboutRoot.add(element);
  return pendingSuspects.splice(0);
}

/**
 * @param {unknown[]} nodes
 * @returns {boolean} whether any of them was a root
 */
export function addClosedRoots(...nodes) {
  const roots = nodes.filter((node) => node instanceof ShadowRoot);
  for (const root of roots) adoptRoot(root);
  return roots.length > 0;
}

/** Whether `see/src/markup.rs` should look for closed roots. A few elements are quicker to ask about. */
export function hasShortMarkup() {
  const elements = document.getElementsByTagName('*').length;
  return elements > 100 && elements < 5000 && document.contentType === 'text/html';
}

export function trialHost() {
  const host = document.createElement('div');
  host.attachShadow({ mode: 'closed' });
  return host;
}

/** Sets aside every element that may have a closed root, and says whether there is any. */
export function suspectEveryHost(/** @type {boolean} */ afresh) {
  const mayHost = (/** @type {Element} */ it) => tagOf(it).includes('-') || SHADOW_HOST_TAGS.has(tagOf(it));
  const isNew = (/** @type {Element} */ it) => afresh || !askedAboutRoot.has(it);
  pendingSuspects = queryAll('*').filter((it) => mayHost(it) && isNew(it) && !shadowOf(it));
  return pendingSuspects.length > 0;
}
