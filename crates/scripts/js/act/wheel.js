// Keeps the wheel off a focused field, in which it would step the value rather than scroll.

import { elementOf } from '../core/ids.js';
import { lineageOf } from '../core/tree.js';

/**
 * How far up or down the pointer must move to be off the field. 0 if the wheel does nothing to it.
 * @param {number} id the element that has the focus
 * @returns {number}
 */
export function wheelDetour(id) {
  const field = elementOf(id);
  if (!field.matches(':is(input,[role=spinbutton],[role=slider]):hover')) return 0;
  const scrolls = (/** @type {Element} */ it) =>
    !it.matches('html,body') && it.scrollHeight > it.clientHeight && /auto|scroll/.test(getComputedStyle(it).overflowY);
  const pane = lineageOf(field).slice(1).find(scrolls)?.getBoundingClientRect();
  const box = field.getBoundingClientRect();
  const above = box.top - Math.max(pane?.top ?? 0, 0);
  const below = Math.min(pane?.bottom ?? innerHeight, innerHeight) - box.bottom;
  return (box.height + 2) * (above > below ? -1 : 1);
}
