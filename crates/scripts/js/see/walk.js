// One pass over the rendered tree, in reading order.

import { FRAME_TAGS, LIST_TAGS } from '../core/tags.js';
import { DEEPEST } from '../core/tree.js';
import { gridLines, placeBlock, rowLines, writeFigure, writeFrame } from './blocks.js';
import { isReadersButton } from './canvas_layers.js';
import { noteShadowRoot } from './changes.js';
import { holderOfRows, inferredRoleOf, invitesDrops, isListenedTo, isScrollable, mayBeClickable } from './clickables.js';
import { Suspects } from './closed_roots.js';
import {
  controlText,
  isSaidByControl,
  namesNextField,
  writeContainer,
  writeField,
  writeLink,
  writePressable,
} from './controls.js';
import { SETS_VISIBILITY } from './declarations.js';
import { drawnTableLines, isLabelledShape, isOneOfManyShapes, placeShapes } from './drawings.js';
import { LineWriter, ownLine } from './lines.js';
import { Look } from './look.js';
import { declaredNameOf } from './names.js';
import { FIELD_ROLES, isControlRole, isEditor, ordinaryRoleOf, PRESSED_ROLES, roleOf } from './roles.js';
import { isRowRole, RowCache } from './rows.js';
import { attributeOf, follow, naturalized, renderedChildren, squash, tagOf } from './text.js';
import { drawnPartOfList } from './virtual.js';
import {
  countsThoughTransparent,
  FULLY_VISIBLE,
  isShown,
  isTuckedAway,
  overlaps,
  sharedArea,
  viewportArea,
} from './visibility.js';
import { MOST_CHARACTERS, visitText } from './walk_text.js';

/** @import { Table } from './blocks.js' */
/** @import { Kind } from './cascade.js' */
/** @import { Line } from './lines.js' */
/** @import { Markdown } from './markdown.js' */
/** @import { SnapshotRequest } from './snapshot.js' */
/** @import { Area } from './visibility.js' */

/**
 * What an element inherits from those around it.
 * @typedef {object} Place
 * @property {Area | null} area only what lies in here is written
 * @property {Element | null} clipper the box that last narrowed `area`
 * @property {boolean} muted its text is said elsewhere, as a control's name
 * @property {boolean} inControl inside a link, a button or a label
 * @property {import('./look.js').Cursor} cursor what the cursor already invites
 * @property {boolean} delegated a list around it listens for clicks on its rows
 * @property {Element} [rowHolder] its children are the rows that a listener around them serves
 * @property {{element: Element, stop?: Element}} [list] the nearest one around it, and its tab stop once that is asked for
 * @property {boolean} unchanged it is out of view, and only passed through on the way to a change
 * @property {Table | null} table
 */

const ROW_DISPLAY = /^table-(?:row|\w+-group)$/;
const UNWALKED_TAGS = new Set(
  'script style head template noscript datalist defs symbol title desc metadata mask clipPath pattern'.split(
    ' ',
  ),
);

export class Walk {
  out = new LineWriter();
  rows = new RowCache();
  /**
   * An ordered list's items have their number here, and a chart the count of its marks.
   * @type {Map<Element, number>}
   */
  numbers = new Map();
  /** @type {Set<Element>} */
  crowdedCharts = new Set();
  /** @type {Line[][]} */
  modals = [];
  focusedModal = false;
  /** How many plain texts that `find` matched have got a ref. */
  offeredRefs = 0;
  /** @type {{id: number, label: string, area: Area | null}[]} */
  frames = [];
  /** @type {Text | null} */
  lastText = null;
  lastData = '';
  /** Counts what was met, written or not, so that an empty box can be told from a full one. */
  met = 0;
  depth = 0;
  characters = 0;
  cut = false;
  /** Whether a grid or a list has rows that are not drawn. */
  isPartlyDrawn = false;
  /**
   * Leaves out a block of a large page, or says in what place to go on.
   * @type {((element: Element, place: Place) => Place | null) | null}
   */
  prune = null;
  /** @type {Markdown | null} */
  markdown = null;
  /** @type {Kind | null} */
  kind = null;
  hasBusy = document.querySelector('[aria-busy=true]') !== null;
  hasLabellers = document.querySelector('[aria-labelledby]') !== null;
  /**
   * Of the element that is being walked.
   * @type {Look | null}
   */
  look = null;

  /**
   * @param {SnapshotRequest} request
   * @param {Element} root
   */
  constructor(request, root) {
    this.request = request;
    this.root = root;
    this.suspects = new Suspects(request.thorough);
  }
}

/**
 * @param {Walk} walk
 * @param {Element} element
 * @param {Place} place
 * @param {boolean} isChild it is known to be a child of the element that is being walked
 */
export function visitElement(walk, element, place, isChild = false) {
  if (walk.depth > DEEPEST || walk.characters > MOST_CHARACTERS) {
    walk.cut = true;
    return;
  }
  const tag = tagOf(element);
  if (UNWALKED_TAGS.has(tag)) return;
  const around = walk.look;
  const parent = around && (isChild || element.parentNode === around.element) ? around : null;
  const look = new Look(element, tag, parent, around ? (parent?.below ?? null) : walk.kind);
  const display = look.display;
  if (display === 'none') return;

  if (display !== 'contents') {
    // A row that is left out would not count the cells that span it.
    if (walk.prune && display !== 'inline' && !(place.table?.hasSpans && ROW_DISPLAY.test(display))) {
      const onward = walk.prune(element, place);
      if (!onward) return void walk.met++;
      place = onward;
    }
    const mayFade = (look.sets & SETS_VISIBILITY) !== 0;
    if (mayFade && Element.prototype.checkVisibility.call(element, FULLY_VISIBLE)) look.isVisible = true;
    else if (!(look.isOrdinary && parent?.drawsAllChildren) && !Element.prototype.checkVisibility.call(element)) return;
    else if (mayFade && look.style.opacity === '0' && !countsThoughTransparent(element, look.style)) return;
    if (isTuckedAway(look)) return;
    if (place.area && display !== 'inline') place = clippedPlace(look, place);
  }

  const before = walk.met;
  walk.depth++;
  walk.look = look;
  try {
    // What is inside something invisible may be made visible again.
    if (display !== 'contents' && !look.isVisible) visitChildren(walk, look, place);
    else if (walk.markdown) walk.markdown.write(walk, element, tag, look, place);
    else writeElement(walk, element, tag, look, place);
  } catch (error) {
    // A form's fields can shadow any of its methods. Its content matters more than what it is.
    if (tag !== 'form' || !(error instanceof TypeError)) throw error;
    walk.look = look;
    visitChildren(walk, look, place);
  }
  walk.look = around;
  walk.depth--;
  if (!look.root) walk.suspects.consider(element, tag, walk.met === before);
}

/**
 * @param {Look} look
 * @param {Place} place
 * @returns {Place}
 */
function clippedPlace(look, place) {
  const element = look.element;
  if (place.clipper && element instanceof HTMLElement && /absolute|fixed/.test(look.position)) {
    const anchor = element.offsetParent;
    if (!anchor || !place.clipper.contains(anchor)) place = { ...place, area: viewportArea(), clipper: null };
  }
  // The last word is that for scrolling up and down.
  if (!place.area || look.overflow.endsWith('visible')) return place;
  if (element === document.body || element === document.documentElement) return place;
  return { ...place, area: sharedArea(place.area, element.getBoundingClientRect()), clipper: element };
}

/**
 * @param {Walk} walk
 * @param {Element} element
 * @param {string} tag
 * @param {Look} look
 * @param {Place} place
 */
function writeElement(walk, element, tag, look, place) {
  const out = walk.out;
  const display = look.display;
  if (tag === 'br') return void out.end();
  const role = look.isOrdinary ? ordinaryRoleOf(element, tag) : roleOf(element);
  const flows = display === 'inline' || display === 'contents' || display.startsWith('ruby');
  const breaks = !flows && !display.startsWith('inline');

  const leaf = look.isOrdinary ? '' : leafRoleOf(element, tag, role);
  if (leaf) {
    walk.met++;
    if (!isInView(look, place)) return;
    if (breaks) out.end();
    writeLeaf(walk, element, leaf, look, place);
    if (breaks) out.end();
    return;
  }

  const inner = placeWithin(walk, element, tag, role, look, place);
  const isControl = role !== '' && isControlRole(role) && role !== 'listbox';
  const isInert = look.isOrdinary && inner.cursor === place.cursor && !place.delegated;
  const mayAct = isControl || (!isInert && mayBeClickable(element, tag, role, inner.cursor, place));
  if (tag === 'g' && !mayAct && isLabelledShape(element)) {
    return placeShapes(walk, out.aside(() => visitChildren(walk, look, inner)));
  }
  if (flows && walk.hasBusy && isBusy(walk, look, place)) out.write(' (busy) ', {});
  if (flows && !mayAct && role !== 'heading' && role !== 'row') {
    if (tag === 'sup' && /\d$/.test(out.current.text) && !out.gap) out.write('^', {});
    return visitChildren(walk, look, inner);
  }

  const isRow = role === 'row' || (display === 'table-row' && tag !== 'tr');
  let lines = isRow
    ? rowLines(walk, element, inner)
    : out.aside(() => visitChildren(walk, look, inner));
  if (inner.table !== place.table && inner.table?.isDrawn) lines = gridLines(walk, element, lines);
  if (!flows && walk.hasBusy && isBusy(walk, look, place)) lines.push(ownLine('(busy: this part is still loading)'));
  let acts = isControl ? role : mayAct ? inferredRoleOf(element, role, inner.cursor, place, lines) : '';
  if (!acts && !flows && lines.length && isScrollable(look)) acts = 'scrollable';
  if (!acts && !place.inControl && invitesDrops(look, lines)) acts = 'dropzone';
  if (acts && !lines.length && !isInView(look, place)) acts = '';
  if (acts === 'clickable' && !lines.length && isOneOfManyShapes(walk, element)) return;

  if (breaks) out.end();
  const content = flows ? (element.textContent ?? '') : '';
  if (content && /^\s/.test(content)) out.space();
  if (acts && isRow && lines.length === 1 && lines[0]?.cells) {
    lines[0].text += ` ${controlText(walk, element, acts, { name: '', hint: false })}`;
    lines[0].control = true;
    placeBlock(walk, element, role, look, lines);
  } else if (
    acts &&
    (role === 'heading' || (isRowRole(role) && lines.length > 1) || role.endsWith('dialog'))
  ) {
    placeBlock(
      walk,
      element,
      role,
      look,
      out.aside(() => writeContainer(walk, element, acts, lines)),
    );
  } else if (acts === 'link') writeLink(walk, element, lines);
  else if (acts === 'scrollable') writeScroller(walk, element, place, lines);
  else if (acts) writePressable(walk, element, acts, lines);
  else placeBlock(walk, element, role, look, lines);
  if (content && /\s/.test(content.at(-1) ?? '')) out.space();
  if (breaks) out.end();
}

/**
 * @param {Look} look
 * @param {Place} place
 */
function isInView({ element, display }, { area, unchanged }) {
  return !unchanged && (!area || display === 'contents' || overlaps(element.getBoundingClientRect(), area) || isReadersButton(element));
}

/**
 * @param {Walk} walk
 * @param {Look} look
 * @param {Place} place
 */
function isBusy(walk, look, place) {
  return attributeOf(look.element, 'aria-busy') === 'true' && !walk.request.wordsOnly && !place.inControl && isInView(look, place);
}

/**
 * A box with a scroll bar of its own: what it is, how much of it is out of view, and how much of it is drawn.
 * @param {Walk} walk
 * @param {Element} element
 * @param {Place} place
 * @param {Line[]} lines
 */
function writeScroller(walk, element, place, lines) {
  const role = /^(?:listbox|tree|treegrid|grid|menu|feed|log)$/.exec(attributeOf(element, 'role') ?? '')?.[0];
  if (!walk.request.wordsOnly) {
    const [part, below] = [drawnPartOfList(element), Math.round(element.scrollHeight - element.clientHeight - element.scrollTop)];
    walk.isPartlyDrawn ||= part !== null;
    if (part) lines.push(ownLine(part));
    else if (place.area && below > 8) lines.push(ownLine('(it has more below)'));
  }
  writeContainer(walk, element, role ? `scrollable ${role}` : 'scrollable', lines);
}

/**
 * The role of an element whose children are not walked, or ''.
 * @param {Element} element
 * @param {string} tag
 * @param {string} role
 */
export function leafRoleOf(element, tag, role) {
  if (FRAME_TAGS.has(tag)) return 'frame';
  if (tag === 'canvas' || tag === 'video' || tag === 'audio' || tag === 'math') return tag;
  if (tag === 'input' || tag === 'select' || tag === 'textarea') return role;
  if (tag === 'img') return role || 'image';
  if (role === 'image' || role === 'progressbar' || role === 'meter') {
    return element.childElementCount && !declaredNameOf(element) && tag !== 'svg' ? '' : role;
  }
  // A combobox that is not editable wraps its real field, or shows its value as content.
  if (FIELD_ROLES.has(role) && (isEditor(element) || /slider|spinbutton/.test(role))) {
    return element.querySelector('input') && !isEditor(element) ? '' : role;
  }
  return '';
}

/**
 * @param {Walk} walk
 * @param {Element} element
 * @param {string} role
 * @param {Look} look
 * @param {Place} place
 */
export function writeLeaf(walk, element, role, look, place) {
  if (role === 'frame') return writeFrame(walk, element, place);
  if (role === 'math') {
    const formula = attributeOf(element, 'alttext') ?? element.textContent;
    return walk.out.write(` ${squash(formula)} `, { prose: true });
  }
  if (isControlRole(role) || role === 'canvas' || role === 'video' || role === 'audio') {
    if (isControlRole(role) || !place.inControl) writeField(walk, element, role);
    if (role === 'canvas' && !place.muted) walk.out.append(drawnTableLines(element));
    return;
  }
  if (mayBeClickable(element, tagOf(element), role, look.cursor, place)) {
    return writePressable(walk, element, 'clickable', []);
  }
  writeFigure(walk, element, role, place);
  if (element instanceof HTMLImageElement && element.useMap) {
    const map = document.querySelector(`map[name="${CSS.escape(element.useMap.slice(1))}"]`);
    for (const area of map?.querySelectorAll('area[href]') ?? []) writeField(walk, area, 'link');
  }
}

/**
 * @param {Walk} walk
 * @param {Element} element
 * @param {string} tag
 * @param {string} role
 * @param {Look} look
 * @param {Place} place
 * @returns {Place}
 */
function placeWithin(walk, element, tag, role, look, place) {
  if (role && PRESSED_ROLES.has(role)) return { ...place, inControl: true, muted: false };
  if (!place.inControl && look.cursor !== place.cursor) place = { ...place, cursor: look.cursor };
  if (role === 'table' || role === 'grid' || role === 'treegrid') place = { ...place, table: { spans: [], hasSpans: walk.prune !== null && Element.prototype.querySelector.call(element, '[rowspan]:not([rowspan="1"])') !== null, isDrawn: attributeOf(element, 'role') !== null } };
  // A cell's list may be drawn as a table too, within the grid.
  if (place.table && /^(?:listbox|menu|dialog)$/.test(look.isOrdinary ? '' : (attributeOf(element, 'role') ?? ''))) place = { ...place, table: null };
  if (LIST_TAGS.has(tag)) {
    place = { ...place, list: { element } };
    if (!look.isOrdinary && isListenedTo(element)) return { ...place, delegated: true };
  }
  if (!look.isOrdinary && !place.inControl && isListenedTo(element)) {
    const rowHolder = holderOfRows(element);
    if (rowHolder) return { ...place, delegated: true, rowHolder };
  }
  if (tag === 'label' && element instanceof HTMLLabelElement && element.control) {
    const control = element.control;
    if (!isShown(control)) {
      // The page draws its own box, and the label takes the click.
      const standsIn = /^(?:checkbox|radio|switch|file)$/.test(roleOf(control));
      const inView = !place.area || overlaps(element.getBoundingClientRect(), place.area);
      if (!standsIn || !inView || place.unchanged) return place;
      writeField(walk, control, roleOf(control), element);
    }
    return { ...place, inControl: true, muted: isSaidByControl(walk, element, control) };
  }
  if (look.isOrdinary && !walk.hasLabellers) return place;
  return role !== 'heading' && namesNextField(element) ? { ...place, muted: true } : place;
}

/**
 * @param {Walk} walk
 * @param {Look} look
 * @param {Place} place
 */
export function visitChildren(walk, look, place) {
  const { element, root } = look;
  if (look.isOrdinary) {
    for (let child = /** @type {Node | null} */ (element.firstChild); child; ) {
      const isText = child.nodeType === Node.TEXT_NODE;
      if (isText) visitText(walk, /** @type {Text} */ (child), look, place);
      else visitNode(walk, naturalized(child), look, place, true);
      child = isText ? child.nextSibling : follow(child, 'nextSibling');
    }
    return;
  }
  if (root instanceof ShadowRoot) noteShadowRoot(root);
  const folded = element instanceof HTMLDetailsElement && !element.open;
  for (const child of renderedChildren(element)) {
    if (!folded || (child instanceof Element && tagOf(child) === 'summary')) visitNode(walk, child, look, place, false);
  }
}

/**
 * @param {Walk} walk
 * @param {Node} node
 * @param {Look} look of the element that it is drawn in
 * @param {Place} place
 * @param {boolean} isChild
 */
function visitNode(walk, node, look, place, isChild) {
  if (node instanceof Element) visitElement(walk, node, place, isChild);
  else if (node instanceof Text) visitText(walk, node, look, place);
}
