// Fields whose values must not be seen: passwords, one-time codes and payment cards.

const SECRET_AUTOCOMPLETE = /\b(?:(?:current|new)-password|one-time-code|cc-(?:number|csc|exp))/i;
const SECRET_WORDS = new RegExp(
  `\\b(?:${[
    'pass ?(?:word|wd|code|phrase)(?! hint)|pwd|pin(?! ?code)',
    '[th]?otp|2 ?fa|mfa|one time (?:code|pass)|(?:verification|security|authenticat\\w+|sms|recovery) code',
    'cv[vc] ?2?|csc|(?:card|cc) ?(?:number|num|no)|(?:credit|debit) ?card(?! ?(?:holder|name|type))',
  ].join('|')})\\b`,
  'i',
);

/**
 * Once a secret, always a secret: "show password" changes the field's type.
 * @type {WeakSet<Element>}
 */
const secretFields = new WeakSet();

/**
 * The latest secret fields and where they stood, for pages that show a password by swapping its
 * field for another.
 * @type {{field: HTMLInputElement, place: Element | null}[]}
 */
const recentSecrets = [];

const typeChanges = new MutationObserver(noteTypeChanges);

/** @param {MutationRecord[]} records */
function noteTypeChanges(records) {
  for (const { target, oldValue } of records) {
    if (target instanceof HTMLInputElement && oldValue?.toLowerCase() === 'password') markSecret(target);
  }
}

/**
 * The early script watches the document itself.
 * @param {ShadowRoot} root
 */
function watchPasswordFields(root) {
  typeChanges.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}

/** @param {Element} field */
function markSecret(field) {
  if (secretFields.has(field)) return;
  secretFields.add(field);
  if (field instanceof HTMLInputElement) recentSecrets.push({ field, place: field.parentElement });
  if (recentSecrets.length > 20) recentSecrets.shift();
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isSecret(element) {
  noteTypeChanges(typeChanges.takeRecords());
  if (!secretFields.has(element) && looksSecret(element)) markSecret(element);
  return secretFields.has(element);
}

/** @param {Element} element */
function looksSecret(element) {
  const isInput = element instanceof HTMLInputElement;
  if (isInput && (element.type === 'password' || early.formerPasswords.has(element))) return true;
  if (isInput && !/^(?:text|tel|number|search|month)$/.test(element.type)) return false;
  if (!isInput && !(element instanceof HTMLTextAreaElement) && !isEditor(element)) return false;
  if (SECRET_AUTOCOMPLETE.test(element.getAttribute('autocomplete') ?? '')) return true;
  if (/disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security')))
    return true;
  if (!isInput) return false;
  // A long label is a sentence, which may mention a password without asking for one.
  const name = nameOf(element, 'textbox');
  const words = [element.name, element.id, name.length <= 40 ? name : ''].join(' / ');
  const spelledOut = words.replace(/([a-z])([A-Z\d])/g, '$1 $2').replace(/[-_]/g, ' ');
  return SECRET_WORDS.test(spelledOut) || standsInForSecret(element) || isDigitOfSecret(element);
}

/**
 * Only a neighbour can stand in. Were any field with the same value hidden, typing a guess into a
 * search box would confirm it.
 * @param {HTMLInputElement} input
 */
function standsInForSecret(input) {
  return recentSecrets.some(
    ({ field, place }) =>
      place === input.parentElement &&
      input.value !== '' &&
      field.value === input.value &&
      !field.checkVisibility(),
  );
}

/**
 * A code typed into a row of boxes, of which pages mark only the first.
 * @param {HTMLInputElement} input
 */
function isDigitOfSecret(input) {
  if (input.maxLength !== 1) return false;
  return Boolean(
    input.parentElement?.parentElement?.querySelector('[maxlength="1"][autocomplete=one-time-code]'),
  );
}

// The field paints its own cover, so no zoom, scale or scroll can move the two apart.
const COVER_STYLE = Object.entries({
  transition: 'none',
  filter: 'contrast(0)',
  'box-shadow': 'inset 0 0 0 4000px #888',
  '-webkit-text-fill-color': 'transparent',
  'text-shadow': 'none',
});

/** @type {(() => void)[]} */
const coverRemovers = [];
let coverTimer = 0;

/** @param {HTMLElement} element */
function paintOver(element) {
  const style = element.style;
  const [markup, before] = [element.getAttribute('style'), style.cssText];
  for (const [property, value] of COVER_STYLE) style.setProperty(property, value, 'important');
  if (FRAME_TAGS.has(tagOf(element))) style.setProperty('filter', 'opacity(0)', 'important');
  coverRemovers.push(() => {
    // Computing the style once without transitions keeps the cover from fading out.
    style.cssText = `${before} transition: none !important`;
    void getComputedStyle(element).filter;
    style.cssText = before;
    if (element.getAttribute('style') === markup) return;
    if (markup === null) element.removeAttribute('style');
    else element.setAttribute('style', markup);
  });
}

function removeCovers() {
  clearTimeout(coverTimer);
  for (const remove of coverRemovers.splice(0).reverse()) remove();
}

/**
 * Covers filled secret fields, and the frames that could not be asked to cover their own.
 * @param {number[]} frames
 * @param {number} lifetime milliseconds after which the covers go, should nobody come back for them
 * @returns {Promise<boolean>} whether anything was covered
 */
api.coverSecrets = async (frames, lifetime) => {
  removeCovers();
  const fields = withLabelIndex(() =>
    queryAll('input, textarea, [contenteditable]').filter((field) => fieldText(field) && isSecret(field)),
  );
  const missed = queryAll('iframe, frame').filter(wasMissed);
  for (const element of [...fields, ...missed, ...frames.map((id) => elementsById.get(id)?.deref())]) {
    if (element instanceof HTMLElement) paintOver(element);
  }
  return keepCovers(lifetime);
};

/**
 * Waits until the covers are painted, and says whether there are any.
 * @param {number} lifetime
 */
async function keepCovers(lifetime) {
  if (!coverRemovers.length) return false;
  coverTimer = setTimeout(removeCovers, lifetime);
  // A frame in another process paints in its own time; one that is out of view does not paint at all.
  await new Promise((painted) => {
    requestAnimationFrame(() => requestAnimationFrame(painted));
    setTimeout(painted, 250);
  });
  return true;
}

api.uncoverSecrets = removeCovers;

api.secretNames = () => withLabelIndex(() => queryAll('input,textarea').filter(isSecret)).map((it) => attributeOf(it, 'name') ?? '');
