// Fields that the page draws for itself, keeping the real one bare or out of sight: a styled select
// around a small input, a code editor over a hidden textarea, a switch over a checkbox.

import { isListenedTo } from '../see/clickables.js';
import { labelsOf } from '../see/names.js';
import { isControlRole, roleOf } from '../see/roles.js';
import { isRepeated } from '../see/rows.js';
import { attributeOf, legible, renderedChildren, tagOf, WORDY } from '../see/text.js';
import { isShown } from '../see/visibility.js';
import { isMute, isPlain, takesText } from './fields.js';
import { isRendered, lineageOf, parentOf } from './tree.js';

export const MAY_HAVE_WIDGET = 'input:is([role=combobox],[type=checkbox],[type=radio],[type=range],[type=text],:not([type])),textarea,div[role=textbox]:not([contenteditable])';
const OTHER_FIELDS = 'input:not([type=hidden],[aria-hidden=true]),textarea:not([aria-hidden=true]),select:not([aria-hidden=true])';

/**
 * The box that a person takes for the field, if that is not the field itself.
 * @param {Element} field
 * @returns {Element | null}
 */
export function widgetOf(field) {
  // An editor stays one while it shows a panel of its own, such as that for searching.
  const known = editorsByField.get(field);
  if (known?.contains(field) && isRendered(field) && isConcealed(field)) return known;
  const widget = findWidget(field);
  if (widget && roleOf(field) === 'textbox') editorsByField.set(field, widget);
  return widget;
}

/** @type {WeakMap<Element, Element>} */
const editorsByField = new WeakMap();

/**
 * @param {Element} field
 * @returns {Element | null}
 */
function findWidget(field) {
  if (!field.matches(MAY_HAVE_WIDGET) || !isRendered(field)) return null;
  if (!isPlain(field)) return takesText(field) && !field.textContent ? (lineageOf(field).slice(1, 4).find(isEditorBox) ?? null) : null;
  if (isMute(field)) return null;
  if (field.type === 'range') return thumbOf(field);
  const ticks = /^(?:checkbox|radio)$/.test(field.type);
  const chooses = !ticks && attributeOf(field, 'role') === 'combobox';
  if (ticks && (field.offsetWidth > 3 || labelsOf(field).length > 0)) return null;
  // A hidden field that a form would send, or that Tab skips, is no editor's.
  if (!ticks && !chooses && (field.name || field.tabIndex < 0)) return null;
  if (!ticks && (!chooses || drawsBox(field)) && !isConcealed(field)) return null;

  /** @type {Element[]} */
  const around = [];
  for (const each of lineageOf(field).slice(1, ticks ? 3 : 7)) {
    if (/^(?:body|form|main|dialog|td|li)$/.test(tagOf(each)) || each.querySelectorAll(OTHER_FIELDS).length > 1) break;
    if (isControlRole(attributeOf(each, 'role') ?? '')) return chooses && attributeOf(each, 'role') === 'combobox' ? each : null;
    if (each.getBoundingClientRect().height > 8 && each.getBoundingClientRect().width > 8) around.push(each);
  }
  const [nearest] = around;
  if (!nearest) return null;
  if (ticks) return [nearest, ...nearest.children].some(invitesClicks) ? nearest : null;
  if (!chooses) return nearest.checkVisibility({ opacityProperty: true }) && isEditorBox(nearest) && isConcealedItself(field) ? nearest : null;

  const box = around.find(drawsBox);
  const small = box && box.getBoundingClientRect().height <= 200;
  const widget = small ? box : isConcealed(field) ? nearest : null;
  return widget && (around.findLast((each) => isSameSize(each, widget)) ?? widget);
}

/**
 * The handle in which a drawn slider hides its field.
 * @param {HTMLElement} range
 */
function thumbOf(range) {
  if (range.offsetWidth > 3 && isShown(range)) return null;
  const thumb = lineageOf(range).slice(1, 3).find((each) => !isConcealed(each));
  const { width = Infinity, height = Infinity } = thumb?.getBoundingClientRect() ?? {};
  return thumb && Math.max(width, height) <= 60 ? thumb : null;
}

/** @param {Element} element */
function invitesClicks(element) {
  return isListenedTo(element) || getComputedStyle(element).cursor === 'pointer';
}

/**
 * An editor shows a caret's cursor over what it draws, or takes the press to place its own caret.
 * @param {Element} box
 */
function isEditorBox(box) {
  // A page that merely keeps a field for copying text must not become that field's value.
  if (box.querySelector('a[href],button,iframe,img,h1,h2,h3,p,li,td,[role=button]')) return false;
  // A gutter has a part for each line, and comes before the text.
  const firstOfEach = box.querySelectorAll(':not(textarea,:nth-child(n+9),:scope :nth-child(n+9) *)');
  const parts = [box, ...Array.prototype.slice.call(firstOfEach, 0, 150)];
  return parts.some((part) => getComputedStyle(part).cursor === 'text' || (isListenedTo(part) && isSameSize(part, box)));
}

/** @param {Element} element */
function drawsBox(element) {
  const style = getComputedStyle(element);
  return parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== 'none';
}

/**
 * @param {Element} a
 * @param {Element} b
 */
function isSameSize(a, b) {
  const [one, other] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
  return Math.abs(one.width - other.width) <= 4 && Math.abs(one.height - other.height) <= 4;
}

/**
 * Whether a field is out of sight for good, and not only while something around it slides or fades in.
 * @param {Element} field
 */
function isConcealedItself(field) {
  return lineageOf(field).slice(1).every((it) => Element.prototype.getAnimations.call(it).every((animation) => animation.playState !== 'running')) || getComputedStyle(field).opacity === '0' || field.clientWidth <= 3;
}

/** @param {Element} field */
export function isConcealed(field) {
  const { width, height } = field.getBoundingClientRect();
  return width <= 3 || height <= 3 || !field.checkVisibility({ opacityProperty: true }) || !isShown(field);
}

/**
 * Each widget's field, for the length of a walk.
 * @type {Map<Element, Element>}
 */
export let fieldsByWidget = new Map();

/**
 * @template T
 * @param {() => T} work
 */
export function withWidgets(work) {
  const found = new Map();
  for (const field of document.querySelectorAll(MAY_HAVE_WIDGET)) {
    const widget = widgetOf(field);
    if (widget) found.set(widget, field);
  }
  fieldsByWidget = found;
  try {
    return work();
  } finally {
    fieldsByWidget = new Map();
  }
}

/**
 * Whether a walk writes this element as part of a widget.
 * @param {Element} element
 */
export function isInWidget(element) {
  if (!fieldsByWidget.size) return false;
  const lineage = lineageOf(parentOf(element));
  const depth = lineage.findIndex((each) => fieldsByWidget.has(each));
  return depth >= 0 && !panelsOf(/** @type {Element} */ (lineage[depth])).some((panel) => panel.contains(element));
}

/**
 * The boxes in an editor that hold fields of their own, such as that for searching, and so none of its text.
 * @param {Element} widget
 */
function panelsOf(widget) {
  const areaOf = (/** @type {Element} */ it) => it.clientWidth * it.clientHeight;
  const fields = [...widget.querySelectorAll(OTHER_FIELDS)].filter((it) => editorsByField.get(it) !== widget && it.role !== 'combobox' && !isConcealed(it));
  return fields.flatMap((field) => lineageOf(field).findLast((it) => widget.contains(it) && areaOf(it) < areaOf(widget) * 0.6) ?? []);
}

const BESIDE_THE_VALUE =
  'input,textarea,select,button,label,legend,svg,style,script,[aria-live],[role=img],[role=listbox]';

/**
 * The lines that a widget draws as its value, less its buttons and gutters.
 * @param {Element} widget
 * @returns {string[]}
 */
export function drawnLines(widget) {
  // Some editors hide all their lines from screen readers, and some only the lines' numbers.
  const [list, panels] = [widget.querySelector('[role=combobox]'), panelsOf(widget)];
  // Around an open list, some libraries hide everything from them, the chosen items too.
  const isOpen = list?.ariaExpanded === 'true';
  const isOrnament = (/** @type {Element} */ it) => {
    const isUnspoken = attributeOf(it, 'aria-hidden') === 'true';
    const isAside = isUnspoken || /gutter|line-?num/i.test(attributeOf(it, 'class') ?? '');
    if (isUnspoken && list) return !isOpen || !WORDY.test(it.textContent ?? '');
    return isAside && !/[^\d\s]/.test(it.textContent ?? '');
  };
  /** @type {(element: Element) => string} */
  const textOf = (element) => {
    const style = getComputedStyle(element);
    if (style.display === 'none' || style.visibility !== 'visible' || style.opacity === '0') return '';
    const parts = renderedChildren(element).map((child) => {
      if (child instanceof Text) return style.whiteSpaceCollapse === 'collapse' ? child.data.replace(/[ \t\r\n]+/g, ' ') : child.data;
      if (!(child instanceof Element) || Element.prototype.matches.call(child, BESIDE_THE_VALUE) || panels.includes(child)) return '';
      // In a list that takes several, each choice may be a button that takes it out again.
      return isOrnament(child) || (!list && attributeOf(child, 'role') === 'button') ? '' : textOf(child);
    });
    const isEmptyLine = () => element.clientHeight > 8 && element.clientHeight < 60 && !parts.join('').trim() && isRepeated(element) && /\p{L}/u.test(element.parentElement?.textContent ?? '');
    if (!list && element !== widget && isEmptyLine() && element.clientHeight === (element.previousElementSibling ?? element.nextElementSibling)?.clientHeight) return '\n\u200b\n';
    return style.display === 'inline' && tagOf(element) !== 'br' ? parts.join('') : `\n${parts.join('')}\n`;
  };
  // An editor keeps an empty line open with a character that has no width.
  return textOf(widget).split('\n').filter((line) => /[^ ]/.test(line)).map((line) => legible(line).replaceAll('\u00a0', ' '));
}

/**
 * Whether the field only takes the keys for an editor that draws the text.
 * @param {Element} field
 * @returns {Element | null} the editor
 */
export function editorOf(field) {
  return roleOf(field) === 'textbox' ? widgetOf(field) : null;
}
