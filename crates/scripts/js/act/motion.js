// Waits for movement that an action set off.

import { attributeOf } from '../see/text.js';
import { nextFrame, TAKES_CLICKS } from './aim.js';

/** Animations of these decide what can be seen; one of colour or shadow does not. */
const SHAPING = /^(opacity|visibility|transform|translate|scale|(max)?(height|width)|top|left|right|bottom)$/i;

/** @type {WeakSet<Animation>} */
let earlierAnimations = new WeakSet();

/** A script's animation may be under way if it has made a step this lately. On a busy machine steps are far apart. */
const STEP_GAP_MS = 150;
/** It has ended if it makes none in two frames and a timer of this length. */
const STEP_TIMER_MS = 15;

/**
 * How often, and when last, a script has given each element a new shape during this action.
 * @type {Map<HTMLElement, {steps: number, last: number}>}
 */
const reshaped = new Map();

/**
 * Those that were once waited for in vain, such as a marquee.
 * @type {WeakSet<Element>}
 */
const restless = new WeakSet();

const stepWatcher = new MutationObserver((records) => {
  const shapeOf = (/** @type {string | null} */ style) =>
    (style ?? '').split(/\s*;\s*/).filter((it) => SHAPING.test(it.replace(/-|:.*/g, ''))).join();
  const changed = records.slice(0, 200).flatMap(({ target, oldValue }) =>
    target instanceof HTMLElement && shapeOf(oldValue) !== shapeOf(attributeOf(target, 'style')) ? [target] : [],
  );
  for (const element of new Set(changed)) {
    const steps = (reshaped.get(element)?.steps ?? 0) + 1;
    if (!restless.has(element) && (steps > 1 || reshaped.size < 200)) reshaped.set(element, { steps, last: performance.now() });
  }
});

export function noteAnimations() {
  earlierAnimations = new WeakSet(document.getAnimations());
  stepWatcher.observe(document, { subtree: true, attributeFilter: ['style'], attributeOldValue: true });
}

export function forgetAnimations() {
  stepWatcher.disconnect();
  reshaped.clear();
}

/**
 * A ripple or a button's own feedback shows nothing new. One that floats is no such feedback: it is
 * an item on its way to where it was dropped.
 * @param {Element} element
 */
function movesContent(element) {
  // A map moves only pictures.
  if (!element.textContent?.trim()) return element.matches('img,canvas,:has(img,canvas)') && !element.parentElement?.closest(TAKES_CLICKS);
  return !element.closest(TAKES_CLICKS) || getComputedStyle(element).position === 'fixed';
}

/**
 * Waits for animations that a script makes step by step, as jQuery does.
 * @param {number} mostMs
 * @returns {Promise<boolean>} whether there were any
 */
export async function finishSteps(mostMs) {
  const giveUp = performance.now() + mostMs;
  let since = performance.now() - STEP_GAP_MS;
  const moving = () => [...reshaped].filter(([it, { steps, last }]) => steps > 1 && last > since && movesContent(it));
  if (moving().length === 0) return false;
  while (moving().length > 0 && performance.now() < giveUp) {
    since = performance.now();
    await nextFrame();
    await Promise.all([nextFrame(), new Promise((resolve) => setTimeout(resolve, STEP_TIMER_MS))]);
  }
  if (mostMs > 0) moving().forEach(([element]) => restless.add(element));
  reshaped.clear();
  return true;
}

/**
 * Waits for new animations that bring content in or take it away, if they end soon.
 * @param {number} mostMs
 * @returns {Promise<boolean>} whether there were any
 */
export async function finishAnimations(mostMs) {
  const shaping = document.getAnimations().filter((animation) => {
    const { effect } = animation;
    if (earlierAnimations.has(animation) || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    earlierAnimations.add(animation);
    if (!effect.target || !movesContent(effect.target)) return false;
    const shapes = effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => SHAPING.test(key)));
    return shapes && animation.playState === 'running' && Number(effect.getComputedTiming().endTime) <= mostMs;
  });
  const ended = Promise.allSettled(shaping.map((animation) => animation.finished));
  if (shaping.length > 0) await Promise.race([ended, new Promise((resolve) => setTimeout(resolve, mostMs))]);
  return shaping.length > 0;
}

/**
 * Resolves once `count` frames in a row have passed with nothing scrolling.
 * @param {number} count
 */
export async function stillFrames(count) {
  const giveUp = performance.now() + 1000;
  let still = 0;
  const moved = () => void (still = -1);
  addEventListener('scroll', moved, { capture: true, passive: true });
  for (; still < count && performance.now() < giveUp; still++) await nextFrame();
  removeEventListener('scroll', moved, true);
}
