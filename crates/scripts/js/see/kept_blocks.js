// Spares the walks before and after an action the blocks out of view that are as an earlier walk found them: their lines
// are written again from memory. A snapshot never does that. Large pages have `changes.js` instead.
//
// A block is walked anew after any change to the markup in it or around it, when its size differs, and when a part of it is
// no longer drawn. One that holds anything hidden, or something whose changes leave no trace in the markup, such as a field,
// is never kept.

import { allWithin, lineageOf, shadowOf } from '../core/tree.js';
import { tagOf } from './text.js';
import { FULLY_VISIBLE, overlaps, viewportArea } from './visibility.js';

/** @import { Line } from './lines.js' */
/** @import { Look } from './look.js' */
/** @import { Place, Walk } from './walk.js' */

/**
 * @typedef {object} Kept
 * @property {Line[]} lines
 * @property {number} width
 * @property {number} height
 * @property {number} met how much the block added to the walk's count
 * @property {number} characters
 * @property {Text | null} lastText
 */

/** With more changes than this between two walks, nothing is kept. */
const MOST_CHANGES = 100;
const UNTRACEABLE = 'input,select,textarea,progress,meter,canvas,video,audio,iframe,frame,embed,object,slot,[popover],[role=dialog],[role=alertdialog],dialog,[rowspan],[aria-labelledby],label';
const BLOCKS = /^(?:block|flex|grid|flow-root|list-item|table|table-row)$/;

/** @type {WeakMap<Element, Kept>} */
let kept = new WeakMap();
/**
 * The elements in which anything may have changed since the last walk.
 * @type {Set<Element>}
 */
const changed = new Set();

const observer = new MutationObserver(noteChanges);

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  for (const { type, target } of records) {
    // A rule can tell an element by the attributes of those beside it.
    const around = type === 'childList' && target instanceof Element ? target : target.parentElement;
    if (!around || changed.size >= MOST_CHANGES || !document.body?.contains(around) || around.localName === 'style') return forgetBlocks();
    changed.add(around);
  }
}

/** For whatever may have changed any block. Until the next walk, the page is not watched. */
export function forgetBlocks() {
  kept = new WeakMap();
  changed.clear();
  observer.disconnect();
}

/** @param {unknown} node one that has changed without a trace in the markup, as by getting a listener */
export function forgetBlocksAt(node) {
  if (node instanceof Element && changed.size < MOST_CHANGES) changed.add(node);
  else if (node) forgetBlocks();
}

/** @param {Line[]} lines */
const copied = (lines) => lines.map((line) => (line.items ? { ...line, items: [...line.items] } : { ...line }));

/** The kept blocks during one walk of a whole document. */
export class KeptBlocks {
  view = viewportArea();
  /**
   * The block around the present element that is about to be kept, with the walk's counts at its start.
   * @type {(Omit<Kept, 'lines'> & {look: Look, start: number}) | null}
   */
  #open = null;
  /** Whether that block has turned out to hold something that cannot be kept. */
  #isSpoiled = false;

  /** @param {boolean} mayRecall */
  constructor(mayRecall) {
    noteChanges(observer.takeRecords());
    if (!mayRecall) forgetBlocks();
    /** The elements around something that cannot be kept. */
    this.unfit = new Set([...document.querySelectorAll(UNTRACEABLE)].flatMap((it) => lineageOf(it)));
    for (const element of changed) {
      for (const each of [...lineageOf(element), ...allWithin(element, '*')]) kept.delete(each);
    }
    changed.clear();
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  }

  /**
   * Writes a block's lines from memory, if it can.
   * @param {Walk} walk
   * @param {Element} element
   * @param {Place} place
   */
  recall(walk, element, place) {
    const block = kept.get(element);
    if (!block) return false;
    const box = Element.prototype.getBoundingClientRect.call(element);
    const isSame = box.width === block.width && box.height === block.height;
    if (!isSame || overlaps(box, this.view) || !this.#fits(element, place) || !isAllDrawn(element)) {
      kept.delete(element);
      return false;
    }
    walk.out.append(copied(block.lines));
    walk.met += block.met;
    walk.characters += block.characters;
    if (block.lastText) [walk.lastText, walk.lastData] = [block.lastText, block.lastText.data];
    return true;
  }

  /**
   * Begins to keep the lines of a block that is about to be written, if it is fit for that.
   * @param {Walk} walk
   * @param {Look} look
   * @param {Place} place
   */
  open(walk, look, place) {
    if (this.#open || !BLOCKS.test(look.display) || !this.#fits(look.element, place)) return;
    const box = Element.prototype.getBoundingClientRect.call(look.element);
    if (box.height === 0 || overlaps(box, this.view) || !isAllDrawn(look.element)) return;
    const { met, characters, lastText } = walk;
    this.#open = { look, start: walk.out.end(), width: box.width, height: box.height, met, characters, lastText };
    this.#isSpoiled = false;
    this.note(look);
  }

  /**
   * Keeps what has been written since `open`, if that was for this element.
   * @param {Walk} walk
   * @param {Look} look
   */
  close(walk, look) {
    if (this.#open?.look !== look) return;
    const { start, width, height, met, characters, lastText } = this.#open;
    this.#open = null;
    if (this.#isSpoiled || walk.cut) return;
    const lines = copied(walk.out.lines.slice(start, walk.out.end()));
    const last = walk.lastText === lastText ? null : walk.lastText;
    kept.set(look.element, { lines, width, height, met: walk.met - met, characters: walk.characters - characters, lastText: last });
  }

  /**
   * Takes note of each element that is walked. A custom element may get a closed shadow root, and a layer may come into
   * view from anywhere.
   * @param {Look} look
   */
  note(look) {
    if (!this.#open || this.#isSpoiled) return;
    this.#isSpoiled = tagOf(look.element).includes('-') || /fixed|absolute/.test(look.position) || look.isTransformed;
  }

  /** Takes note of something that is clipped or coloured out of sight, which a rule may bring back. */
  noteUnseen() {
    this.#isSpoiled = true;
  }

  /**
   * @param {Element} element
   * @param {Place} place
   */
  #fits(element, { table }) {
    // The rows of a drawn grid are put in order by where they are now.
    return !this.unfit.has(element) && !table?.isDrawn && !table?.spans.some(Boolean);
  }
}

/**
 * Whether a block and each element in it is drawn, and by its own markup. A rule may change that without any trace.
 * @param {Element} block
 */
function isAllDrawn(block) {
  return [block, ...allWithin(block, '*')].every((it) => Element.prototype.checkVisibility.call(it, FULLY_VISIBLE) && !shadowOf(it));
}
