// Which of the properties that a walk reads are set by a rule or by Chrome's own styles, as bits.

export const SETS_DISPLAY = 1;
export const SETS_POSITION = 2;
export const SETS_CLIP_PATH = 4;
export const SETS_OVERFLOW = 8;
export const SETS_TRANSFORM = 16;
export const SETS_FILTER = 32;
export const SETS_VISIBILITY = 64;
export const SETS_CURSOR = 128;
export const SETS_SPACES = 256;
export const SETS_FONT_SIZE = 512;
export const SETS_INDENT = 1024;
export const SETS_COLOUR = 2048;
export const SETS_BACKGROUND = 4096;
export const SETS_DECORATION = 8192;
export const SETS_ALL = 16383;
/** Those by which an element's children can differ from their cousins. */
export const SETS_PASSED_ON =
  SETS_DISPLAY | SETS_VISIBILITY | SETS_CURSOR | SETS_SPACES | SETS_FONT_SIZE | SETS_INDENT | SETS_COLOUR;
/** Something that any other property may depend on. */
export const SETS_VARIABLE = 16384;
/** No style: the element may be more than its tag says, such as a control. */
export const IS_SPECIAL = 32768;
/** It is struck through only if its parent is. */
export const INHERITS_DECORATION = 65536;

/** By the start of a property's name, which also finds its longhands. */
const SETS_BY_PROPERTY = new Map(
  Object.entries({
    all: SETS_ALL,
    display: SETS_DISPLAY,
    float: SETS_DISPLAY,
    'writing-mode': SETS_DISPLAY | SETS_VARIABLE,
    position: SETS_POSITION | SETS_DISPLAY,
    ...Object.fromEntries(['inset', 'top', 'right', 'bottom', 'left'].map((side) => [side, SETS_POSITION])),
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
    '--': SETS_VARIABLE,
    'color-scheme': SETS_VARIABLE | SETS_COLOUR,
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
export const KNOWN_TAGS = new Map(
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
    ['details', 'block', IS_SPECIAL],
    ['summary', '', IS_SPECIAL],
    // These are always read, but their children inherit from them in the plain way.
    ['html body form table thead label button', '', SETS_ALL | IS_SPECIAL],
  ]).flatMap(([tags, display, sets]) => tags.split(' ').map((tag) => [tag, { display, sets }])),
);

/** @param {string} declarations as Chrome writes them back */
export function setsOf(declarations) {
  let sets = 0;
  for (const start of declarations.match(DECLARED_PROPERTY) ?? []) sets |= SETS_BY_PROPERTY.get(start) ?? 0;
  if (!(sets & SETS_DECORATION) || (sets & SETS_ALL) === SETS_ALL) return sets;
  // Of all decorations only a line through the text is written.
  if (/text-decoration[^;]*(?:line-through|\()/.test(declarations)) return sets;
  return (sets & ~SETS_DECORATION) | (/text-decoration[^;]*inherit/.test(declarations) ? INHERITS_DECORATION : 0);
}

/** Values that depend on more than the element's names and those of its ancestors. */
const SINGLING_VALUE = /inherit|attr\(|if\(|sibling-|random|anchor|\dcq/;

/**
 * What the declarations set to such values.
 * @param {string} declarations
 */
export function singledBy(declarations) {
  if (!SINGLING_VALUE.test(declarations)) return 0;
  // A semicolon within a string or a function ends no declaration.
  if (/["'{]|if\(/.test(declarations)) return setsOf(declarations);
  return setsOf(declarations.split('; ').filter((it) => SINGLING_VALUE.test(it)).join('; '));
}

/**
 * What a selector asks of the element, and of one of its ancestors if it does: `tag`, `.class`, `#id` or `*`, in
 * lower case. The rest is ignored, so a rule may be taken for one that applies, but is never missed.
 * @typedef {object} Demand
 * @property {string} key
 * @property {string} within
 * @property {boolean} singles it can tell apart elements that have the same names and ancestors
 */

/** The few elements that are in one of these states are read one by one, so the rest are alike. */
export const IN_A_STATE = ':hover,:focus-within,:active,:target';
const SPARED_STATE = /:(?:hover|focus|focus-within|focus-visible|active|target|link|visited|any-link)(?![\w-])/g;
const SINGLING_SELECTOR = /:(?!plain)|[+~&]/;

/**
 * The selectors of a list. One with a comma that may be part of a name or a string stays whole.
 * @param {string} selectors as Chrome writes them back
 */
export function membersOf(selectors) {
  if (!selectors.includes(',') || /\\|="[^"]*[,()][^"]*"/.test(selectors)) return [selectors];
  const members = [''];
  let depth = 0;
  for (const part of selectors.split(/(, |[()])/)) {
    depth += Number(part === '(') - Number(part === ')');
    if (part === ', ' && depth === 0) members.push('');
    else members[members.length - 1] += part;
  }
  return members;
}

/**
 * One for each selector of the list.
 * @param {string} selectors as Chrome writes them back
 * @returns {Demand[]}
 */
export function demandsOf(selectors) {
  if (/[\\|]|::details-content/.test(selectors)) return [{ key: '*', within: '', singles: true }];
  let bare = selectors.replace(/"[^"]*"/g, '').replace(/\[[^\]]*\]/g, ':attribute');
  bare = bare.replace(SPARED_STATE, ':plain');
  const folded = (/** @type {string} */ all, /** @type {string} */ name, /** @type {string} */ inside) =>
    /^(?:not|is|where)$/.test(name) && !SINGLING_SELECTOR.test(inside) ? ':plain' : all.startsWith('::') ? '::' : ':other';
  for (let was = ''; bare !== was; bare = bare.replace(/::?([\w-]+)\(([^()]*)\)/g, folded)) was = bare;
  const keyOf = (/** @type {string} */ part) => (/[.#][^.#:&]+/.exec(part) ?? /^[a-z][^:&]*/.exec(part))?.[0];
  return bare.toLowerCase().split(', ').flatMap((selector) => {
    const parts = selector.split(' ');
    const last = parts.pop() ?? '';
    if (last.includes('::')) return [];
    const above = parts.filter((_, index) => !/^[+~]$/.test(parts[index + 1] ?? '')).flatMap((part) => keyOf(part) ?? []);
    const within = above.findLast((key) => /^[.#]/.test(key)) ?? above.at(-1) ?? '';
    return { key: keyOf(last) ?? '*', within, singles: SINGLING_SELECTOR.test(selector) };
  });
}
