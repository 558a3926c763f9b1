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
