// The tree as it is rendered: through shadow roots and slots.

/** Thrown for CSS that does not parse. */
class BadSelector extends Error {}

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** A closed root can be had only through CDP, which hands it over here. */
api.adoptRoot = (/** @type {ShadowRoot} */ root) => void closedRoots.set(root.host, root);

/**
 * @param {Element} element
 * @returns {ShadowRoot | null}
 */
function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element) ?? null;
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const closed = closedRoots.get(parent);
  // `assignedSlot` keeps a closed root's slots to itself.
  const slot = closed
    ? [...closed.querySelectorAll('slot')].find((it) => it.assignedNodes().includes(node))
    : /** @type {Element | Text} */ (node).assignedSlot;
  return slot ?? parent;
}

/**
 * The node's element and all around it, innermost first.
 * @param {Node | null} node
 * @param {number} most
 * @returns {Element[]}
 */
function lineageOf(node, most = Infinity) {
  /** @type {Set<Element>} */
  const lineage = new Set();
  let at = node instanceof Element ? node : node && parentOf(node);
  // A form's field named `parentNode` would otherwise make this go round for ever.
  for (; at && lineage.size < most && !lineage.has(at); at = parentOf(at)) lineage.add(at);
  return [...lineage];
}

/**
 * The document and the shadow roots in it.
 * @param {Document | ShadowRoot} [root]
 * @returns {(Document | ShadowRoot)[]}
 */
function allRoots(root = document) {
  const roots = [root];
  for (const within of roots) {
    const walker = document.createTreeWalker(within, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = shadowOf(/** @type {Element} */ (walker.currentNode));
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

/**
 * Whether `element` matches a chain of descendant selectors, each part in any tree above the next.
 * @param {Element} element
 * @param {string[]} parts
 * @returns {boolean}
 */
function matchesAcrossRoots(element, parts) {
  let left = parts.length - 1;
  for (const above of lineageOf(element).slice(1)) {
    if (left > 0 && above.matches(parts[left - 1] ?? '')) left--;
  }
  return left === 0;
}

/**
 * Splits a selector at its descendant combinators; a list of selectors is left whole.
 * @param {string} selector
 * @returns {string[]}
 */
function descendantParts(selector) {
  const parts = [''];
  let depth = 0;
  for (const token of selector.trim().match(/"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\\[\da-f]+ ?|\\.|\s*[>+~]\s*|\s+|./gi) ?? []) {
    if (token === '(' || token === '[') depth++;
    if (token === ')' || token === ']') depth--;
    if (depth === 0 && token === ',') return [selector];
    if (depth === 0 && token.trim() === '') parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/**
 * Some pages copy a field's value into an attribute, where `[value^=a]` could guess a secret letter
 * by letter. On a page that has one, no test of such an attribute matches a text field.
 * @param {string} selector
 * @param {(Document | ShadowRoot)[]} roots
 * @returns {string}
 */
function withoutPeeking(selector, roots) {
  if (!selector.includes('[') || !/value|\\/i.test(selector)) return selector;
  const fields = roots.flatMap((root) => [...root.querySelectorAll('input,textarea')]);
  if (!fields.some(isSecret)) return selector;
  // Chrome writes it back without comments or escapes in names.
  const sheet = new CSSStyleSheet();
  const { selectorText } = /** @type {CSSStyleRule} */ (sheet.cssRules[sheet.insertRule(`${selector}{}`)]);
  const notText = ':not(textarea,input:not([type=radio],[type=checkbox],[type=submit],[type=button]))';
  return selectorText.replace(/\\.|\[(?:"(?:\\.|[^"\\])*"|\\.|[^\]"\\])*\]/g, (test) =>
    /^\[[^="]*value[^="]*=/i.test(test) ? test + notText : test,
  );
}

/**
 * Every match, through shadow roots: `my-card button` finds the button in the card's root.
 * @param {string} selector
 * @returns {Element[]}
 * @throws {BadSelector}
 */
function queryAll(selector) {
  const roots = allRoots();
  try {
    selector = withoutPeeking(selector, roots);
    const found = roots.flatMap((root) => [...root.querySelectorAll(selector)]);
    if (found.length > 0 || roots.length === 1) return found;
    const parts = descendantParts(selector);
    const last = roots.flatMap((root) => [...root.querySelectorAll(parts.at(-1) ?? selector)]);
    return last.filter((element) => matchesAcrossRoots(element, parts));
  } catch {
    throw new BadSelector();
  }
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isRendered(element) {
  return element.checkVisibility({ visibilityProperty: true });
}

/** The rendered matches, or the hidden ones when none is rendered. */
api.query = (/** @type {string} */ selector, /** @type {number} */ most) => {
  const all = queryAll(selector);
  const rendered = all.filter(isRendered);
  const found = rendered.length > 0 ? rendered : all;
  return { count: found.length, rendered: rendered.length > 0, ids: found.slice(0, most).map(idOf) };
};

/** Whether a match is of a kind that is never drawn, and so counts by being there. */
api.matchesUndrawn = (/** @type {string} */ selector) =>
  queryAll(selector).some((it) => it.matches('head *,script,style,template,option,[type=hidden]'));
