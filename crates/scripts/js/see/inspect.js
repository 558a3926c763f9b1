// Why an element looks as it does: its box and its styles, and what hides, clips or covers it.

import { elementAt } from '../act/aim.js';
import { elementOf, idOf } from '../core/ids.js';
import { isRendered, lineageOf } from '../core/tree.js';
import { cssFor, locate } from './locators.js';
import { describe } from './names.js';


/** The first element that was found to clip or cover the inspected one. */
let culprit = /** @type {Element | null} */ (null);

/** @param {number} pixels */
const px = (pixels) => `${Math.round(pixels * 10) / 10}px`;

/**
 * By how much `box` sticks out of `around`, for each side on which it does.
 * @param {DOMRect} box
 * @param {{left: number, right: number, top: number, bottom: number}} around
 * @param {[boolean, boolean]} axes
 */
function excess(box, around, [across, down]) {
  /** @type {[string, number, boolean][]} */
  const sides = [['left', around.left - box.left, across], ['right', box.right - around.right, across], ['top', around.top - box.top, down], ['bottom', box.bottom - around.bottom, down]];
  return sides.filter(([, by, counts]) => counts && by >= 0.5).map(([side, by]) => `${px(by)} at the ${side}`).join(', ');
}

/** @param {Element} element */
function hiders(element) {
  const outermost = (/** @type {string} */ name, /** @type {string} */ value) => {
    const by = lineageOf(element).findLast((it) => getComputedStyle(it).getPropertyValue(name) === value);
    return by ? [`hidden by ${name}: ${value} on ${by === element ? 'itself' : cssFor(by)}`] : [];
  };
  const found = [...outermost('display', 'none'), ...outermost('opacity', '0'), ...(getComputedStyle(element).visibility === 'hidden' ? outermost('visibility', 'hidden') : [])];
  return found.length || isRendered(element) ? found : ['not rendered'];
}

/**
 * The boxes around the element that cut it off. One that is positioned escapes those that do not contain it.
 * @param {Element} element
 * @param {DOMRect} box
 */
function clippers(element, box) {
  const problems = [];
  let { position } = getComputedStyle(element);
  for (const around of lineageOf(element).slice(1)) {
    const style = getComputedStyle(around);
    const holdsFixed = style.transform !== 'none' || style.filter !== 'none' || /paint|layout|strict|content/.test(style.contain);
    if (!holdsFixed && (position === 'fixed' || (position === 'absolute' && style.position === 'static'))) continue;
    position = style.position;
    if (around === document.documentElement || around === document.body) continue;
    const { left, top } = around.getBoundingClientRect();
    const inner = new DOMRect(left + around.clientLeft, top + around.clientTop, around.clientWidth, around.clientHeight);
    const by = excess(box, inner, [style.overflowX !== 'visible', style.overflowY !== 'visible']);
    if (by) culprit ??= around;
    if (by) problems.push(`${/auto|scroll/.test(style.overflow) ? 'scrolled out of' : 'clipped by'} ${cssFor(around)} (overflow: ${style.overflow}): ${by}`);
    else if (style.clipPath !== 'none') problems.push(`may be clipped by ${cssFor(around)} (clip-path: ${style.clipPath})`);
  }
  return problems;
}

/**
 * @param {Element} element
 * @param {DOMRect} box
 */
function covers(element, box) {
  const shares = [0.1, 0.5, 0.9];
  const hits = shares.flatMap((x) => shares.flatMap((y) => elementAt({ x: box.left + box.width * x, y: box.top + box.height * y }) ?? []));
  const isOver = (/** @type {Element} */ it) => !lineageOf(it).includes(element) && !lineageOf(element).includes(it);
  const layerOf = (/** @type {Element} */ hit) => lineageOf(hit).findLast((it) => isOver(it) && getComputedStyle(it).position !== 'static') ?? hit;
  const layers = hits.filter(isOver).map(layerOf);
  culprit ??= layers[0] ?? null;
  return [...new Set(layers)].slice(0, 3).map((layer) => {
    const { position, zIndex } = getComputedStyle(layer);
    return `covered at ${layers.filter((it) => it === layer).length} of 9 points by ${cssFor(layer)} (position: ${position}; z-index: ${zIndex})`;
  });
}

/** @param {Element} element */
function problemsOf(element) {
  const hidden = hiders(element);
  if (hidden.length) return hidden;
  const [box, style, root] = [element.getBoundingClientRect(), getComputedStyle(element), document.documentElement];
  const problems = clippers(element, box);
  const takesPointer = style.pointerEvents !== 'none';
  // Where it is cut off, whatever lies beside the cut would pass for a cover.
  if (takesPointer && !problems.length) problems.push(...covers(element, box));
  if (!takesPointer) problems.push('takes no clicks (pointer-events: none)');
  const outside = excess(box, new DOMRect(0, 0, root.clientWidth, innerHeight), [true, true]);
  if (outside) problems.push(`outside the viewport of ${root.clientWidth}×${innerHeight}: ${outside}`);
  const parent = lineageOf(element)[1];
  const beyond = parent && /static|relative/.test(style.position) && getComputedStyle(parent).overflowX === 'visible' && parent.clientWidth && excess(box, parent.getBoundingClientRect(), [true, false]);
  if (beyond) problems.push(`sticks out of its parent ${cssFor(parent)}: ${beyond}`);
  if (element.clientWidth && element.scrollWidth > element.clientWidth + 1) {
    const widest = [...element.querySelectorAll('*')].slice(0, 5000).find((it) => it.getBoundingClientRect().right > box.left + element.clientWidth + 1);
    problems.push(`its content is ${px(element.scrollWidth - element.clientWidth)} wider than it is (overflow-x: ${style.overflowX})${widest ? `, first at ${cssFor(widest)}` : ''}`);
  }
  if (element.clientHeight && element.scrollHeight > element.clientHeight + 1 && /hidden|clip/.test(style.overflowY)) {
    problems.push(`its content is cut off by ${px(element.scrollHeight - element.clientHeight)} at the bottom`);
  }
  return problems;
}

/** @param {string} property */
function longhandsOf(property) {
  const trial = document.createElement('div').style;
  trial.setProperty(property, 'inherit');
  return [...trial];
}

/**
 * @param {number} id
 * @param {string[]} properties
 * @param {string[]} declared the properties that its rules set
 */
export function inspect(id, properties, declared) {
  const element = elementOf(id);
  const [style, { x, y, width, height }] = [getComputedStyle(element), element.getBoundingClientRect()];
  const values = properties.map((name) => [name, style.getPropertyValue(name)]);
  const longhands = Object.fromEntries([...properties, ...declared].map((name) => [name, longhandsOf(name)]));
  culprit = null;
  const problems = problemsOf(element);
  return { element: describe(element).shown, selector: locate(element).selector, area: [x, y, width, height], values, longhands, problems, culprit: culprit && idOf(culprit) };
}
