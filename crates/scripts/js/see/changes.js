// Keeping the comparison before and after an action cheap on a large page: both walks leave out the
// same blocks, wherever the page has scrolled meanwhile, except for those that changed.

import { lineageOf } from '../core/tree.js';
import { watchPasswordFields } from './secrets.js';
import { attributeOf } from './text.js';
import { ancestorsOfOverlays, liesOutside, viewportArea } from './visibility.js';

/** @import { Walk } from './walk.js' */

/** A page of fewer elements is walked whole in a few milliseconds. */
const LARGE_PAGE = 1500;
/** How many blocks out of view the walk after an action may take in. */
const CHANGED_BLOCKS = 200;
const STATE_ATTRIBUTES =
  /^(?:hidden|open|disabled|aria-(?:checked|selected|expanded|pressed|invalid|disabled))$/;

export function isLargePage() {
  return document.getElementsByTagName('*').length + shadowElements > LARGE_PAGE;
}

/** @type {WeakSet<ShadowRoot>} */
const notedRoots = new WeakSet();
let shadowElements = 0;

/** @param {ShadowRoot} root */
export function noteShadowRoot(root) {
  currentWatch?.observe(root);
  if (notedRoots.has(root)) return;
  notedRoots.add(root);
  shadowElements += root.querySelectorAll('*').length;
  watchPasswordFields(root);
}

/** @type {Watch | null} */
export let currentWatch = null;

export class Watch {
  /**
   * Whether the first walk took a block in. One that was hidden, or not there yet, is absent.
   * @type {WeakMap<Element, boolean>}
   */
  walked = new WeakMap();
  /** @type {Set<Element>} */
  changed = new Set();
  /** Something was removed from a block that was left out. */
  lostSomething = false;
  /** A style rule can change such a block without a trace in the markup, so nobody may say that nothing has. */
  leftSomethingOut = false;
  observer = new MutationObserver((records) => this.record(records));
  stopped = new AbortController();

  constructor() {
    currentWatch?.stop();
    currentWatch = this;
    this.large = isLargePage();
    if (!this.large) return;
    this.observe(document);
    const signal = this.stopped.signal;
    addEventListener('input', (event) => this.add(event.composedPath()[0]), { capture: true, signal });
    const timer = setTimeout(() => this.stop(), 60_000);
    signal.addEventListener('abort', () => clearTimeout(timer));
  }

  /** @param {Node} root */
  observe(root) {
    if (!this.large || this.stopped.signal.aborted) return;
    this.observer.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeOldValue: true,
    });
  }

  stop() {
    this.observer.disconnect();
    this.stopped.abort();
  }

  /** @param {MutationRecord[]} records */
  record(records) {
    for (const record of records) {
      if (this.changed.size >= CHANGED_BLOCKS) return this.stop();
      if (record.type !== 'childList') {
        if (record.type === 'characterData' || changesWhatIsShown(record)) this.add(record.target);
      } else if (record.addedNodes.length) {
        for (const node of record.addedNodes) this.add(node);
      } else if ([...record.removedNodes].some((node) => /\S/.test(node.textContent ?? ''))) {
        const around = [...record.removedNodes, ...lineageOf(record.target)];
        this.lostSomething ||= around.some(
          (node) => node instanceof Element && this.walked.get(node) === false,
        );
      }
    }
  }

  /** @param {unknown} node */
  add(node) {
    const element = node instanceof Element ? node : node instanceof Node ? node.parentElement : null;
    if (!element || this.changed.size >= CHANGED_BLOCKS) return;
    this.changed.add(Element.prototype.closest.call(element, 'tr') ?? element);
  }

  /** @returns {Walk['prune']} */
  pruneBefore() {
    const overlays = this.large ? ancestorsOfOverlays() : null;
    const view = viewportArea();
    return (element, place) => {
      const walks = !overlays || overlays.has(element) || !liesOutside(element, view);
      this.walked.set(element, walks);
      this.leftSomethingOut ||= !walks;
      return walks ? place : null;
    };
  }

  /** @returns {Walk['prune']} */
  pruneAfter() {
    if (!this.large && !isLargePage()) return null;
    this.record(this.observer.takeRecords());
    const changed = new Set([...this.changed].flatMap((element) => blockAround(element) ?? []));
    const onTheWay = new Set([...changed].flatMap((element) => lineageOf(element)));
    const view = viewportArea();
    let room = CHANGED_BLOCKS;
    return (element, place) => {
      const walked = this.walked.get(element);
      if (walked) return place;
      if (walked === undefined && !place.unchanged)
        return !liesOutside(element, view) || room-- > 0 ? place : null;
      if (changed.has(element)) return { ...place, unchanged: false };
      return onTheWay.has(element) ? { ...place, unchanged: true } : null;
    };
  }
}

/** @param {Element} element */
function blockAround(element) {
  for (const each of lineageOf(element)) {
    if (!/^(?:inline|contents)$/.test(getComputedStyle(each).display)) return each;
  }
  return null;
}

/**
 * Pages change classes and styles all the time, mostly to no effect on their text.
 * @param {MutationRecord} record
 */
function changesWhatIsShown({ target, attributeName, oldValue }) {
  if (!(target instanceof Element) || !attributeName) return false;
  const value = attributeOf(target, attributeName);
  if (value === oldValue) return false;
  if (attributeName !== 'class' && attributeName !== 'style') return STATE_ATTRIBUTES.test(attributeName);
  const switches = (/** @type {string | null} */ text) =>
    String(text?.match(/none|hid|collaps|show|open|visible|expand/g) ?? '');
  return switches(value) !== switches(oldValue);
}
