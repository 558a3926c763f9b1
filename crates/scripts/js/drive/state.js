// What WebDriver reads of a document and its elements. Each answer comes with the secrets that it may hold, which Rust
// takes out.

import { elementOf, idOf } from '../core/ids.js';
import { isLike, lineageOf, shadowOf } from '../core/tree.js';
import { filledSecrets, valuesOf } from '../see/secrets_saved.js';
import { attributeOf, tagOf } from '../see/text.js';
import { isShown } from './shown.js';
import { visibleText } from './text.js';

const ELEMENT_KEY = 'element-6066-11e4-a52e-4f735466cecf';

/** HTML's attributes that mean something by being there. */
const BOOLEAN_ATTRIBUTE =
  /^(?:allowfullscreen|async|auto(?:focus|play)|checked|compact|controls|declare|default|defer|disabled|(?:form)?novalidate|hidden|inert|ismap|itemscope|loop|multiple|muted|no(?:href|module|resize|shade|wrap)|open|playsinline|readonly|required|reversed|selected|truespeed)$/;
/** Properties that Selenium's clients treat in the same way. */
const BOOLEAN_PROPERTY = /^(?:complete|default(?:checked|selected)|ended|indeterminate|iscontenteditable|paused|seeking|willvalidate)$/;
/** Selenium's clients expect these colours with their opacity. */
const COLOUR = /^(?:color|(?:background|outline|border-(?:top|right|bottom|left))-color)$/;

/** Thrown for what only the page's own world knows, or only a script may see. */
class ForScripts extends Error {}

/**
 * Reads one of the browser's own properties, past a form's field of the same name.
 * @param {Element} element
 * @param {string} name
 * @returns {unknown}
 */
function nativeProperty(element, name) {
  return Reflect.get(Object.getPrototypeOf(element), name, element);
}

/**
 * Gives a property's value as JSON. A document or a window would lead on to cookies and storage.
 * @param {unknown} value
 * @returns {unknown}
 */
function plain(value) {
  if (value === null || value === undefined) return null;
  if (typeof value === 'string') return value.toWellFormed();
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  if (value instanceof Element) return { [ELEMENT_KEY]: `n${idOf(value)}` };
  const lists = [Array, NodeList, HTMLCollection, DOMTokenList, FileList, CSSStyleDeclaration];
  if (lists.some((kind) => value instanceof kind)) return Array.from(/** @type {ArrayLike<unknown>} */ (value), plain);
  if (![DOMStringMap, ValidityState, File].some((kind) => value instanceof kind)) throw new ForScripts();
  /** @type {Record<string, unknown>} */
  const members = {};
  for (const name in value) if (typeof Reflect.get(value, name) !== 'function') members[name] = Reflect.get(value, name);
  return members;
}

/** @param {Element} element */
function isSelected(element) {
  return element instanceof HTMLOptionElement ? element.selected : element instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(element.type) && element.checked;
}

/**
 * @param {Element} element
 * @param {string} given
 */
function propertyOrAttribute(element, given) {
  const name = given.toLowerCase();
  const [attribute, tag] = [attributeOf(element, given) ?? attributeOf(element, name), tagOf(element)];
  const property = nativeProperty(element, name === 'class' ? 'className' : name === 'readonly' ? 'readOnly' : given);
  if (name === 'style') return /** @type {HTMLElement} */ (element).style?.cssText ?? null;
  if (/^(?:selected|checked)$/.test(name) && isLike(element, 'option,input:is([type=checkbox i],[type=radio i])')) return isSelected(element) ? 'true' : null;
  if ((tag === 'a' && name === 'href') || (tag === 'img' && name === 'src')) return attribute && String(nativeProperty(element, name));
  if (name === 'spellcheck' && /^(?:true|false)$/i.test(attribute ?? '')) return attribute?.toLowerCase();
  if (BOOLEAN_ATTRIBUTE.test(name) || BOOLEAN_PROPERTY.test(name)) return attribute !== null || property ? 'true' : null;
  if (name === 'value' && tag === 'li') return attribute;
  return ['string', 'number', 'boolean'].includes(typeof property) ? String(property) : attribute;
}

/** @type {Record<string, (element: Element, name: string) => unknown>} */
const READERS = {
  url: () => location.href,
  title: () => Reflect.get(Document.prototype, 'title', document),
  source: (root) => root?.outerHTML ?? '',
  active_element: () => document.activeElement,
  shadow_root: (element) => shadowOf(element) !== null,
  displayed: (element) => isShown(element),
  selected: isSelected,
  enabled: (element) => !isLike(element, ':disabled,select:disabled :is(option,optgroup)') && !/^(?:text|application)\/xml$/.test(document.contentType),
  text: visibleText,
  tag_name: (element) => String(nativeProperty(element, 'tagName')).toLowerCase(),
  attribute: (element, name) => (BOOLEAN_ATTRIBUTE.test(name.toLowerCase()) && attributeOf(element, name) !== null ? 'true' : attributeOf(element, name)),
  property: nativeProperty,
  property_or_attribute: propertyOrAttribute,
  style(element, given) {
    const name = given.startsWith('--') ? given : given.replace(/[A-Z]/g, (it) => `-${it.toLowerCase()}`);
    const value = getComputedStyle(element).getPropertyValue(name);
    return COLOUR.test(name) ? value.replace(/^rgb\((.*)\)$/, 'rgba($1, 1)') : value;
  },
};

/**
 * The values of the secret fields that are `element` or lie in it.
 * @param {Element | null} element
 * @param {boolean} [onlyAsText]
 */
function secretsIn(element, onlyAsText = false) {
  const fields = element ? filledSecrets().filter((it) => lineageOf(it).includes(element)) : [];
  return fields.flatMap((it) => (onlyAsText ? [it.textContent] : valuesOf(it))).filter(Boolean).map((it) => String(it).toWellFormed());
}

/**
 * @param {string} what one of `WebdriverRead.What`, in lower case
 * @param {number | null} id
 * @param {string} name
 * @returns {{value: unknown, secrets?: string[], mayBeOwn?: boolean}} `mayBeOwn` says that the page's world may have a
 *   better answer
 */
export function readState(what, id, name) {
  const element = id === null ? document.documentElement : elementOf(id);
  if (what === 'rect') {
    const { x, y, width, height } = Element.prototype.getBoundingClientRect.call(element);
    return { value: { x: x + scrollX, y: y + scrollY, width, height } };
  }
  // A label is Chrome's to compute, and may quote any field.
  if (what === 'label') return { value: null, secrets: secretsIn(document.documentElement) };
  const isProperty = what.startsWith('property');
  const mayBeOwn = isProperty && (!(name in Object.getPrototypeOf(element)) || isLike(element, ':defined') && tagOf(element).includes('-'));
  // These name a field, and cannot hold its value.
  const isHarmless = /^(?:type|name|id|tagName|autocomplete)$/.test(name);
  const showsValues = what === 'source' || ((isProperty || what === 'attribute') && !isHarmless);
  try {
    const value = plain(READERS[what]?.(element, name));
    return { value, secrets: showsValues || what === 'text' ? secretsIn(element, what === 'text') : [], mayBeOwn };
  } catch (error) {
    if (error instanceof ForScripts) return { value: null, mayBeOwn: true };
    throw error;
  }
}
