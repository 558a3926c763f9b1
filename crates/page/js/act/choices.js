// Lists, checkboxes and radio buttons.

const OPTION_ROLES = '[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]';
const LISTED_CHOICES = 20;

/**
 * The native control that `element` is, labels or wraps; or else itself.
 * @param {Element} element
 * @returns {Element}
 */
function controlOf(element) {
  if (element instanceof HTMLLabelElement) return element.control ?? element;
  if (element instanceof HTMLOptionElement) return element.closest('select') ?? element;
  if (element.matches('input,select,textarea,[role]')) return element;
  const [only, other] = (shadowOf(element) ?? element).querySelectorAll('input,select,textarea');
  return only && !other ? only : element;
}

/**
 * The one candidate that `wanted` names. Exact words beat loose ones, and a label beats a value.
 * @template T
 * @param {T[]} candidates
 * @param {string} wanted
 * @param {(candidate: T) => (string | null)[]} namesOf
 * @returns {T | undefined}
 */
function pick(candidates, wanted, namesOf) {
  const names = candidates.map(namesOf);
  for (const form of [String, (/** @type {string} */ text) => squash(text).toLowerCase()]) {
    for (const rank of [0, 1]) {
      const found = names.findIndex((it) => typeof it[rank] === 'string' && form(it[rank]) === form(wanted));
      if (found >= 0) return candidates[found];
    }
  }
  return undefined;
}

/**
 * @param {string} wanted
 * @param {string[]} labels
 * @returns {NotYet}
 */
function noSuchChoice(wanted, labels) {
  const near = labels.filter((label) => label.toLowerCase().includes(wanted.toLowerCase()));
  const shown = [...new Set([...near, ...labels])].slice(0, LISTED_CHOICES).map((it) => quoted(shortened(it, 60)));
  const more = labels.length > shown.length ? ` and ${labels.length - shown.length} more` : '';
  return { not: `has no option ${quoted(shortened(wanted, 60))} (it has ${shown.join(', ') || 'none'}${more})` };
}

/** How a field takes a value, and the id of the element that does. */
api.fieldKind = (/** @type {number} */ id) => {
  const control = controlOf(currentElement(id));
  const kinds = /** @type {const} */ ([
    ['select', 'select'],
    ['check', 'input[type=checkbox],[role=checkbox],[role=switch],[role=menuitemcheckbox]'],
    ['radio', 'input[type=radio],[role=radio],[role=radiogroup],fieldset:has(input[type=radio])'],
    ['list', '[role=listbox],[role=combobox]:not(input,textarea,:has(input)),[role=combobox][readonly],button[aria-haspopup]'],
  ]);
  const kind = kinds.find(([, selector]) => control.matches(selector))?.[0] ?? 'text';
  return { ...named(control), kind, takesText: fieldFor(control) !== null && !control.matches('[readonly]') };
};

/**
 * Selects what a person would in the list's popup.
 * @param {number} id
 * @param {string[]} values
 * @returns {NotYet | string[]} the labels
 */
api.choose = (id, values) => {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  if (!select.multiple && values.length !== 1) return { not: 'takes exactly one option' };
  const options = [...select.options].filter((option) => !option.hidden);
  /** @type {HTMLOptionElement[]} */
  const chosen = [];
  for (const value of values) {
    const option = pick(options, value, (it) => [optionText(it), it.value]);
    if (!option) return noSuchChoice(value, options.map(optionText));
    if (option.matches(':disabled')) return { not: `has the option ${quoted(optionText(option))} disabled` };
    chosen.push(option);
  }
  select.focus({ preventScroll: true });
  if ([...select.options].some((option) => option.selected !== chosen.includes(option))) {
    for (const option of select.options) option.selected = chosen.includes(option);
    announceChange(select);
  }
  return options.filter((it) => chosen.includes(it)).map(optionText);
};

api.chosen = (/** @type {number} */ id) =>
  [.../** @type {HTMLSelectElement} */ (elementOf(id)).selectedOptions].map(optionText);

/**
 * Finds an option of a list that the page draws itself.
 * @param {number} id
 * @param {string} value
 */
api.findOption = (id, value) => {
  const list = elementOf(id);
  const owned = ['aria-controls', 'aria-owns'].flatMap((name) => list.getAttribute(name)?.split(/\s+/) ?? []);
  const shown = queryAll(OPTION_ROLES).filter(isShown);
  const own = shown.filter((it) => lineageOf(it).some((above) => above === list || owned.includes(above.id)));
  // A popup that is tied to nothing is taken for this list's, unless it is a list in its own right.
  const loose = list.matches('[role=listbox],[aria-expanded=false]') ? [] : shown.filter((it) => !standingOptions.has(it));
  const options = own.length > 0 ? own : loose;
  const option = pick(options, value, (it) => [nameOf(it), it.getAttribute('data-value') ?? it.getAttribute('value')]);
  const selected = option?.matches('[aria-multiselectable=true] [aria-selected=true]') ?? false;
  const found = option ? { ...named(option), selected } : noSuchChoice(value, options.map((it) => nameOf(it)));
  return { open: options.length > 0, found };
};

/**
 * The options that were shown before a list was opened.
 * @type {WeakSet<Element>}
 */
let standingOptions = new WeakSet();

api.noteOptions = () => void (standingOptions = new WeakSet(queryAll(OPTION_ROLES).filter(isShown)));

api.isChecked = (/** @type {number} */ id) => elementOf(id).matches(':checked,[aria-checked=true]');

/**
 * The button of that label or value in a radio group, given the group or any of its buttons.
 * @param {number} id
 * @param {string} value
 * @returns {NotYet | Named}
 */
api.findRadio = (id, value) => {
  const given = elementOf(id);
  const all = queryAll('input[type=radio],[role=radio]');
  const group = given.matches('[role=radio]') ? (given.closest('[role=radiogroup]') ?? given) : given;
  const buttons = all.filter((it) =>
    given instanceof HTMLInputElement
      ? it instanceof HTMLInputElement && it.name === given.name && it.form === given.form
      : group.contains(it),
  );
  const button = pick(buttons, value, (it) => [nameOf(it), it.getAttribute('value')]);
  return button ? named(button) : noSuchChoice(value, buttons.map((it) => nameOf(it)));
};

/** The button that Enter would press in the form of this field. */
api.submitButton = (/** @type {number} */ id) => {
  const field = elementOf(id);
  const form = Reflect.get(field, 'form') ?? lineageOf(field).find((it) => it instanceof HTMLFormElement);
  const submits = (/** @type {Element} */ it) =>
    (it instanceof HTMLButtonElement || it instanceof HTMLInputElement) && it.form === form && /^(submit|image)$/.test(it.type);
  const button = form && queryAll('button,input').find(submits);
  return button && isRendered(button) ? idOf(button) : null;
};
