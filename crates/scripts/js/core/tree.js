// The tree as it is rendered: through shadow roots and slots.

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** A closed root can be had only through CDP, which hands it over here. */
export function adoptRoot(/** @type {ShadowRoot} */ root) {
  closedRoots.set(root.host, root);
}

/**
 * @param {Element} element
 * @returns {ShadowRoot | null}
 */
export function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element) ?? null;
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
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
export function lineageOf(node, most = Infinity) {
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
export function allRoots(root = document) {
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
 * @param {Element} element
 * @returns {boolean}
 */
export function isRendered(element) {
  return element.checkVisibility({ visibilityProperty: true });
}

/** Deeper than this, the script's stack would give out. */
export const DEEPEST = 600;

// A form's fields take the place of its properties, so these go round them.
/** @type {(element: Element, selector: string) => boolean} */
export const isLike = (element, selector) => Element.prototype.matches.call(element, selector);

/** @type {(element: Element, selector: string) => Element[]} */
export const allWithin = (element, selector) => [...Element.prototype.querySelectorAll.call(element, selector)];

/** A frame that is sandboxed without scripts calls no listener and no timer, not even those of Berth's own world. */
export function runsScripts() {
  return !matchMedia('(scripting: none)').matches;
}
