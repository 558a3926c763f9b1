// WebDriver's five ways to find elements, and its numbering of frames.

import { elementOf, idOf } from '../core/ids.js';
import { queryAll } from '../core/query.js';
import { adoptRoot, shadowOf } from '../core/tree.js';
import { filledSecrets } from '../see/secrets_saved.js';
import { byCss, byPath, select } from './selecting.js';
import { visibleText } from './text.js';

/** @type {Record<string, (root: Document | Element | ShadowRoot, value: string) => Node[]>} */
const STRATEGIES = {
  css: byCss,
  link_text: (root, text) => select(root, 'a').filter((it) => visibleText(it).trim() === text),
  partial_link_text: (root, text) => select(root, 'a').filter((it) => visibleText(it).includes(text)),
  tag_name: (root, name) => select(root, name === '*' ? name : CSS.escape(name)),
  xpath: byPath,
};

/** The secrets that a search by a link's text could guess at. */
function secretsInLinks() {
  return filledSecrets().flatMap((it) => ((it.closest('a') ?? it.querySelector('a')) && it.textContent) || []);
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
  return { ids: elements.slice(0, wantsAll ? Infinity : 1).map(idOf), problem, secrets: strategy.endsWith('link_text') ? secretsInLinks() : [], text };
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
