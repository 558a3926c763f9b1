// An element's computed style during one walk. Each value is read once, and only if it can differ from
// what is inherited or initial.

const KEEPS_CHILDREN_INLINE = new Set('block inline list-item inline-block table-cell table-row table-row-group table'.split(' '));
const NO_COLOUR = 'rgba(0, 0, 0, 0)';

class Look {
  /** @type {CSSStyleDeclaration | undefined} */
  #style;
  /** @type {string | undefined} */
  #overflow;
  /** @type {boolean | undefined} */
  #pointer;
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

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {Look | null} around the last one that the walk entered
   * @param {Scope | null} scope
   */
  constructor(element, tag, around = null, scope = null) {
    this.element = element;
    /** @type {Look | null} */
    this.parent = around && element.parentNode === around.element ? around : null;
    // A shadow tree has rules of its own, which also reach its host and what is slotted into it.
    const entered = scope && this.parent === around && !shadowOf(element) ? scope.enter(element, tag) : null;
    /** @type {Scope | null} */
    this.below = entered?.below ?? null;
    /** @type {{display: string, sets: number} | undefined} */
    this.known = KNOWN_TAGS.get(tag);
    /** @type {number} */
    this.sets = SETS_ALL;
    if (entered && this.known && this.parent?.known) {
      this.sets = entered.sets | this.known.sets | (scope?.cascade.byElement.get(element) ?? 0);
    }
    /** It is what its tag says: nothing makes it a field, gives it a role or lets it be pressed. */
    this.isOrdinary = this.sets !== SETS_ALL && !fieldsByWidget.has(element);
    const mayDiffer = this.sets & SETS_DISPLAY || !KEEPS_CHILDREN_INLINE.has(this.parent?.display ?? '');
    /** @type {string} */
    this.display = mayDiffer || !this.known ? this.style.display : this.known.display;
  }

  get style() {
    return (this.#style ??= getComputedStyle(this.element));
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
    return this.sets & SETS_POSITION ? this.style.position : 'static';
  }

  get clipPath() {
    return this.sets & SETS_CLIP_PATH ? this.style.clipPath : 'none';
  }

  get overflow() {
    return (this.#overflow ??= this.sets & SETS_OVERFLOW ? this.style.overflow : 'visible');
  }

  get filter() {
    return this.sets & SETS_FILTER ? this.style.filter : 'none';
  }

  get isTransformed() {
    return (this.sets & SETS_TRANSFORM) !== 0 && (this.style.transform !== 'none' || this.style.scale !== 'none');
  }

  get isStruck() {
    return (this.sets & SETS_DECORATION) !== 0 && this.style.textDecorationLine === 'line-through';
  }

  get skipsContent() {
    return (this.sets & SETS_VISIBILITY) !== 0 && this.display !== 'inline' && this.style.contentVisibility === 'hidden';
  }

  /** @returns {boolean} */
  get isVisible() {
    return (this.#visible ??= this.#source(SETS_VISIBILITY)?.isVisible ?? this.style.visibility === 'visible');
  }

  /** For whoever has found out another way. */
  set isVisible(visible) {
    this.#visible = visible;
  }

  /** @returns {boolean} */
  get hasHandCursor() {
    return (this.#pointer ??= this.#source(SETS_CURSOR)?.hasHandCursor ?? this.style.cursor === 'pointer');
  }

  /** @returns {string} */
  get spaces() {
    return (this.#spaces ??= this.#source(SETS_SPACES)?.spaces ?? this.style.whiteSpaceCollapse);
  }

  /** @returns {boolean} */
  get hasTinyLetters() {
    return (this.#tiny ??= this.#source(SETS_FONT_SIZE)?.hasTinyLetters ?? parseFloat(this.style.fontSize) < 2);
  }

  /** @returns {boolean} */
  get isOutdented() {
    // Only a block indents its lines.
    const source = this.display === 'inline' ? this.parent : this.#source(SETS_INDENT);
    return (this.#outdented ??= source?.isOutdented ?? parseFloat(this.style.textIndent) < -900);
  }

  /** @returns {string} the colour of its letters */
  get fill() {
    return (this.#fill ??= this.#source(SETS_COLOUR)?.fill ?? this.style.webkitTextFillColor);
  }

  /** @returns {string} the nearest background colour at or around it, whatever else may lie between */
  get backdrop() {
    if (this.#backdrop) return this.#backdrop;
    const own = this.sets & SETS_BACKGROUND ? this.style.backgroundColor : NO_COLOUR;
    if (own !== NO_COLOUR) return (this.#backdrop = own);
    if (this.parent) return (this.#backdrop = this.parent.backdrop);
    const colours = lineageOf(this.element).map((each) => getComputedStyle(each).backgroundColor);
    return (this.#backdrop = colours.find((colour) => colour !== NO_COLOUR) ?? WHITE);
  }
}
