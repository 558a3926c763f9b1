// Controls that the markup does not declare, and shadow roots that scripts cannot see. The browser
// knows both, so `see/src/probe.rs` asks it and hands the answers in.

import { LIST_TAGS } from '../core/tags.js';
import { adoptRoot, lineageOf, parentOf } from '../core/tree.js';
import { fieldsByWidget, isInWidget } from '../core/widgets.js';
import { handsOnHover, hoverables } from './hovering.js';
import { declaredNameOf } from './names.js';
import { PRESSED_ROLES, roleOf } from './roles.js';
import { isRepeated, isRowRole } from './rows.js';
import { attributeOf, tagOf } from './text.js';
import { isShown, overlaps } from './visibility.js';

/** @import { Line } from './lines.js' */
/** @import { Cursor, Look } from './look.js' */
/** @import { Place } from './walk.js' */

/** What pages write on an element whose clicks a listener further up picks out. */
const ASKS_FOR_CLICKS =
  '.btn,.button,[data-action],[data-click],[data-command],[data-toggle],[data-dismiss],[data-bs-toggle],[data-bs-dismiss],[phx-click]';

/** What a node listens for, as `see/src/probe.rs` tells it. */
const [CLICKS, HOVERING, DROPS] = [1, 2, 4];

/**
 * The elements with a listener for the pointer, and the document if it has one, by Chrome's id for the node.
 * @type {Map<number, WeakRef<Element | Document> | null>}
 */
let listeningNodes = new Map();
/** @type {Map<number, number>} what each of them listens for */
let bitsById = new Map();
/** @type {WeakMap<Node, number>} Chrome's id of each */
let listening = new WeakMap();

/** @type {(node: Node, bit: number) => boolean} */
const hears = (node, bit) => ((bitsById.get(listening.get(node) ?? 0) ?? 0) & bit) !== 0;

/** @param {Element} element */
export function isListenedTo(element) {
  return hears(element, CLICKS) || attributeOf(element, 'onclick') !== null;
}

/** @param {Element} element */
export function takesDrops(element) {
  return hears(element, DROPS);
}

/** The elements that may be controls by what their attributes do not tell. */
export function undeclaredControls() {
  const listeners = [...listeningNodes.values()].flatMap((entry) => entry?.deref() ?? []);
  const asking = listeners.length ? document.querySelectorAll(ASKS_FOR_CLICKS) : [];
  return [...listeners.filter((it) => it instanceof Element), ...asking, ...hoverables(), ...handsOnHover(), ...fieldsByWidget.keys()];
}

/** @param {Element} element */
function isServedFromAbove(element) {
  if (!listeningNodes.size || !Element.prototype.matches.call(element, ASKS_FOR_CLICKS)) return false;
  return hears(document, CLICKS) || lineageOf(element).some((each) => hears(each, CLICKS));
}

/**
 * Keeps only these listeners, and answers which of them are not known yet.
 * @param {[number, number][]} listeners each node, and what it listens for
 */
export function keepListeners(listeners) {
  const known = listeningNodes;
  [listeningNodes, listening, bitsById] = [new Map(), new WeakMap(), new Map(listeners)];
  const nodes = [...bitsById.keys()];
  for (const node of nodes) {
    const entry = known.get(node);
    if (entry !== undefined) listeningNodes.set(node, entry);
    const element = entry?.deref();
    if (element) listening.set(element, node);
  }
  return nodes.filter((node) => !known.has(node));
}

/**
 * @param {number[]} nodes
 * @param {number[]} foreign nodes of other frames
 * @param {unknown[]} elements those of `nodes`, in the same order
 */
export function addListeners(nodes, foreign, ...elements) {
  for (const node of foreign) listeningNodes.set(node, null);
  nodes.forEach((node, index) => {
    const element = elements[index];
    const isOurs = element instanceof Element || element instanceof Document;
    listeningNodes.set(node, isOurs ? new WeakRef(element) : null);
    if (!isOurs) return;
    listening.set(element, node);
    // A listener gives away the closed root that it is in.
    for (let root = element.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
      if (root.mode === 'closed') adoptRoot(root);
    }
  });
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {string} role
 * @param {Cursor} cursor
 * @param {Place} place
 */
export function mayBeClickable(element, tag, role, cursor, place) {
  if (/^(?:body|html|thead|tfoot)$/.test(tag) || LIST_TAGS.has(tag)) return false;
  if (tag === 'label' && element instanceof HTMLLabelElement && (element.control || namesAField(element))) return false;
  if (place.inControl) return isListenedTo(element) && (isPartOfItem(element) || (!place.muted && isPartOfLabel(element)));
  const may = takesPresses(element, role, cursor, place) || takesDrops(element) || hearsHoveringAlone(element) || hoverables().has(element);
  if (!may || !isInWidget(element)) return may;
  // The rest of a widget does what the widget does.
  return /clear|close|remove|delete/i.test(`${attributeOf(element, 'class')} ${declaredNameOf(element)}`);
}

/**
 * A part of something clickable may only light up under the pointer, and must not take that one's ref.
 * @param {Element} element
 */
function hearsHoveringAlone(element) {
  return hears(element, HOVERING) && !lineageOf(element, 3).some((it) => isListenedTo(it) && it.textContent === element.textContent);
}

/**
 * Whether a label belongs to a field that the page draws, which it can only hand the focus to.
 * @param {HTMLLabelElement} label
 */
function namesAField(label) {
  const root = /** @type {Document | ShadowRoot} */ (label.getRootNode());
  return label.id !== '' && root.querySelector(`:is([role=combobox],[role=textbox],[role=slider])[aria-labelledby~="${CSS.escape(label.id)}"]`) !== null;
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {Cursor} cursor
 * @param {Place} place
 */
function takesPresses(element, role, cursor, place) {
  if (isListenedTo(element) || attributeOf(element, 'draggable') === 'true') return true;
  if ((cursor && cursor !== place.cursor) || (place.delegated && isRowRole(role))) return true;
  if (place.cursor !== 'hand' && handsOnHover().has(element)) return true;
  if (place.rowHolder && element.parentElement === place.rowHolder) return true;
  return isBareTabStop(element, place) || (place.cursor !== 'hand' && isServedFromAbove(element));
}

/**
 * The element whose children are the rows of a plain list, if that is all that `listener` holds. A click on it as a
 * whole would fall on whichever row is in its middle.
 * @param {Element} listener
 */
export function holderOfRows(listener) {
  let holder = listener;
  while (holder.childElementCount === 1 && holder.firstElementChild?.textContent?.trim() === holder.textContent?.trim()) {
    holder = /** @type {Element} */ (holder.firstElementChild);
  }
  const rows = holder.childElementCount >= 3 && holder !== document.body ? [...holder.children] : [];
  const isShort = (/** @type {Element} */ row) => /^\s*\S[^]{0,300}$/.test(row.textContent?.trim() ?? '');
  const isRow = (/** @type {Element} */ row) => isRepeated(row) && isShort(row) && !/^(?:p|h\d|span|b|i|em|strong)$/.test(tagOf(row));
  return rows.length && rows.filter(isRow).length >= Math.max(rows.length - 1, 3) ? holder : null;
}

/**
 * A few words that Tab stops at are a control whose listener is somewhere above. A larger stop is a
 * panel or a sample of code, made so for scrolling.
 * @param {Element} element
 * @param {Place} place
 */
function isBareTabStop(element, place) {
  const index = attributeOf(element, 'tabindex');
  if (index === null || attributeOf(element, 'role') !== null) return false;
  if (index !== '0' && !sharesTabStop(element, place)) return false;
  const length = element.textContent?.trim().length ?? 0;
  return length > 0 && length <= 60 && !/^(?:pre|code)$/.test(tagOf(element)) && !element.querySelector('code');
}

/**
 * In a list that is worked with the arrow keys, only the current row has the stop. Its like in another row is a control too.
 * @param {Element} element
 * @param {Place} place
 */
function sharesTabStop(element, { list }) {
  if (!list) return false;
  const stop = (list.stop ??= list.element.querySelector('[tabindex="0"]') ?? list.element);
  return stop !== list.element && tagOf(stop) === tagOf(element) && stop.classList[0] === element.classList[0];
}

/**
 * A switch's label may hold a word for each of its sides.
 * @param {Element} element
 */
function isPartOfLabel(element) {
  const label = element.closest('label,button,a,[role]');
  return label instanceof HTMLLabelElement && /\S/.test(element.textContent ?? '') && element.textContent !== label.textContent;
}

/**
 * A tree item's arrow and a tab's cross do something else than the item does.
 * @param {Element} element
 */
function isPartOfItem(element) {
  const item = lineageOf(parentOf(element)).find((each) => PRESSED_ROLES.has(roleOf(each)));
  return item !== undefined && /^(?:treeitem|tab)$/.test(roleOf(item)) && element.textContent !== item.textContent;
}

/**
 * The role of an element that may be clickable, now that its content is known, or ''.
 * @param {Element} element
 * @param {string} role
 * @param {Cursor} cursor
 * @param {Place} place
 * @param {Line[]} content
 */
export function inferredRoleOf(element, role, cursor, place, content) {
  const box = element.getBoundingClientRect();
  if (!content.length && (box.width < 2 || box.height < 2)) return '';
  // Every column has a handle for its width.
  if (!content.length && box.width <= 12 && cursor === 'grip' && element.closest('th,[role=columnheader]')) return '';
  if (attributeOf(element, 'draggable') === 'true') return 'draggable';
  // A listener around a table's rows is there for their sake.
  if (role !== 'row' && cursor === place.cursor && content.some((line) => line.row)) return '';
  // A modal's content is written elsewhere, which does not make the layer around it a control.
  if (!content.length && element.querySelector('dialog[open],[role$=dialog]')) return '';
  if (!takesPresses(element, role, cursor, place)) {
    // Files can as well be dropped on any control in it.
    if (takesDrops(element)) return content.some((line) => line.control) && !content.some(speaksOfDrops) ? '' : 'dropzone';
    // Hovering over any control in it does as well, and a listener around much text is there for something in it.
    const isBrief = content.length <= 2 && content.every((line) => line.text.length <= 100);
    if (content.some((line) => line.control)) return hoverables().has(element) && content.length <= 4 && !isRowRole(role) && content.some((line) => line.prose) ? 'hoverable' : '';
    return isBrief || hoverables().has(element) ? 'hoverable' : '';
  }
  const invites = cursor !== '' && cursor !== place.cursor;
  if (invites && cursor === 'grip') return 'draggable';
  if (!invites && /^(?:toolbar|tabpanel)$/.test(attributeOf(element, 'role') ?? '')) return '';
  if (!content.length && depictsBox(element, box)) return '';
  if (content.some((line) => line.control)) {
    // Around other controls, a listener is most often there for their sake.
    const isRow = (isRowRole(role) || isRepeated(element)) && isListenedTo(element);
    return (invites || isRow) && content.some((line) => line.prose) ? 'clickable' : '';
  }
  const fillsScreen = box.width * box.height > (innerWidth * innerHeight) / 2;
  return invites || !fillsScreen || !content.length ? 'clickable' : '';
}

/**
 * Whether the element is only the picture of the checkbox or radio button that lies over it.
 * @param {Element} element
 * @param {DOMRect} box
 */
function depictsBox(element, box) {
  const input = element.previousElementSibling;
  if (!(input instanceof HTMLInputElement) || !/^(?:checkbox|radio)$/.test(input.type)) return false;
  return input.offsetWidth > 3 && overlaps(input.getBoundingClientRect(), box) && isShown(input);
}

/** @param {Line} line */
function speaksOfDrops(line) {
  return /\bdrop\b/i.test(line.text);
}

/**
 * Whether a box whose listener is far above says that files can be dropped on it, within a broken line.
 * @param {Look} look
 * @param {Line[]} content
 */
export function invitesDrops(look, content) {
  if (content.length > 4 || !content.some(speaksOfDrops)) return false;
  return /dashed|dotted/.test(`${look.style.borderTopStyle} ${look.style.outlineStyle}`);
}

/** @param {Look} look */
export function isScrollable({ element, overflow }) {
  // The last word is that for scrolling up and down.
  if (overflow === 'visible' || !/(?:auto|scroll)$/.test(overflow)) return false;
  return element.scrollHeight > element.clientHeight + 8 && element !== document.body && element !== document.documentElement;
}
