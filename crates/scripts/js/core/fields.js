// Tells which elements take text.

/**
 * @param {Element} element
 * @returns {element is HTMLElement}
 */
export function takesText(element) {
  if (element instanceof HTMLInputElement) return !/^(checkbox|radio|file|hidden|submit|reset|button|image)$/.test(element.type);
  if (element instanceof HTMLTextAreaElement) return true;
  return element instanceof HTMLElement && (element.isContentEditable || Boolean(Reflect.get(element, 'editContext')));
}

/**
 * @param {Element} field
 * @returns {field is HTMLInputElement | HTMLTextAreaElement}
 */
export function isPlain(field) {
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
}

/**
 * Whether a field is there only for the page's own use: neither a screen reader nor Tab meets it.
 * @param {Element} field
 */
export function isMute(field) {
  return field.ariaHidden === 'true' && (field.getAttribute('tabindex') === '-1' || field.hasAttribute('readonly'));
}

/**
 * Whether a field takes a terminal's keys, each of which goes to a program. It is a text area that says it has one line.
 * @param {Element} field
 */
export function isTerminal(field) {
  return field instanceof HTMLTextAreaElement && field.ariaMultiLine === 'false';
}
