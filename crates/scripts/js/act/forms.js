// Finds the native control behind an element, and the form and the submit button that go with it.

import { queryAll } from '../core/query.js';
import { lineageOf, shadowOf } from '../core/tree.js';
import { isShown } from '../see/visibility.js';

/**
 * The native control that `element` is, labels or wraps; or else itself.
 * @param {Element} element
 * @returns {Element}
 */
export function controlOf(element) {
  if (element instanceof HTMLLabelElement) return element.control ?? element;
  if (element instanceof HTMLOptionElement) return element.closest('select') ?? element;
  if (element.matches('input,select,textarea,[role]')) return element;
  const [only, other] = (shadowOf(element) ?? element).querySelectorAll('input:not([type=hidden]),select,textarea');
  // A list that the page draws may keep a hidden one for its form.
  return only && !other && !(only instanceof HTMLSelectElement && !isShown(only)) ? only : element;
}

/**
 * @param {Element} element
 * @returns {HTMLFormElement | null}
 */
export function formOf(element) {
  const owner = element instanceof HTMLFormElement ? element : Reflect.get(element, 'form');
  return owner instanceof HTMLFormElement ? owner : (lineageOf(element).find((it) => it instanceof HTMLFormElement) ?? null);
}

/**
 * @param {Element} element
 * @returns {element is HTMLButtonElement | HTMLInputElement}
 */
export function isSubmitter(element) {
  return (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) && /^(submit|image)$/.test(element.type) && element.form !== null;
}

/** @param {HTMLFormElement | null} form */
export function submitterOf(form) {
  return queryAll('button,input').find((it) => isSubmitter(it) && it.form === form);
}
