// Controls that the markup does not declare, and shadow roots that scripts cannot see. The browser
// knows both, so `see/probe.rs` asks it and hands the answers in.

import { LIST_TAGS } from '../core/tags.js';
import { adoptRoot, lineageOf, parentOf } from '../core/tree.js';
import { fieldsByWidget, isInWidget } from '../core/widgets.js';
import { hoverables } from './hovering.js';
import { declaredNameOf } from './names.js';
import { PRESSED_ROLES, roleOf } from './roles.js';
import { isRepeated, isRowRole } from './rows.js';
import { attributeOf, tagOf } from './text.js';
import { isShown, overlaps } from './visibility.js';

/** @import { Line } from './lines.js' */
/** @import { Look } from './look.js' */
/** @import { Place } from './walk.js' */

/** What pages write on an element whose clicks a listener further up picks out. */
const ASKS_FOR_CLICKS =
  '.btn,.button,[data-action],[data-click],[data-command],[data-toggle],[data-dismiss],[data-bs-toggle],[data-bs-dismiss],[phx-click]';

/**
 * The elements with a listener for clicks, and the document if it has one, by Chrome's id for the node.
 * @type {Map<number, WeakRef<Element | Document> | null>}
 */
let listeningNodes = new Map();
/** @type {WeakSet<Node>} */
let listening = new WeakSet();

/** @param {Element} element */
export function isListenedTo(element) {
  return listening.has(element) || attributeOf(element, 'onclick') !== null;
}

/** The elements that may be controls by what their attributes do not tell. */
export function undeclaredControls() {
  const listeners = [...listeningNodes.values()].flatMap((entry) => entry?.deref() ?? []);
  const asking = listeners.length ? document.querySelectorAll(ASKS_FOR_CLICKS) : [];
  return [...listeners.filter((it) => it instanceof Element), ...asking, ...hoverables(), ...fieldsByWidget.keys()];
}

/** @param {Element} element */
function isServedFromAbove(element) {
  if (!listeningNodes.size || !Element.prototype.matches.call(element, ASKS_FOR_CLICKS)) return false;
  return listening.has(document) || lineageOf(element).some((each) => listening.has(each));
}

/**
 * Keeps only these listeners, and answers which of them are not known yet.
 * @param {number[]} nodes
 */
export function keepListeners(nodes) {
  const known = listeningNodes;
  listeningNodes = new Map();
  listening = new WeakSet();
  for (const node of nodes) {
    const entry = known.get(node);
    if (entry !== undefined) listeningNodes.set(node, entry);
    const element = entry?.deref();
    if (element) listening.add(element);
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
    listening.add(element);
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
 * @param {boolean} pointer
 * @param {Place} place
 */
export function mayBeClickable(element, tag, role, pointer, place) {
  if (tag === 'body' || tag === 'html' || LIST_TAGS.has(tag)) return false;
  if (tag === 'label' && element instanceof HTMLLabelElement && element.control) return false;
  if (place.inControl) return isListenedTo(element) && isPartOfItem(element);
  const may = takesPresses(element, role, pointer, place) || hoverables().has(element);
  if (!may || !isInWidget(element)) return may;
  // The rest of a widget does what the widget does.
  return /clear|close|remove|delete/i.test(`${attributeOf(element, 'class')} ${declaredNameOf(element)}`);
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {boolean} pointer
 * @param {Place} place
 */
function takesPresses(element, role, pointer, place) {
  if (isListenedTo(element) || attributeOf(element, 'draggable') === 'true') return true;
  if ((pointer && !place.pointer) || (place.delegated && isRowRole(role))) return true;
  return isBareTabStop(element, place) || (!place.pointer && isServedFromAbove(element));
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
 * @param {boolean} pointer
 * @param {Place} place
 * @param {Line[]} content
 */
export function inferredRoleOf(element, role, pointer, place, content) {
  const box = element.getBoundingClientRect();
  if (!content.length && (box.width < 2 || box.height < 2)) return '';
  if (attributeOf(element, 'draggable') === 'true') return 'draggable';
  // A modal's content is written elsewhere, which does not make the layer around it a control.
  if (!content.length && element.querySelector('dialog[open],[role$=dialog]')) return '';
  if (!takesPresses(element, role, pointer, place)) {
    // Hovering over any control in it does as well.
    return content.some((line) => line.control) ? '' : 'hoverable';
  }
  const invites = pointer && !place.pointer;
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

/** @param {Look} look */
export function isScrollable({ element, overflow }) {
  // The last word is that for scrolling up and down.
  if (overflow === 'visible' || !/(?:auto|scroll)$/.test(overflow)) return false;
  return element.scrollHeight > element.clientHeight + 8 && element !== document.body && element !== document.documentElement;
}
