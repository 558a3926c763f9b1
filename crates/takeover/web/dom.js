// What both pages need. Text from a page or an agent is only ever set as text.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 */
export const byId = (id) => /** @type {T} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Replaces an element's children only if `data` has changed, so that a selection stays. The focus keeps its place.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => (Node | string)[]} render
 */
export function fill(element, data, render) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  const focused = [...element.querySelectorAll("button")].findIndex((it) => it === document.activeElement);
  element.replaceChildren(...render());
  element.querySelectorAll("button")[focused]?.focus();
}

export class Refusal extends Error {
  status = 0;
}

/**
 * A GET without `body`. Throws a `Refusal`, whose message is for people, unless the answer is JSON.
 * @param {string} url
 * @param {object} [body]
 */
export async function request(url, body) {
  const response = await fetch(url, body && { method: "POST", body: JSON.stringify(body) }).catch(() => null);
  if (response?.headers.get("content-type") === "application/json") return response.json();
  const isBerths = response?.headers.get("content-type")?.startsWith("text/plain");
  const words = (isBerths && (await response?.text())) || "Berth cannot be reached. Check your connection, and try again.";
  throw Object.assign(new Refusal(words), { status: response?.status ?? 0 });
}

/** @param {unknown} error */
export const wordsOf = (error) => (error instanceof Error ? error.message : String(error));
