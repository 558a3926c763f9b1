// Whether a person can see something, and whether it is on the screen now.

import { isMute, isPlain } from '../core/fields.js';
import { SHADOW_HOST_TAGS } from '../core/tags.js';
import { lineageOf, parentOf, shadowOf } from '../core/tree.js';
import { isReadersButton, liesOverCanvas } from './canvas_layers.js';
import { Look, NO_COLOUR } from './look.js';
import { nameOf } from './names.js';
import { isControlRole, roleOf } from './roles.js';
import { renderedChildren, tagOf } from './text.js';

/** @typedef {{left: number, top: number, right: number, bottom: number}} Area */

export const FULLY_VISIBLE = { opacityProperty: true, visibilityProperty: true };

/**
 * Whether the element and all that is in it has been shrunk, clipped, faded or moved out of sight.
 * @param {Look} look
 */
export function isTuckedAway(look) {
  return isOutOfSight(look) && !isReadersButton(look.element);
}

/** @param {Look} look */
function isOutOfSight(look) {
  const { element, display, isMoved } = look;
  const filter = look.filter;
  if (filter !== 'none' && filter.includes('opacity(0)') && !isAnimating(element) && !liesOverCanvas(element)) return true;
  const clipPath = look.clipPath;
  if (clipPath !== 'none' && /^(?:inset\((?:50|100)%\)|circle\(0(?:px|%)?[ )])/.test(clipPath)) return true;
  if (display === 'inline' && !isMoved) return false;
  const position = look.position;
  const floats = position === 'absolute' || position === 'fixed';
  if (floats && /^rect\((?:[01]px,? ?){4}\)$/.test(look.style.clip)) return true;
  const clips = display !== 'inline' && look.overflow !== 'visible';
  // Measuring is the slow part, and most boxes need none.
  const isRoomy = !clips || (element.clientHeight > 1 && element.clientWidth > 1);
  if (!isMoved && isRoomy && !look.isTransformed) return false;
  if (element instanceof HTMLBodyElement || element instanceof HTMLHtmlElement) return false;

  const box = Element.prototype.getBoundingClientRect.call(element);
  const style = look.style;
  if (box.width <= 1 || box.height <= 1) {
    const laidOut = element instanceof HTMLElement ? [element.offsetWidth, element.offsetHeight] : [0, 0];
    const shrunk = (box.width <= 1 && laidOut[0] > 1) || (box.height <= 1 && laidOut[1] > 1);
    const shut =
      (box.width <= 1 && style.overflowX !== 'visible') || (box.height <= 1 && style.overflowY !== 'visible');
    if (shrunk || (clips && shut && !holdsEscapee(element))) return !isAnimating(element);
  }
  if (box.width === 0 || box.height === 0) return false;
  if (position === 'fixed' && !(element instanceof HTMLElement && element.offsetParent)) {
    return !overlaps(box, viewportArea()) && !isAnimating(element);
  }
  return position !== 'static' && isBeyondScrolling(element, box);
}

/**
 * A box does not clip what floats inside it but is anchored outside it.
 * @param {Element} clipper
 */
function holdsEscapee(clipper) {
  const inside = [clipper];
  for (const each of inside) {
    if (inside.length < 30)
      inside.push(
        ...renderedChildren(each)
          .slice(0, 60)
          .filter((it) => it instanceof Element),
      );
    if (each === clipper || !(each instanceof HTMLElement) || each.offsetHeight <= 1) continue;
    const floats = /absolute|fixed/.test(getComputedStyle(each).position);
    if (floats && !lineageOf(each.offsetParent).includes(clipper)) return true;
  }
  return false;
}

/**
 * Whether the box lies above or before the start of the page, where no scrolling leads.
 * @param {Element} element
 * @param {DOMRect} box
 */
function isBeyondScrolling(element, box) {
  if (box.right > 0 && box.bottom > 0) return false;
  if (box.right + Math.max(scrollX, 0) > 0 && box.bottom + scrollY > 0) return false;
  let { right, bottom } = box;
  for (const ancestor of lineageOf(parentOf(element))) {
    right += ancestor.scrollLeft;
    bottom += ancestor.scrollTop;
    if (right > 0 && bottom > 0) return false;
    // These scroll the other way, so what lies before their start can be reached.
    const style = getComputedStyle(ancestor);
    if (bottom <= 0 && style.flexDirection === 'column-reverse') return false;
    if (bottom > 0 && style.direction === 'rtl' && ancestor.scrollWidth > ancestor.clientWidth) return false;
  }
  return true;
}

/** @param {Element} element */
function isAnimating(element) {
  return element.getAnimations().some((animation) => animation.playState === 'running');
}

/**
 * Whether a transparent element still counts: it is fading in, will fade in when it is scrolled
 * to, or is a native control laid over its own picture.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function countsThoughTransparent(element, style) {
  if (isMute(element)) return false;
  if (element instanceof HTMLSelectElement) return true;
  const liesInFlow = !/absolute|fixed/.test(style.position) && style.pointerEvents !== 'none';
  if (liesInFlow && element.clientHeight < 200 && wrapsField(element, 4)) return true;
  if (isPlain(element)) {
    if (/^(?:checkbox|radio|file|range)$/.test(element.type) || roleOf(element) === 'combobox') return true;
    if (element.tabIndex >= 0 && nameOf(element)) return true;
  }
  if (isAnimating(element)) return true;
  return (
    style.transitionDuration !== '0s' &&
    style.position !== 'absolute' &&
    style.pointerEvents !== 'none' &&
    element.getBoundingClientRect().top >= innerHeight
  );
}

/**
 * Whether a box holds a field and little else. Under a floating label, an empty field is often transparent until it has the focus.
 * @param {Element} box
 * @param {number} depth
 * @returns {boolean}
 */
function wrapsField(box, depth) {
  const parts = renderedChildren(box).filter((it) => it instanceof Element);
  const isField = (/** @type {Element} */ it) => Element.prototype.matches.call(it, '[role=spinbutton],:is(input,textarea):read-write:not([tabindex="-1"])');
  return parts.length <= 12 && parts.some((it) => (isField(it) ? nameOf(it) !== '' : depth > 1 && wrapsField(it, depth - 1)));
}

/**
 * Whether the text directly inside an element can be read.
 * @param {Look} look
 */
export function showsOwnText(look) {
  if (!look.isVisible || look.skipsContent || look.hasTinyLetters || look.isOutdented) return false;
  const { element, fill } = look;
  const isClear = fill.startsWith('rgba') && fill.endsWith(', 0)');
  const blends = isClear || (fill === look.backdrop && liesOnPlainColour(element));
  if (!blends || element instanceof SVGElement) return true;
  if (isClear && liesOverCanvas(element)) return true;
  // Gradient, outlined and shadowed lettering needs no fill of its own.
  if (look.style.webkitTextStrokeWidth !== '0px' || look.style.textShadow !== 'none') return true;
  return lineageOf(element).some((each) => getComputedStyle(each).backgroundClip.includes('text'));
}

/**
 * Whether nothing but the nearest background colour can be behind the element. Wherever boxes may be
 * stacked, something else can.
 * @param {Element} element
 */
function liesOnPlainColour(element) {
  for (const each of lineageOf(element)) {
    const style = getComputedStyle(each);
    if (style.backgroundImage !== 'none' || style.mixBlendMode !== 'normal') return false;
    const stacks = style.position !== 'static' || style.transform !== 'none' || style.display.endsWith('grid');
    // A picture or a drawn layer may lie between a box's own colour and its text.
    if (style.backgroundColor !== NO_COLOUR) return !stacks || !holdsLayer(each);
    if (stacks || style.colorScheme.includes('dark')) return false;
    if (style.marginTop.startsWith('-') || style.marginBottom.startsWith('-')) return false;
  }
  // A frame lets the page around it show through.
  return window === top;
}

/** @param {Element} element */
function holdsLayer(element) {
  const draws = (/** @type {string} */ pseudo) => getComputedStyle(element, pseudo).content !== 'none';
  return element.firstElementChild !== null || draws('::before') || draws('::after');
}

/**
 * Whether the element is rendered where a person could see it, if need be after scrolling. A
 * transparent control counts: many appear under the pointer.
 * @param {Element} element
 * @returns {boolean}
 */
export function isShown(element) {
  if (!element.isConnected) return false;
  if (element instanceof HTMLOptionElement || element instanceof HTMLAreaElement) {
    const owner = element.closest('select, map');
    return owner !== null && isShown(owner);
  }
  if (getComputedStyle(element).display === 'contents') {
    return renderedChildren(element).some((child) =>
      child instanceof Element ? isShown(child) : child instanceof Text && boxOfText(child).width > 0,
    );
  }
  if (!Element.prototype.checkVisibility.call(element, { visibilityProperty: true })) return false;
  const takesInput = isControlRole(roleOf(element));
  for (const ancestor of lineageOf(element)) {
    const look = new Look(ancestor, tagOf(ancestor));
    if (look.display === 'contents') continue;
    if (isTuckedAway(look)) return false;
    if (!takesInput && look.style.opacity === '0' && !countsThoughTransparent(ancestor, look.style)) return false;
  }
  return true;
}

/** @returns {Area} */
export function viewportArea() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/**
 * @param {Area} a
 * @param {Area} b
 */
export function overlaps(a, b) {
  return a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
}

/**
 * @param {Area} a
 * @param {Area} b
 * @returns {Area}
 */
export function sharedArea(a, b) {
  const left = Math.max(a.left, b.left);
  const top = Math.max(a.top, b.top);
  const right = Math.min(a.right, b.right);
  const bottom = Math.min(a.bottom, b.bottom);
  return left < right && top < bottom ? { left, top, right, bottom } : NOWHERE;
}

export const NOWHERE = { left: -1e9, top: -1e9, right: -1e9, bottom: -1e9 };

// One range for all measuring: every live range slows the page's own changes down.
export const measuringRange = new Range();

/**
 * @param {Text} node
 * @param {number} start
 * @param {number} end
 */
export function boxOfText(node, start = 0, end = node.length) {
  measuringRange.setStart(node, start);
  measuringRange.setEnd(node, end);
  return measuringRange.getBoundingClientRect();
}

/**
 * The part of a text node that lies in `area`, to the nearest line.
 * @param {Text} node
 * @param {Area} area
 */
export function textWithin(node, area) {
  const box = boxOfText(node);
  if (!overlaps(box, area)) return '';
  if (node.length < 400 || (box.top >= area.top && box.bottom <= area.bottom)) return node.data;
  /** @param {(box: DOMRect) => boolean} reaches */
  const firstThat = (reaches) => {
    let [low, high] = [0, node.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (reaches(boxOfText(node, Math.max(0, middle - 40), middle + 1))) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return node.data.slice(
    firstThat((part) => part.bottom > area.top),
    firstThat((part) => part.bottom > area.bottom),
  );
}

/**
 * Whether a block and whatever overflows it lie outside `area`.
 * @param {Element} element
 * @param {Area} area
 */
export function liesOutside(element, area) {
  const box = Element.prototype.getBoundingClientRect.call(element);
  if (box.height === 0 || overlaps(box, area)) return false;
  if (box.top >= area.bottom || box.left >= area.right) return true;
  const { left, top } = box;
  return !overlaps(
    { left, top, right: left + element.scrollWidth, bottom: top + element.scrollHeight },
    area,
  );
}

/**
 * What floats over the viewport, with its ancestors: these may lie far away in the page.
 * @returns {Set<Element>}
 */
export function ancestorsOfOverlays() {
  const overlays = [
    ...document.querySelectorAll('dialog[open], :popover-open, [role*=dialog], [role=alert]'),
  ];
  const stops = [0.04, 0.5, 0.96];
  for (const x of stops) {
    for (const y of stops) {
      const hit = document.elementFromPoint(x * innerWidth, y * innerHeight);
      if (hit) overlays.push(hit);
    }
  }
  return new Set(overlays.flatMap((overlay) => lineageOf(overlay)));
}

/**
 * Finds all that may show in `area`, with its ancestors. It measures every element, which on a page that is not large
 * costs far less than walking them.
 * @param {Area} area
 * @returns {Set<Element>}
 */
export function ancestorsOfAllIn(area) {
  /** @type {Set<Element>} */
  const found = new Set();
  for (const element of document.querySelectorAll('*')) {
    const box = Element.prototype.getBoundingClientRect.call(element);
    // An empty box may hold a closed shadow root, and that a layer.
    const isEmpty = SHADOW_HOST_TAGS.has(tagOf(element)) && (box.height === 0 || !/\S/.test(element.textContent ?? ''));
    const mayHost = isEmpty || shadowOf(element) !== null || tagOf(element).includes('-');
    if (!mayHost && !overlaps(box, area) && !(box.width <= 1 && isReadersButton(element))) continue;
    for (let at = /** @type {Element | null} */ (element); at && !found.has(at); at = parentOf(at)) found.add(at);
  }
  return found;
}

/**
 * Where a frame's own viewport starts, and how large its pixels are.
 * @param {Element} frame
 * @param {DOMRect} box
 */
export function frameOrigin(frame, box) {
  const style = getComputedStyle(frame);
  const scale = frame instanceof HTMLElement && frame.offsetWidth ? box.width / frame.offsetWidth : 1;
  return {
    x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    y: box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  };
}
