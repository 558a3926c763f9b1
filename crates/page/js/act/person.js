// What the live view must know of the focused field, and clearing up after the person.

const MOST_CHOICES = 2000;
const UNTYPED_INPUTS = /^(?:button|checkbox|color|file|image|radio|range|reset|submit|date|datetime-local|month|time|week)$/;

/**
 * Those that the person typed into. The page may have taken one out and kept it.
 * @type {Set<Element>}
 */
const personsFields = new Set();

/**
 * @param {boolean | null} typing null unless text is about to come; true if that is a secret
 */
api.personsFocus = (typing) => {
  const element = focusedElement();
  if (!element) return null;
  const id = idOf(element);
  if (element.matches('iframe,frame')) return { id, frame: true };
  if (typing) markSecret(element);
  if (typing !== null && personsFields.size < 1000) personsFields.add(element);
  return { id, editing: editingOf(element), secret: isSecret(element), picker: typing === null ? takePicker(element) : null };
};

api.keepInView = (/** @type {number} */ id) => elementOf(id).scrollIntoView({ block: 'nearest', inline: 'nearest' });

/** @param {Element} element */
function editingOf(element) {
  const isInput = element instanceof HTMLInputElement;
  const takesText = isInput ? !UNTYPED_INPUTS.test(element.type) : element instanceof HTMLTextAreaElement || isEditor(element);
  if (!takesText) return '';
  const isSecretField = isSecret(element);
  if (!isInput) return 'text';
  if (/numeric|decimal|tel|number/.test(`${element.inputMode} ${element.type}`)) return 'numeric';
  return isSecretField ? 'secret' : element.type === 'email' ? 'email' : 'text';
}

/**
 * Closes a list or a calendar that Chrome has opened in a window of its own, and describes it.
 * @param {Element} field
 */
function takePicker(field) {
  const isSelect = field instanceof HTMLSelectElement && getComputedStyle(field).appearance !== 'base-select';
  const hasCalendar = field instanceof HTMLInputElement && VALUE_EXAMPLES.has(field.type);
  if (!(isSelect || hasCalendar) || !CSS.supports('selector(:open)') || !field.matches(':open')) return null;
  field.blur();
  field.focus();
  const text = shortened(nameOf(field, roleOf(field)), 200);
  if (field instanceof HTMLInputElement) return { kind: field.type, text, value: field.value };
  const options = [...field.options].slice(0, MOST_CHOICES).map((option) => ({
    label: shortened(option.label, 200),
    group: option.parentElement instanceof HTMLOptGroupElement ? shortened(option.parentElement.label, 200) : '',
    disabled: option.matches(':disabled') || option.hidden !== false,
  }));
  return { kind: 'select', text, value: String(field.selectedIndex), options };
}

/**
 * @param {number} id
 * @param {string} value an option's number, or an input's value
 */
api.pick = (id, value) => {
  const field = elementOf(id);
  if (!(field instanceof HTMLSelectElement)) return api.setValue(id, value);
  const option = field.options[Number(value)];
  if (!option || option.selected || option.matches(':disabled')) return false;
  option.selected = true;
  announceChange(field);
  return true;
};

/**
 * Empties every secret field, and any other that holds the same. Nothing that the person did can be undone.
 * @returns {string[]} what they held
 */
api.forgetSecrets = () => {
  takeClip();
  const fields = [...new Set([...personsFields, ...queryAll('input,textarea')])];
  const secretOnes = withLabelIndex(() => fields.filter((field) => fieldText(field) && isSecret(field)));
  const secrets = secretOnes.map(fieldText);
  const copies = fields.filter((field) => fieldText(field).length >= 4 && secrets.includes(fieldText(field)));
  for (const field of new Set([...secretOnes, ...copies])) {
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.value = '';
    else field.textContent = '';
    // So that a framework lets go of its own copy.
    announceChange(field);
  }
  // Chrome forgets the edits of a field only when it leaves the document.
  for (const field of personsFields) if (editingOf(field) && field !== document.body) field.parentNode?.insertBefore(field, field.nextSibling);
  personsFields.clear();
  return secrets.slice(0, 20).map((secret) => secret.slice(0, 1000));
};

/**
 * Also makes a reload a plain request, whatever form led here.
 * @param {string} url
 */
api.replaceAddress = (url) => history.replaceState(history.state, '', url);
