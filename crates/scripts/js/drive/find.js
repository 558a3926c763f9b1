// WebDriver's five ways to find elements, and its numbering of frames.

import { elementOf, idOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { adoptRoot, allWithin, shadowOf } from '../core/tree.js';
import { filledSecrets } from '../see/secrets_saved.js';
import { visibleText } from './text.js';

/** @typedef {Document | Element | ShadowRoot} Root */

/**
 * @param {Root} root
 * @param {string} selector
 */
function select(root, selector) {
  return root instanceof Element ? allWithin(root, selector) : [...root.querySelectorAll(selector)];
}

/** @param {string | null} prefix */
function namespaceOf(prefix) {
  const declared = queryAll('*').find((it) => it.lookupNamespaceURI(prefix));
  return declared?.lookupNamespaceURI(prefix) ?? (prefix === 'svg' ? 'http://www.w3.org/2000/svg' : null);
}

/** @type {Record<string, (root: Root, value: string) => Node[]>} */
const STRATEGIES = {
  css: select,
  link_text: (root, text) => select(root, 'a').filter((it) => visibleText(it).trim() === text),
  partial_link_text: (root, text) => select(root, 'a').filter((it) => visibleText(it).includes(text)),
  tag_name: (root, name) => select(root, name === '*' ? name : CSS.escape(name)),
  xpath(root, path) {
    const found = document.evaluate(path, root, namespaceOf, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, at) => /** @type {Node} */ (found.snapshotItem(at)));
  },
};

/**
 * The secrets that a selector could guess at: those that fields have in their markup.
 * @param {string} strategy
 * @param {string} value
 */
function secretsAtStake(strategy, value) {
  const testsAttributes = strategy === 'css' ? /\[[^\]]*(?:value|\\)/i : /value|(?:@|attribute\s*::)\s*(?:\*|node)/i;
  const [readsValues, readsText] = [testsAttributes.test(value), strategy !== 'css' && strategy !== 'tag_name'];
  if (!readsValues && !readsText) return [];
  return filledSecrets().flatMap((it) => [readsValues && it.getAttribute('value'), readsText && it.textContent]).filter(Boolean);
}

/**
 * @param {{strategy: string, value: string, wantsAll: boolean, wantsText: boolean}} search with `wantsText`, the answer
 *   has the text that the search could test
 * @param {number | null} id the element to search within
 * @param {boolean} isInShadow whether to search within its shadow root instead
 */
export function findElements({ strategy, value, wantsAll, wantsText }, id, isInShadow) {
  const element = id === null ? null : elementOf(id);
  const root = (element && isInShadow ? shadowOf(element) : element) ?? document;
  let found;
  try {
    found = STRATEGIES[strategy]?.(root, value) ?? [];
  } catch (/** @type {any} */ error) {
    return { problem: String(error.message).replace(/^Failed to execute '\w+' on '\w+': /, '').toWellFormed() };
  }
  const elements = found.filter((it) => it instanceof Element);
  const text = wantsText ? `${document.documentElement?.textContent} ${root.textContent}`.toWellFormed() : '';
  const problem = elements.length < found.length ? 'It gives something that is no element.' : null;
  return { ids: elements.slice(0, wantsAll ? Infinity : 1).map(idOf), problem, secrets: secretsAtStake(strategy, value), text };
}

/** @param {number} index */
export function frameAt(index) {
  const inner = index < window.length ? window[index] : null;
  const frame = inner && queryAll('iframe,frame,object').find((it) => Reflect.get(it, 'contentWindow') === inner);
  return frame ? idOf(frame) : null;
}

/** @param {number} id */
export function isFrame(id) {
  const element = elementOf(id);
  return element instanceof HTMLIFrameElement || element.localName === 'frame';
}

/**
 * Resolves once the document has loaded.
 * @param {boolean} isEager whether its markup is enough
 */
export async function loaded(isEager) {
  while (document.readyState === 'loading' || (document.readyState === 'interactive' && !isEager)) {
    await new Promise((resolve) => document.addEventListener('readystatechange', resolve, { once: true }));
  }
}

/**
 * Gives ids to the nodes that a script has returned. A shadow root has its host's.
 * @param {(Element | ShadowRoot)[]} nodes
 */
export function idsOf(...nodes) {
  for (const node of nodes) if (node instanceof ShadowRoot) adoptRoot(node);
  return nodes.map((it) => idOf(it instanceof ShadowRoot ? it.host : it));
}

/** @param {number} id */
export function shadowRootOf(id) {
  return shadowOf(elementOf(id));
}
