// What all pages need. Text from a page or an agent is only ever set as text.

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
  element.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
}

/** A control that has just come, or moved, may be under a finger that was meant for another. */
const SETTLING_MS = 700;

/**
 * Keeps buttons from being pressed for a moment.
 * @param {HTMLButtonElement[]} buttons
 */
export function settled(buttons) {
  for (const button of buttons) whileDisabled(button, () => sleep(SETTLING_MS));
  return buttons;
}

/** @type {WeakMap<HTMLButtonElement, number>} */
const reasonsToWait = new WeakMap();

/**
 * Disables a button until `work` has ended, and gives it the focus back if nothing else has taken that.
 * @param {HTMLButtonElement} button
 * @param {() => Promise<unknown>} work
 */
export async function whileDisabled(button, work) {
  const hadFocus = document.activeElement === button;
  const count = (/** @type {number} */ change) => {
    reasonsToWait.set(button, (reasonsToWait.get(button) ?? 0) + change);
    button.disabled = Boolean(reasonsToWait.get(button));
  };
  count(1);
  try {
    await work();
  } finally {
    count(-1);
    if (hadFocus && document.activeElement === document.body) button.focus({ preventScroll: true });
  }
}

/** Drops the second click of a double click, which would land on whatever the first has brought there. */
export function ignoreDoubleClicks() {
  const drop = (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("a, button, dialog")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", drop, { capture: true });
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Refusal extends Error {
  /** The HTTP status, or 0 if there was no answer. */
  status = 0;

  /** Whether the request may have been carried out all the same. */
  get isUncertain() {
    return this.status === 0 || this.status >= 500;
  }
}

/** The longest wait for an answer that only reports, and for one that does something. */
export const PATIENCE_MS = { looking: 8000, doing: 130_000 };

/**
 * A GET without `body`. Throws a `Refusal`, whose message is for people, unless the answer is JSON.
 * @param {string} url
 * @param {object} [body]
 * @param {{headers?: Record<string, string>, patienceMs?: number}} options
 */
export async function request(url, body, { headers = {}, patienceMs = body ? PATIENCE_MS.doing : PATIENCE_MS.looking } = {}) {
  const sent = { headers, signal: AbortSignal.timeout(patienceMs), ...(body && { method: "POST", body: JSON.stringify(body) }) };
  const response = await fetch(url, sent).catch(() => null);
  const [type, text] = [response?.headers.get("content-type"), await response?.text().catch(() => "")];
  if (text && type === "application/json") return JSON.parse(text);
  const words = (type?.startsWith("text/plain") && text) || "Berth cannot be reached. Check your connection.";
  throw Object.assign(new Refusal(words), { status: text ? response?.status : 0 });
}

/** @param {unknown} error */
export const wordsOf = (error) => (error instanceof Error ? error.message : String(error));
