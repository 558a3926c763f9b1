// Keeps secret fields out of a saved page, which also holds what is not on the screen.

/** @type {WeakSet<Element>} */
let maskedFields = new WeakSet();
/** @type {Attr[]} */
let blanked = [];

/** Sets aside every element that may have a closed root, and says whether there is any. */
api.suspectEveryHost = (/** @type {boolean} */ afresh) => {
  const mayHost = (/** @type {Element} */ it) => tagOf(it).includes('-') || SHADOW_HOST_TAGS.has(tagOf(it));
  const isNew = (/** @type {Element} */ it) => afresh || !askedAboutRoot.has(it);
  pendingSuspects = queryAll('*').filter((it) => mayHost(it) && isNew(it) && !shadowOf(it));
  return pendingSuspects.length > 0;
};

api.everyFrame = () => queryAll('iframe, frame, object, embed').map(idOf);

/** A field that was emptied still has its first value in the markup. */
function valuesOf(/** @type {Element} */ field) {
  return [fieldText(field), field.getAttribute('value'), field.textContent].filter(Boolean);
}

function filledSecrets() {
  const fields = queryAll('input, textarea, [contenteditable]');
  return withLabelIndex(() => fields.filter((field) => valuesOf(field).length > 0 && isSecret(field)));
}

/**
 * Chrome leaves a `hidden` element out of MHTML. It stays on the screen meanwhile.
 * @param {HTMLElement} element
 */
function leaveOutOfMarkup(element) {
  if (element.hasAttribute('hidden')) return;
  const hasFocus = element.matches(':focus');
  // The attribute takes the focus away, which many pages answer by checking or sending the value.
  if (hasFocus && element instanceof HTMLInputElement) return blankAttributes(element);
  if (hasFocus) coverRemovers.push(() => element.focus({ preventScroll: true }));
  const { display } = getComputedStyle(element);
  paintOver(element);
  element.style.setProperty('display', display, 'important');
  element.setAttribute('hidden', '');
  coverRemovers.push(() => element.removeAttribute('hidden'));
}

/**
 * MHTML has an input's attributes, but not what was typed into it.
 * @param {HTMLInputElement} input
 */
function blankAttributes(input) {
  const values = valuesOf(input);
  for (const attribute of [...input.attributes]) {
    const { name, value } = attribute;
    if (!/value|^data-/.test(name) || !values.includes(value)) continue;
    attribute.value = '';
    blanked.push(attribute);
    coverRemovers.push(() => void (attribute.value ||= value));
  }
}

/**
 * The components around a field that repeat its value in an attribute.
 * @param {Element} field
 */
function mirrorsOf(field) {
  const values = valuesOf(field);
  const repeats = (/** @type {Element} */ it) => it.getAttributeNames().some((name) => values.includes(it.getAttribute(name)));
  return lineageOf(field).filter((it) => (shadowOf(it) || tagOf(it).includes('-')) && repeats(it));
}

/**
 * Until `api.uncoverSecrets`.
 * @param {'pdf' | 'png' | 'mhtml'} format
 * @param {number[]} frames those that could not be asked to mask their own
 * @param {number} lifetime milliseconds after which the masks go, should nobody come back for them
 * @returns {Promise<boolean>} whether anything was masked
 */
api.maskSecrets = async (format, frames, lifetime) => {
  removeCovers();
  const fields = filledSecrets();
  maskedFields = new WeakSet(fields);
  blanked = [];
  for (const element of [...fields, ...frames.map((id) => elementsById.get(id)?.deref())]) {
    if (!(element instanceof HTMLElement)) continue;
    if (format === 'mhtml') {
      for (const it of [element, ...mirrorsOf(element)]) if (it instanceof HTMLElement) leaveOutOfMarkup(it);
      continue;
    }
    paintOver(element);
    // A PDF keeps text that is covered or transparent.
    if (maskedFields.has(element)) element.style.setProperty('-webkit-text-security', 'disc', 'important');
    else element.style.setProperty('visibility', 'hidden', 'important');
  }
  return keepCovers(lifetime);
};

/** False if the page has since drawn a secret field anew. */
api.masksHeld = () =>
  blanked.every(({ value }) => !value) && filledSecrets().every((field) => maskedFields.has(field));
