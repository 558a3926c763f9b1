// Spares a walk most readings of computed styles, which are its slow part. A property that nothing sets on an
// element is inherited or initial. Elements that no rule can tell apart have the same values, so one is read for
// all. Whatever is unsure counts as set, and as different.

import {
  demandsOf,
  IN_A_STATE,
  IS_SPECIAL,
  membersOf,
  SETS_ALL,
  SETS_PASSED_ON,
  setsOf,
  singledBy,
} from './declarations.js';
import { attributeOf } from './text.js';

const STYLING_ATTRIBUTES = '[popover],[hidden],[nowrap],[bgcolor],[background],[contenteditable]';
const CONTROLLING_ATTRIBUTES = '[role],[onclick],[draggable],[tabindex]';
/** The start of a selector that asks something of the root element alone. */
const ROOT_CONDITION = /^:root(?:\[[^\]]*\]|[.#][\w-]+|:not\([^()]*\))*(?= |$)/;
/** Of the whole document, for selectors that would otherwise set many elements apart. */
const MOST_SEARCHES = 50;
const FEWEST_ELEMENTS = 30;

/**
 * What rules may set on an element, and which of that may differ among those of one `Kind`.
 * @typedef {{sets: number, own: number}} Reach
 */

/** The elements that have the same tag, classes and ancestors. */
export class Kind {
  /** @type {Map<string, Kind> | undefined} */
  #children;
  /**
   * The computed values that they share, as far as they have been read.
   * @type {Map<string, string> | undefined}
   */
  values;

  /**
   * @param {Cascade} cascade
   * @param {Map<string, Reach>[]} rules those that can apply to their descendants, by key
   * @param {Reach} reach
   */
  constructor(cascade, rules, { sets, own } = { sets: 0, own: 0 }) {
    this.cascade = cascade;
    this.rules = rules;
    this.sets = sets;
    this.own = own;
  }

  /** For the children of an element that has values of its own to pass on. */
  apart() {
    return new Kind(this.cascade, this.rules);
  }

  /**
   * For the children of those whose only value of their own is this `display`.
   * @param {string} display
   */
  displayedAs(display) {
    const [children, name] = [(this.#children ??= new Map()), `\0${display}`];
    if (!children.has(name)) children.set(name, this.apart());
    return /** @type {Kind} */ (children.get(name));
  }

  /**
   * @param {Element} element a child of one of this kind
   * @param {string} tag
   */
  kindOf(element, tag) {
    const { ids, byAncestor, everywhere } = this.cascade;
    const classes = attributeOf(element, 'class');
    const id = ids.size ? attributeOf(element, 'id') : null;
    const idKey = id && ids.has(id.toLowerCase()) ? `#${id.toLowerCase()}` : '';
    let names = classes ? `${tag} ${classes}` : tag;
    if (idKey) names += `\0${id}`;
    // Chrome styles only those that lead somewhere as links.
    if (tag === 'a' && attributeOf(element, 'href') === null) names += '\0';
    let kind = (this.#children ??= new Map()).get(names);
    if (kind) return kind;

    const keys = ['*', tag.toLowerCase(), idKey, ...(classes?.toLowerCase().split(/\s/) ?? []).map((it) => `.${it}`)];
    const reach = { sets: everywhere, own: everywhere };
    let rules = this.rules;
    for (const key of keys) {
      for (const byKey of this.rules) widen(reach, byKey.get(key));
      const opened = byAncestor.get(key);
      if (opened && !rules.includes(opened)) rules = [...rules, opened];
    }
    kind = new Kind(this.cascade, rules, reach);
    this.#children.set(names, kind);
    return kind;
  }
}

/**
 * @param {Reach} reach
 * @param {Reach | undefined} more
 */
function widen(reach, more) {
  if (!more) return;
  reach.sets |= more.sets;
  reach.own |= more.own;
}

/** A document's rules. It holds for one walk: nothing tells when a script edits a rule. */
export class Cascade {
  /**
   * By the key of the ancestor that they ask for, or '', and then by the element's key.
   * @type {Map<string, Map<string, Reach>>}
   */
  byAncestor = new Map();
  /**
   * What is set on one element alone.
   * @type {Map<Element, number>}
   */
  byElement = new Map();
  /** @type {Set<string>} those that selectors name */
  ids = new Set();
  /** What may be set on any element. */
  everywhere = 0;
  searches = 0;

  /**
   * The kind of what is around the root element. Null where reading the rules would cost more than it saves, or
   * another origin keeps them to itself.
   * @param {Iterable<Element>} special
   */
  static read(special) {
    const elements = document.getElementsByTagName('*').length;
    if (elements < FEWEST_ELEMENTS || document.contentType !== 'text/html') return null;
    const cascade = new Cascade();
    try {
      const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
      const rules = sheets.reduce((sum, sheet) => sum + sheet.cssRules.length, 0);
      if (rules * 2 > elements + 100) return null;
      for (const sheet of sheets) cascade.addRules(sheet.cssRules, false, false);
    } catch {
      return null;
    }
    for (const element of document.querySelectorAll('[style]')) {
      const style = Reflect.get(element, 'style');
      cascade.mark([element], style instanceof CSSStyleDeclaration ? setsOf(style.cssText) : SETS_ALL);
    }
    const animated = document.getAnimations().flatMap(({ effect }) => (effect instanceof KeyframeEffect && effect.target) || []);
    cascade.mark([...animated, ...document.querySelectorAll(STYLING_ATTRIBUTES)], SETS_ALL | IS_SPECIAL);
    cascade.mark(document.querySelectorAll(IN_A_STATE), SETS_ALL);
    cascade.mark([...special, ...document.querySelectorAll(CONTROLLING_ATTRIBUTES)], IS_SPECIAL);
    const top = cascade.byAncestor.get('');
    cascade.byAncestor.delete('');
    return new Kind(cascade, top ? [top] : []);
  }

  /**
   * @param {Iterable<Element>} elements
   * @param {number} sets
   */
  mark(elements, sets) {
    for (const element of elements) this.byElement.set(element, (this.byElement.get(element) ?? 0) | sets);
  }

  /**
   * @param {CSSRuleList} rules
   * @param {boolean} relative their selectors go on from another's
   * @param {boolean} singling they apply by something else than their own selectors
   */
  addRules(rules, relative, singling) {
    for (let index = 0, count = rules.length; index < count; index++) {
      const rule = rules[index];
      if (rule instanceof CSSStyleRule) {
        const text = rule.style.cssText;
        const sets = setsOf(text);
        const singled = sets && singledBy(text);
        if (singled) this.addSelectors(rule.selectorText, singled, relative, true);
        if (sets & ~singled) this.addSelectors(rule.selectorText, sets & ~singled, relative, singling);
        if (rule.cssRules.length) this.addRules(rule.cssRules, true, true);
      } else if (rule instanceof CSSGroupingRule) {
        const scoped = relative || rule instanceof CSSScopeRule;
        this.addRules(rule.cssRules, scoped, singling || scoped || rule instanceof CSSContainerRule);
      } else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet) this.addRules(rule.styleSheet.cssRules, relative, singling);
      } else if (rule instanceof CSSNestedDeclarations) {
        this.everywhere |= setsOf(rule.style.cssText);
      }
    }
  }

  /**
   * @param {string} selectors
   * @param {number} sets
   * @param {boolean} relative
   * @param {boolean} singling
   */
  addSelectors(selectors, sets, relative, singling) {
    for (const selector of membersOf(selectors)) {
      const ofRoot = relative || selector.includes(',') ? undefined : ROOT_CONDITION.exec(selector)?.[0];
      // Such are the rules of every theme but the one in use.
      if (ofRoot && !document.documentElement.matches(ofRoot)) continue;
      if (ofRoot === selector) this.mark([document.documentElement], sets);
      else this.addSelector(selector, sets, relative, singling);
    }
  }

  /**
   * @param {string} selectors one, or a list that could not be split
   * @param {number} sets
   * @param {boolean} relative
   * @param {boolean} singling
   */
  addSelector(selectors, sets, relative, singling) {
    const demands = demandsOf(selectors);
    const isVague = demands.some(({ key, singles }) => (singles || singling) && (key === '*' || sets & SETS_PASSED_ON && /^[a-z]/.test(key)));
    // No search finds what inherits from a pseudo-element.
    if (isVague && !relative && !selectors.includes('::details-content') && ++this.searches <= MOST_SEARCHES) {
      return this.mark(document.querySelectorAll(selectors), sets);
    }
    for (const id of selectors.match(/(?<=#)[^\s.#:,[)]+/g) ?? []) this.ids.add(id.toLowerCase());
    for (const { key, within, singles } of demands) {
      const byKey = this.byAncestor.get(within) ?? new Map();
      const reach = byKey.get(key) ?? { sets: 0, own: 0 };
      widen(reach, { sets, own: singles || singling ? sets : 0 });
      this.byAncestor.set(within, byKey.set(key, reach));
    }
  }
}
