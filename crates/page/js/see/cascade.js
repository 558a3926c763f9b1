// Which properties the page's styles may set on an element. Reading a computed style is the slow part
// of a walk, and a property that nothing sets needs no reading. Whatever is unsure counts as set.

const SETS_DISPLAY = 1;
const SETS_POSITION = 2;
const SETS_CLIP_PATH = 4;
const SETS_OVERFLOW = 8;
const SETS_TRANSFORM = 16;
const SETS_FILTER = 32;
const SETS_VISIBILITY = 64;
const SETS_CURSOR = 128;
const SETS_SPACES = 256;
const SETS_FONT_SIZE = 512;
const SETS_INDENT = 1024;
const SETS_COLOUR = 2048;
const SETS_BACKGROUND = 4096;
const SETS_DECORATION = 8192;
const SETS_ALL = 16383;

/** By the start of a property's name, which also finds its longhands. */
const SETS_BY_PROPERTY = new Map(
  Object.entries({
    all: SETS_ALL,
    display: SETS_DISPLAY,
    float: SETS_DISPLAY,
    'writing-mode': SETS_DISPLAY,
    position: SETS_POSITION | SETS_DISPLAY,
    'clip-path': SETS_CLIP_PATH,
    overflow: SETS_OVERFLOW,
    transform: SETS_TRANSFORM,
    scale: SETS_TRANSFORM,
    filter: SETS_FILTER,
    opacity: SETS_VISIBILITY,
    visibility: SETS_VISIBILITY,
    'content-visibility': SETS_VISIBILITY,
    cursor: SETS_CURSOR,
    'white-space': SETS_SPACES,
    'font:': SETS_FONT_SIZE,
    'font-size': SETS_FONT_SIZE,
    'text-indent': SETS_INDENT,
    color: SETS_COLOUR,
    '-webkit-text-fill-color': SETS_COLOUR,
    background: SETS_BACKGROUND,
    'text-decoration': SETS_DECORATION,
  }),
);
const DECLARED_PROPERTY = new RegExp(`(?<=^|; )(?:${[...SETS_BY_PROPERTY.keys()].join('|')})`, 'g');

/**
 * The tags of which Chrome's own styles are known: their `display`, and what else those set.
 * @type {Map<string, {display: string, sets: number}>}
 */
const KNOWN_TAGS = new Map(
  /** @type {[string, string, number][]} */ ([
    ['div p section article aside header footer main nav ul ol dl dt dd blockquote figure', 'block', 0],
    ['h1 h2 h3 h4 h5 h6', 'block', SETS_FONT_SIZE],
    ['pre', 'block', SETS_SPACES],
    ['span b i em strong code cite time br wbr', 'inline', 0],
    ['small sub sup', 'inline', SETS_FONT_SIZE],
    ['a', 'inline', SETS_COLOUR | SETS_CURSOR],
    ['li', 'list-item', 0],
    ['tbody', 'table-row-group', 0],
    ['tr', 'table-row', 0],
    ['td th', 'table-cell', 0],
    // These are always read, but their children inherit from them in the plain way.
    ['html body form table thead summary label button', '', SETS_ALL],
  ]).flatMap(([tags, display, sets]) => tags.split(' ').map((tag) => [tag, { display, sets }])),
);
/** Attributes that style an element, and those that give it a role or make it a control. */
const TELLING_ATTRIBUTES =
  '[style],[popover],[hidden],[nowrap],[bgcolor],[background],[contenteditable],[role],[onclick],[draggable],[tabindex]';

/** Of the whole document, for selectors whose names say too little. */
const MOST_SEARCHES = 30;

/**
 * What a selector asks of the element, and of one of its ancestors if it does: `tag`, `.class` or `#id`, in
 * lower case. The rest of the selector is ignored, so a rule may be taken for one that applies, but is never missed.
 * @typedef {{key: string, within: string}} Demand
 */

/** The rules that can apply below an element, given the names of it and its ancestors. */
class Scope {
  /** @type {Map<string, {sets: number, below: Scope}>} */
  #entered = new Map();

  /**
   * @param {Cascade} cascade
   * @param {Map<string, number>} sets by key
   * @param {string[]} ancestors the keys whose rules are among those
   */
  constructor(cascade, sets, ancestors) {
    this.cascade = cascade;
    this.sets = sets;
    this.ancestors = ancestors;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   */
  enter(element, tag) {
    const id = this.cascade.asksForIds && attributeOf(element, 'id');
    const classes = attributeOf(element, 'class');
    const idKey = id && `#${id.toLowerCase()}`;
    let names = classes ? `${tag} ${classes}` : tag;
    if (idKey && this.cascade.keys.has(idKey)) names += `\0${idKey}`;
    let entered = this.#entered.get(names);
    if (entered) return entered;

    const keys = ['*', tag.toLowerCase(), idKey || '', ...(classes?.toLowerCase().split(/\s/) ?? []).map((it) => `.${it}`)];
    const opened = keys.filter((key) => this.cascade.byAncestor.has(key) && !this.ancestors.includes(key));
    const sets = opened.length ? new Map(this.sets) : this.sets;
    for (const ancestor of opened) {
      for (const [key, more] of this.cascade.byAncestor.get(ancestor) ?? []) sets.set(key, (sets.get(key) ?? 0) | more);
    }
    entered = {
      sets: keys.reduce((all, key) => all | (this.sets.get(key) ?? 0), this.cascade.everywhere),
      below: opened.length ? new Scope(this.cascade, sets, [...this.ancestors, ...opened]) : this,
    };
    this.#entered.set(names, entered);
    return entered;
  }
}

class Cascade {
  /**
   * What rules set, by the key of the ancestor that they ask for, or '', and then by the element's key.
   * @type {Map<string, Map<string, number>>}
   */
  byAncestor = new Map();
  /** @type {Map<Element, number>} */
  byElement = new Map();
  /** @type {Set<string>} */
  keys = new Set();
  asksForIds = false;
  /** What may be set on any element. */
  everywhere = 0;
  searches = 0;

  /**
   * Null where reading the rules would cost more than it saves, or another origin keeps them to itself.
   * It holds for one walk: nothing tells when a script edits a rule.
   */
  static scopeOfDocument() {
    if (document.contentType !== 'text/html') return null;
    try {
      const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
      const rules = sheets.reduce((sum, sheet) => sum + sheet.cssRules.length, 0);
      if (rules * 2 > document.getElementsByTagName('*').length + 100) return null;
      const cascade = new Cascade();
      for (const sheet of sheets) cascade.addRules(sheet.cssRules, false);
      for (const element of document.querySelectorAll(TELLING_ATTRIBUTES)) cascade.byElement.set(element, SETS_ALL);
      for (const { effect } of document.getAnimations()) {
        if (effect instanceof KeyframeEffect && effect.target) cascade.byElement.set(effect.target, SETS_ALL);
      }
      const top = cascade.byAncestor.get('') ?? new Map();
      cascade.byAncestor.delete('');
      return new Scope(cascade, top, []);
    } catch {
      return null;
    }
  }

  /**
   * @param {CSSRuleList} rules
   * @param {boolean} relative their selectors go on from another's
   */
  addRules(rules, relative) {
    for (let index = 0, count = rules.length; index < count; index++) {
      const rule = rules[index];
      if (rule instanceof CSSStyleRule) {
        const sets = setsOf(rule.style);
        if (sets) this.addSelectors(rule.selectorText, sets, relative);
        if (rule.cssRules.length) this.addRules(rule.cssRules, true);
      } else if (rule instanceof CSSGroupingRule) {
        this.addRules(rule.cssRules, relative || rule instanceof CSSScopeRule);
      } else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet) this.addRules(rule.styleSheet.cssRules, relative);
      } else if (rule instanceof CSSNestedDeclarations) {
        this.everywhere |= setsOf(rule.style);
      }
    }
  }

  /**
   * @param {string} selectors as Chrome writes them back
   * @param {number} sets
   * @param {boolean} relative
   */
  addSelectors(selectors, sets, relative) {
    const { demands, vague } = demandsOf(selectors);
    if (!vague || relative || ++this.searches > MOST_SEARCHES) {
      for (const demand of demands) this.add(demand, sets);
      return;
    }
    for (const element of document.querySelectorAll(selectors)) {
      this.byElement.set(element, (this.byElement.get(element) ?? 0) | sets);
    }
  }

  /**
   * @param {Demand} demand
   * @param {number} sets
   */
  add({ key, within }, sets) {
    const byKey = this.byAncestor.get(within) ?? new Map();
    this.byAncestor.set(within, byKey.set(key, (byKey.get(key) ?? 0) | sets));
    this.keys.add(key).add(within);
    this.asksForIds ||= key.startsWith('#') || within.startsWith('#');
  }
}

/** @param {CSSStyleDeclaration} declarations */
function setsOf(declarations) {
  let sets = 0;
  const text = declarations.cssText;
  for (const start of text.match(DECLARED_PROPERTY) ?? []) sets |= SETS_BY_PROPERTY.get(start) ?? 0;
  // Of all decorations only a line through the text is written.
  const mayStrike = sets === SETS_ALL || /text-decoration[^;]*(?:line-through|inherit|\()/.test(text);
  return mayStrike ? sets : sets & ~SETS_DECORATION;
}

/**
 * One for each selector of the list. They are vague if they would let in far more elements than match.
 * @param {string} selectors
 */
function demandsOf(selectors) {
  if (selectors.includes('\\') || selectors.includes('|')) return { demands: [{ key: '*', within: '' }], vague: true };
  let bare = selectors.replace(/"[^"]*"/g, '').replace(/\[[^\]]*\]/g, ':attribute');
  for (let was = ''; bare !== was; bare = bare.replace(/\([^()]*\)/g, '')) was = bare;
  const keyOf = (/** @type {string} */ part) => (/[.#][^.#:&]+/.exec(part) ?? /^[a-z][^:&]*/.exec(part))?.[0];
  /** @type {Demand[]} */
  const demands = [];
  let vague = false;
  for (const selector of bare.toLowerCase().split(', ')) {
    const parts = selector.split(' ');
    const last = parts.pop() ?? '';
    if (last.includes('::')) continue;
    const above = parts.filter((_, index) => !/^[+~]$/.test(parts[index + 1] ?? '')).flatMap((part) => keyOf(part) ?? []);
    const within = above.findLast((key) => /^[.#]/.test(key)) ?? above.at(-1) ?? '';
    const key = keyOf(last) ?? '*';
    vague ||= key === '*' ? selector !== '*' : /^[a-z]/.test(key) && last.includes(':attribute');
    demands.push({ key, within });
  }
  return { demands, vague };
}
