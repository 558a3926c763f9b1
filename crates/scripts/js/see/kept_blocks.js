// Spares the walks before and after an action the blocks out of view that are as an earlier walk found them: their lines
// are written again from memory. A snapshot never does that. Large pages have `changes.js` instead.
//
// A block is walked anew after any change to the markup in it or around it, and when its size
// differs. One that holds something whose changes leave no trace in the markup, such as a field, is never kept.

import { lineageOf } from '../core/tree.js';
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
/** What all blocks depend on, as it was at the last walk. */
let surroundings = '';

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
    // Rules can depend on these, which change without a trace in the markup.
    const states = [...document.querySelectorAll('input:is([type=checkbox],[type=radio]),option')].map((it) => +it.matches(':checked'));
    const rules = [...document.styleSheets, ...document.adoptedStyleSheets].map(ruleCountOf);
    const now = `${innerWidth} ${innerHeight} ${location.hash} ${states.join('')} ${rules}`;
    if (!mayRecall || now !== surroundings) forgetBlocks();
    surroundings = now;

    const animated = document.getAnimations().flatMap(({ effect, playState }) => (playState === 'running' && effect instanceof KeyframeEffect && effect.target) || []);
    /** The elements around something that cannot be kept. */
    this.unfit = new Set([...animated, ...document.querySelectorAll(UNTRACEABLE)].flatMap((it) => lineageOf(it)));
    for (const element of [...changed, ...animated]) {
      for (const each of [...lineageOf(element), ...Element.prototype.querySelectorAll.call(element, '*')]) kept.delete(each);
    }
    changed.clear();
    // What is animated now will be different when that ends.
    for (const element of animated) changed.add(element);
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
    const isSame = box.width === block.width && box.height === block.height && Element.prototype.checkVisibility.call(element, FULLY_VISIBLE);
    if (!isSame || overlaps(box, this.view) || !this.#fits(element, place)) {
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
    if (box.height === 0 || overlaps(box, this.view)) return;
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
   * Takes note of each element that is walked. Nothing watches a shadow tree, any custom element may get one, and a layer
   * may come into view from anywhere.
   * @param {Look} look
   */
  note(look) {
    if (!this.#open || this.#isSpoiled) return;
    this.#isSpoiled = look.root !== null || tagOf(look.element).includes('-') || /fixed|absolute/.test(look.position) || look.isTransformed;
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

/** @param {CSSStyleSheet} sheet */
function ruleCountOf(sheet) {
  try {
    return sheet.disabled ? 0 : sheet.cssRules.length;
  } catch {
    // No script can edit another origin's rules.
    return 1;
  }
}
