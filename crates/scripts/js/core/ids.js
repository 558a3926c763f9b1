// The numbers by which Rust names this document's elements.

/** Thrown for an element that left the page. Rust tells errors apart by their class. */
class Stale extends Error {}

/** @type {WeakMap<Element, number>} */
const idsByElement = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
export const elementsById = new Map();
let sweepAt = 20_000;
let lastId = 0;

/**
 * @param {Element} element
 * @returns {number}
 */
export function idOf(element) {
  let id = idsByElement.get(element);
  if (id === undefined) {
    id = ++lastId;
    idsByElement.set(element, id);
    elementsById.set(id, new WeakRef(element));
    if (elementsById.size >= sweepAt) forgetCollected();
  }
  return id;
}

function forgetCollected() {
  for (const [id, entry] of elementsById) if (!entry.deref()) elementsById.delete(id);
  sweepAt = elementsById.size * 2 + 20_000;
}

/**
 * @param {number} id
 * @returns {Element}
 * @throws {Stale}
 */
export function elementOf(id) {
  const element = elementsById.get(id)?.deref();
  if (!element?.isConnected || element.ownerDocument !== document) throw new Stale();
  return element;
}

/**
 * Makes the element's id stale. It gets a new one when it is next seen.
 * @param {Element} element
 */
export function retire(element) {
  elementsById.delete(idsByElement.get(element) ?? 0);
  idsByElement.delete(element);
}

/**
 * Lets the id of an element that has left the page stand for its copy.
 * @param {Element} gone
 * @param {Element} copy
 */
export function handOver(gone, copy) {
  const id = idOf(gone);
  idsByElement.set(copy, id);
  elementsById.set(id, new WeakRef(copy));
}

export function ownDocument() {
  return document;
}
