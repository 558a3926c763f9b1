// An element's computed style during one walk. Each value is read once, and only if `cascade.js` cannot tell it.

import { SHADOW_HOST_TAGS } from '../core/tags.js';
import { lineageOf, shadowOf } from '../core/tree.js';
import {
  INHERITS_DECORATION,
  IS_SPECIAL,
  KNOWN_TAGS,
  SETS_ALL,
  SETS_BACKGROUND,
  SETS_CLIP_PATH,
  SETS_COLOUR,
  SETS_CURSOR,
  SETS_DECORATION,
  SETS_DISPLAY,
  SETS_FILTER,
  SETS_FONT_SIZE,
  SETS_INDENT,
  SETS_OVERFLOW,
  SETS_PASSED_ON,
  SETS_POSITION,
  SETS_SPACES,
  SETS_TRANSFORM,
  SETS_VARIABLE,
  SETS_VISIBILITY,
} from './declarations.js';

/** @import { Kind } from './cascade.js' */

const KEEPS_CHILDREN_INLINE = new Set('block inline list-item inline-block table-cell table-row table-row-group table'.split(' '));
export const NO_COLOUR = 'rgba(0, 0, 0, 0)';

/** @typedef {'hand' | 'grip' | ''} Cursor one that invites a click, one that invites a drag, or any other */

/** @type {(cursor: string) => Cursor} */
const kindOfCursor = (cursor) => (cursor === 'pointer' ? 'hand' : /^(?:grab|move|\w+-resize)$/.test(cursor) ? 'grip' : '');

export class Look {
  /** @type {CSSStyleDeclaration | undefined} */
  #style;
  /** @type {string | undefined} */
  #overflow;
  /** @type {Cursor | undefined} */
  #cursor;
  /** @type {string | undefined} */
  #spaces;
  /** @type {boolean | undefined} */
  #tiny;
  /** @type {boolean | undefined} */
  #outdented;
  /** @type {string | undefined} */
  #fill;
  /** @type {string | undefined} */
  #backdrop;
  /** @type {boolean | undefined} */
  #visible;
  /** @type {boolean | undefined} */
  showsText;

  /** @type {Kind | null} */
  #kind = null;
  /** What may differ from the others of its kind. */
  #own = SETS_ALL;
  sets = SETS_ALL | IS_SPECIAL;
  /**
   * What its children's kinds follow from.
   * @type {Kind | null}
   */
  below = null;

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {Look | null} parent if it inherits straight from that
   * @param {Kind | null} above
   */
  constructor(element, tag, parent = null, above = null) {
    this.element = element;
    /** @type {Look | null} */
    this.parent = parent;
    this.root = shadowOf(element);
    const known = KNOWN_TAGS.get(tag);
    this.isKnown = known !== undefined;
    /** Of the known tags these can have a closed shadow root, and the empty ones draw nothing. */
    this.mayHost = SHADOW_HOST_TAGS.has(tag) || tag === 'br' || tag === 'wbr';
    // A shadow tree has rules of its own, which also reach its host and what is slotted into it.
    if (above && !this.root) {
      const kind = above.kindOf(element, tag);
      if (known && parent?.isKnown) {
        const marks = (kind.cascade.byElement.get(element) ?? 0) | (known.display ? 0 : known.sets | SETS_DISPLAY);
        this.#kind = kind;
        this.#own = (kind.own | marks) & SETS_VARIABLE ? SETS_ALL : kind.own | marks;
        this.sets = kind.sets | known.sets | marks;
      }
      this.below = this.#own & SETS_PASSED_ON & ~SETS_DISPLAY ? kind.apart() : kind;
    }
    /** It is what its tag says: nothing makes it a field, gives it a role or lets it be pressed. */
    this.isOrdinary = (this.sets & IS_SPECIAL) === 0;
    const mayDiffer = this.sets & SETS_DISPLAY || !parent?.keepsChildrenInline;
    /** @type {string} */
    this.display = mayDiffer || !known ? this.#read('display', SETS_DISPLAY) : known.display;
    if (this.below && (this.#own & SETS_PASSED_ON) === SETS_DISPLAY) this.below = this.below.displayedAs(this.display);
    this.keepsChildrenInline = KEEPS_CHILDREN_INLINE.has(this.display);
  }

  get style() {
    return (this.#style ??= getComputedStyle(this.element));
  }

  /**
   * @param {string} property
   * @param {number} bit
   */
  #read(property, bit) {
    if (!this.#kind || this.#own & bit) return this.style.getPropertyValue(property);
    const values = (this.#kind.values ??= new Map());
    let value = values.get(property);
    if (value === undefined) values.set(property, (value = this.style.getPropertyValue(property)));
    return value;
  }

  /**
   * The parent, if the element is sure to have its value of these properties.
   * @param {number} properties
   * @returns {Look | null}
   */
  #source(properties) {
    return this.sets & properties ? null : this.parent;
  }

  get position() {
    return this.sets & SETS_POSITION ? this.#read('position', SETS_POSITION) : 'static';
  }

  /** Whether its position may have taken it from its place in the flow. */
  get isMoved() {
    const position = this.position;
    return position !== 'static' && (position !== 'relative' || this.#read('inset', SETS_POSITION) !== '0px');
  }

  get clipPath() {
    return this.sets & SETS_CLIP_PATH ? this.#read('clip-path', SETS_CLIP_PATH) : 'none';
  }

  get overflow() {
    return (this.#overflow ??= this.sets & SETS_OVERFLOW ? this.#read('overflow', SETS_OVERFLOW) : 'visible');
  }

  get filter() {
    return this.sets & SETS_FILTER ? this.#read('filter', SETS_FILTER) : 'none';
  }

  get isTransformed() {
    return (this.sets & SETS_TRANSFORM) !== 0 && (this.#read('transform', SETS_TRANSFORM) !== 'none' || this.#read('scale', SETS_TRANSFORM) !== 'none');
  }

  /** @returns {boolean} */
  get isStruck() {
    if (this.sets & INHERITS_DECORATION && (this.parent?.isStruck ?? true)) {
      return this.style.textDecorationLine === 'line-through';
    }
    return (this.sets & SETS_DECORATION) !== 0 && this.#read('text-decoration-line', SETS_DECORATION) === 'line-through';
  }

  get skipsContent() {
    return (this.sets & SETS_VISIBILITY) !== 0 && this.display !== 'inline' && this.#read('content-visibility', SETS_VISIBILITY) === 'hidden';
  }

  /** Whether only a child's own style can keep it from being drawn: no shadow root or fallback does. */
  get drawsAllChildren() {
    return this.isOrdinary && !this.mayHost && this.keepsChildrenInline && !this.skipsContent;
  }

  /** @returns {boolean} */
  get isVisible() {
    return (this.#visible ??= this.#source(SETS_VISIBILITY)?.isVisible ?? this.#read('visibility', SETS_VISIBILITY) === 'visible');
  }

  /** For whoever has found out another way. */
  set isVisible(visible) {
    this.#visible = visible;
  }

  /** @returns {Cursor} */
  get cursor() {
    return (this.#cursor ??= this.#source(SETS_CURSOR)?.cursor ?? kindOfCursor(this.#read('cursor', SETS_CURSOR)));
  }

  /** @returns {string} */
  get spaces() {
    return (this.#spaces ??= this.#source(SETS_SPACES)?.spaces ?? this.#read('white-space-collapse', SETS_SPACES));
  }

  /** @returns {boolean} */
  get hasTinyLetters() {
    return (this.#tiny ??= this.#source(SETS_FONT_SIZE)?.hasTinyLetters ?? parseFloat(this.#read('font-size', SETS_FONT_SIZE)) < 2);
  }

  /** @returns {boolean} */
  get isOutdented() {
    // Only a block indents its lines.
    const source = this.display === 'inline' ? this.parent : this.#source(SETS_INDENT);
    return (this.#outdented ??= source?.isOutdented ?? parseFloat(this.#read('text-indent', SETS_INDENT)) < -900);
  }

  /** @returns {string} the colour of its letters */
  get fill() {
    return (this.#fill ??= this.#source(SETS_COLOUR)?.fill ?? this.#read('-webkit-text-fill-color', SETS_COLOUR));
  }

  /** @returns {string} the nearest background colour at or around it, whatever else may lie between */
  get backdrop() {
    if (this.#backdrop) return this.#backdrop;
    const own = this.sets & SETS_BACKGROUND ? this.#read('background-color', SETS_BACKGROUND | SETS_COLOUR) : NO_COLOUR;
    if (own !== NO_COLOUR) return (this.#backdrop = own);
    if (this.parent) return (this.#backdrop = this.parent.backdrop);
    const colours = lineageOf(this.element).map((each) => getComputedStyle(each).backgroundColor);
    return (this.#backdrop = colours.find((colour) => colour !== NO_COLOUR) ?? WHITE);
  }
}

const WHITE = 'rgb(255, 255, 255)';
