// What a control is called: its accessible name, or failing that a hint from its markup.

import { withWidgets } from '../core/widgets.js';
import { FIELD_ROLES, PRESSED_ROLES, roleOf } from './roles.js';
import { isRowRole, standings } from './rows.js';
import { isSecret } from './secrets.js';
import { attributeOf, defused, quoted, renderedChildren, shortened, squash, tagOf, WORDY } from './text.js';

/**
 * Labels by control, for each root that a walk has asked about. `element.labels` searches the whole
 * document each time, which a table of checkboxes cannot afford.
 * @type {Map<Node, Map<Element, HTMLLabelElement[]>> | null}
 */
export let labelIndex = null;

/**
 * @template T
 * @param {() => T} work
 */
export function withLabelIndex(work) {
  labelIndex = new Map();
  try {
    return withWidgets(work);
  } finally {
    labelIndex = null;
  }
}

/**
 * @param {Element} element
 * @returns {HTMLLabelElement[]}
 */
export function labelsOf(element) {
  // A custom element can be a form's field too.
  if (!('labels' in element) && !tagOf(element).includes('-')) return [];
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  let byControl = labelIndex?.get(root);
  if (!byControl) {
    byControl = new Map();
    for (const label of root.querySelectorAll('label')) {
      const control = label.control;
      if (control) byControl.set(control, [...(byControl.get(control) ?? []), label]);
    }
    labelIndex?.set(root, byControl);
  }
  return byControl.get(element) ?? [];
}

/**
 * The elements that `aria-labelledby` names.
 * @param {Element} element
 */
function labellersOf(element) {
  const ids = attributeOf(element, 'aria-labelledby')?.trim();
  if (!ids) return [];
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return ids.split(/\s+/).flatMap((id) => root.getElementById?.(id) ?? []);
}

/**
 * The name that the page gave outright, which wins over labels and content.
 * @param {Element} element
 */
export function declaredNameOf(element) {
  const parts = labellersOf(element).map((labeller) => spokenText(labeller, element, true));
  return squash([...new Set(parts.map(squash))].join(' ')) || squash(attributeOf(element, 'aria-label'));
}

/**
 * @param {Element} element
 * @param {string} role
 * @returns {string}
 */
export function nameOf(element, role = roleOf(element)) {
  const labelled = () => labelsOf(element).map((label) => spokenText(label, element, true));
  const fromContent = PRESSED_ROLES.has(role) || role === 'clickable' || role === 'heading';
  return (
    declaredNameOf(element) ||
    squash(labelled().join(' ')) ||
    squash(builtInNameOf(element)) ||
    (fromContent ? nameFromContent(element) : '') ||
    squash(attributeOf(element, 'title')) ||
    squash(attributeOf(element, 'placeholder') ?? attributeOf(element, 'aria-placeholder') ?? attributeOf(element, 'data-placeholder')) ||
    (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? nameFromAround(element) : '')
  );
}

/**
 * The name of the component that a field is the inside of, or else the placeholder that the page draws over it.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
function nameFromAround(field) {
  const root = field.getRootNode();
  const host = root instanceof ShadowRoot && root.querySelectorAll('input,textarea').length === 1 ? root.host : null;
  const given = host && (declaredNameOf(host) || squash(labelsOf(host).map((label) => spokenText(label, host, true)).join(' ')));
  if (given || field.value || !field.matches(':read-write') || field.role === 'combobox') return given || '';
  const box = field.getBoundingClientRect();
  const liesOver = (/** @type {Element} */ it) => {
    const own = it.getBoundingClientRect();
    return own.left < box.right && own.right > box.left && Math.abs(own.top + own.bottom - box.top - box.bottom) < 12 && getComputedStyle(it).position === 'absolute';
  };
  const beside = [field, field.parentElement].flatMap((it) => [it?.nextElementSibling, it?.previousElementSibling]);
  const text = squash(beside.find((it) => it && WORDY.test(it.textContent ?? '') && liesOver(it))?.textContent);
  return text.length <= 60 ? text : '';
}

/**
 * An icon's description often only repeats the caption under it.
 * @param {Element} element
 */
function nameFromContent(element) {
  const name = squash(spokenContent(element, element));
  const half = name.slice(0, name.length >> 1);
  return name === `${half} ${half}` && squash(element.textContent) === half ? half : name;
}

/** @param {Element} element */
function builtInNameOf(element) {
  if (element instanceof HTMLInputElement) {
    const value = element.getAttribute('value');
    if (element.type === 'button') return value;
    if (element.type === 'submit') return value ?? 'Submit';
    if (element.type === 'reset') return value ?? 'Reset';
    if (element.type === 'image') return element.alt || value || element.title || 'Submit';
  }
  if (element instanceof HTMLImageElement || element instanceof HTMLAreaElement) return element.alt;
  if (element instanceof SVGElement) return element.querySelector(':scope > title')?.textContent;
  return '';
}

/**
 * What a screen reader would say for `element` as part of the name of `named`.
 * @param {Element} element
 * @param {Element} named
 * @param {boolean} evenIfHidden
 * @returns {string}
 */
export function spokenText(element, named, evenIfHidden = false) {
  if (element === named && !evenIfHidden) return ' ';
  const style = getComputedStyle(element);
  const hidden = style.display === 'none' || style.visibility !== 'visible';
  if (!evenIfHidden && (hidden || attributeOf(element, 'aria-hidden') === 'true')) return '';
  const tag = tagOf(element);
  if (/^(?:script|style|noscript|title|desc)$/.test(tag)) return '';
  const role = roleOf(element);
  // Another field's value is shown with that field, which knows whether it is a secret.
  if (FIELD_ROLES.has(role) || role === 'listbox') {
    return element === named ? (attributeOf(element, 'aria-label') ?? '') : ' ';
  }
  const given = attributeOf(element, 'aria-label')?.trim() || builtInNameOf(element);
  if (given) return ` ${given} `;
  const text = spokenContent(element, named) || (attributeOf(element, 'title') ?? '');
  return style.display === 'inline' && tag !== 'br' ? text : ` ${text} `;
}

/**
 * @param {Element} element
 * @param {Element} named
 */
function spokenContent(element, named) {
  let text = '';
  for (const child of renderedChildren(element)) {
    if (child instanceof Text) text += child.data;
    else if (child instanceof Element) text += spokenText(child, named);
  }
  return WORDY.test(text) ? text : drawnText(element, '::before') + text + drawnText(element, '::after');
}

/**
 * Text that a style sheet draws, less the private glyphs of icon fonts.
 * @param {Element} element
 * @param {string} pseudo
 */
function drawnText(element, pseudo) {
  const match = /"([^"\\]*)"$/.exec(getComputedStyle(element, pseudo).content);
  return match?.[1]?.replace(/\p{Co}/gu, '') ?? '';
}

const ICON_CLASS =
  /^(?:(?:\w+-)?\w*icon|ico|fa|bi|mdi|lucide|feather)[-_]+(.+)|^(.{2,}[^-_])[-_]+icon$/;
const ICON_VARIANT = /^(?:solid|regular|light|brands|fw|xs|sm|md|lg|xl|\dx|only|btn|button)$/;

/**
 * The first class, or that of a shape's group if it says more: `port-input` around `port`.
 * @param {Element} element
 */
function classOf(element) {
  const [own = '', group] = [element.classList[0], element instanceof SVGGeometryElement ? element.parentElement?.classList[0] : ''];
  return own && group?.startsWith(own) && element.parentElement?.childElementCount === 1 ? group : own;
}

/** @param {string | null | undefined} hint */
function isTelling(hint) {
  return typeof hint === 'string' && /^[a-z][\w.-]{0,39}$/i.test(hint) && !ICON_VARIANT.test(hint);
}

/** @param {string | null} address */
function lastSegment(address) {
  return address?.startsWith('data:') ? '' : /([\w-]+)(?:\.\w+)?\/?(?:\?.*)?$/.exec(address?.slice(0, 300) ?? '')?.[1];
}

/**
 * The name of the icon that the element is or shows.
 * @param {Element} element
 * @returns {string | null | undefined}
 */
export function iconOf(element) {
  const parts = [element, ...Array.prototype.slice.call(element.querySelectorAll('*'), 0, 8)];
  const namesOf = (/** @type {Element} */ part) => [
    part.getAttribute('data-icon'),
    ...[...part.classList].map((name) => ICON_CLASS.exec(name)?.slice(1).join('')),
    part instanceof SVGUseElement ? lastSegment(part.href.baseVal) : '',
    part instanceof HTMLImageElement ? lastSegment(part.getAttribute('src')) : '',
  ];
  return parts.flatMap(namesOf).find(isTelling);
}

/**
 * A word from the markup of a control that has no name, such as its icon's.
 * @param {Element} element
 */
export function hintOf(element) {
  const hints = [iconOf(element)];
  const style = getComputedStyle(element);
  const picture = /^url\("(.*?)"\)/.exec(style.content) ?? /^url\("(.*?)"\)/.exec(style.backgroundImage);
  // One picture for many icons says nothing about this one.
  if (picture?.[1] && !/sprite|icons[^/]*$/i.test(picture[1])) hints.push(lastSegment(picture[1]));
  hints.push(...['name', 'data-testid', 'id'].map((name) => element.getAttribute(name)));
  hints.push(lastSegment(element.getAttribute('href')));
  if (!('labels' in element) || element instanceof HTMLButtonElement) hints.push(classOf(element));
  const word = hints.find(isTelling);
  return [word === tagOf(element) ? '' : word, picture ? '' : looksOf(element, style)].filter(Boolean).join(' ');
}

/**
 * The shape and colour of something that shows nothing else, such as a swatch or a point of a chart.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function looksOf(element, style) {
  if (element instanceof HTMLTextAreaElement) return 'multiline';
  if (element.firstElementChild || 'labels' in element) return '';
  const isShape = element instanceof SVGGeometryElement;
  const { width, height } = element.getBoundingClientRect();
  if (style.position === 'fixed' && width >= innerWidth * 0.9 && height >= innerHeight * 0.9) return 'backdrop';
  const channels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(isShape ? style.fill : style.backgroundColor)?.slice(1);
  const colour = channels ? `#${channels.map((it) => Number(it).toString(16).padStart(2, '0')).join('')}` : '';
  return isShape ? `${tagOf(element)} ${colour}`.trim() : style.maskImage === 'none' ? colour : '';
}

/**
 * The role under which a snapshot last showed each control.
 * @type {WeakMap<Element, string>}
 */
export const shownRoles = new WeakMap();

/** @typedef {{role: string, name: string, shown: string}} Identity */

/**
 * An element's role and name, and how a message shows it, such as `button "Pay"` or `div#cover`.
 * @param {Element} element
 * @returns {Identity}
 */
export function describe(element) {
  // A snapshot shows the label of a hidden box as that box.
  if (element instanceof HTMLLabelElement && element.control && standings.has(element)) return describe(element.control);
  const own = roleOf(element);
  const isInferred = standings.has(element) && tagOf(element) !== 'label' && (!own || isRowRole(own));
  const role = isInferred ? 'clickable' : own;
  const holdsValue = FIELD_ROLES.has(role) || isSecret(element);
  const name = nameOf(element, role) || (holdsValue ? '' : squash(spokenContent(element, element)));
  const id = attributeOf(element, 'id');
  const marker = id ? `#${id}` : classOf(element) && `.${classOf(element)}`;
  const word = isInferred ? (shownRoles.get(element) ?? role) : role;
  const kind = role && name ? word : shortened(squash((word || tagOf(element)) + marker), 50);
  const short = shortened(name, 60);
  return { role, name: short, shown: defused(name ? `${kind} ${quoted(short)}` : kind) };
}
