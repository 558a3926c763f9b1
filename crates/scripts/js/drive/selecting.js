// CSS and XPath whose matches do not depend on what a secret field has in its markup.

import { mayTestValues, queryAll, sparing } from '../core/query.js';
import { allWithin } from '../core/tree.js';
import { filledSecrets, mirrorsOf } from '../see/secrets_saved.js';

/** @typedef {Document | Element | ShadowRoot} Root */

const TESTS_VALUE = /value|(?:@|attribute\s*::)\s*(?:\*|node)/i;
const REDACTED = '[redacted]';

/**
 * @param {Root | DocumentFragment} root
 * @param {string} selector
 */
export function select(root, selector) {
  return root instanceof Element ? allWithin(root, selector) : [...root.querySelectorAll(selector)];
}

const treeOf = (/** @type {Node} */ node) => /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(node));

/**
 * Gives the secret fields in the root's tree, and the elements there that may have a secret in an attribute.
 * @param {Root} root
 */
function secretsBeside(root) {
  const [all, isBeside] = [filledSecrets(), (/** @type {Element} */ it) => treeOf(it) === treeOf(root)];
  return { fields: all.filter(isBeside), holders: [...all, ...all.flatMap(mirrorsOf)].filter(isBeside) };
}

/**
 * @param {Root} root
 * @param {string} selector
 */
export function byCss(root, selector) {
  const holders = mayTestValues(selector) ? secretsBeside(root).holders : [];
  return select(root, holders.length ? sparing(holders.map(placeOf).join(), selector) : selector);
}

/**
 * Gives a selector of the element and of no other in its tree. It reads nothing of an ancestor, since a form's fields hide its properties.
 * @param {Element} element
 */
function placeOf(element) {
  const steps = [];
  for (let at = /** @type {Element | null} */ (element); at; at = Reflect.get(Node.prototype, 'parentElement', at)) {
    let place = 1;
    for (let before = /** @type {Element | null} */ (at); (before = Reflect.get(Element.prototype, 'previousElementSibling', before)); ) place++;
    steps.unshift(`:nth-child(${place})`);
  }
  return `:not(* *)${steps.join('>')}`;
}

/**
 * A path that could read a secret is followed in an inert copy of the tree, which has none.
 * @param {Root} root
 * @param {string} path
 */
export function byPath(root, path) {
  const { fields, holders } = secretsBeside(root);
  const [withText, withValues] = [fields.filter((it) => it.textContent), TESTS_VALUE.test(path) ? holders : []];
  if (!withText.length && !withValues.length) return follow(document, root, path);
  const [tree, inert] = [treeOf(root), /** @type {Document} */ (document.cloneNode())];
  const copy = tree === document ? inert : inert.createDocumentFragment();
  for (const child of tree.childNodes) copy.appendChild(inert.importNode(child, true));
  /** @type {[Node[], Node[]]} */
  const [originals, copies] = [[tree, ...select(tree, '*')], [copy, ...select(copy, '*')]];
  const copyOf = (/** @type {Node} */ node) => /** @type {Element} */ (copies[originals.indexOf(node)]);
  for (const it of withValues.flatMap((holder) => [...copyOf(holder).attributes])) if (it.name.includes('value')) it.value = REDACTED;
  for (const it of withText) copyOf(it).textContent = REDACTED;
  const originalOf = new Map(copies.map((it, at) => [it, originals[at]]));
  // Nothing of the copy leaves here: what has no original is no element.
  return follow(inert, copyOf(root), path).map((it) => originalOf.get(it) ?? document);
}

/**
 * @param {Document} owner
 * @param {Node} root
 * @param {string} path
 */
function follow(owner, root, path) {
  const found = owner.evaluate(path, root, namespaceOf, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, at) => /** @type {Node} */ (found.snapshotItem(at)));
}

/** @param {string | null} prefix */
function namespaceOf(prefix) {
  const declared = queryAll('*').find((it) => it.lookupNamespaceURI(prefix));
  return declared?.lookupNamespaceURI(prefix) ?? (prefix === 'svg' ? 'http://www.w3.org/2000/svg' : null);
}
