// Knows whether the document holds typing that a reload would lose.

const MOST_EDITED = 1000;

/**
 * The fields that were edited since their form was last submitted.
 * @type {Set<Element>}
 */
const editedFields = new Set();

/** @param {EventTarget | undefined} field */
function noteEdit(field) {
  if (!(field instanceof Element)) return;
  if (editedFields.size >= MOST_EDITED) for (const it of editedFields) if (!it.isConnected) editedFields.delete(it);
  if (editedFields.size < MOST_EDITED) editedFields.add(field);
}

// An editor cancels `beforeinput` or `paste` and makes the change itself, so no `input` follows.
for (const type of ['beforeinput', 'input', 'paste']) {
  addEventListener(type, (event) => (event.isTrusted || type === 'paste') && noteEdit(event.composedPath()[0]), true);
}

addEventListener(
  'submit',
  (event) => {
    for (const field of editedFields) if (Reflect.get(field, 'form') === event.target) editedFields.delete(field);
  },
  true,
);

/** @param {Element} field */
function holdsEdit(field) {
  const isChoice = field instanceof HTMLSelectElement || (field instanceof HTMLInputElement && /^(checkbox|radio|range|color)$/.test(field.type));
  // Outside a form, a choice takes effect at once.
  if (isChoice) return field.form !== null;
  // An editor's hidden field is emptied as its text moves into the editor.
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    return field.value !== '' || (field instanceof HTMLTextAreaElement && field.checkVisibility() && isConcealed(field));
  }
  // What is neither may stand for a field in a closed shadow root.
  return !(field instanceof HTMLElement && field.isContentEditable) || field.innerText.trim() !== '';
}

api.hasUnsentTyping = () => [...editedFields].some((field) => field.isConnected && holdsEdit(field));
