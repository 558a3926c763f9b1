// Waits for movement that an action set off.

/** Animations of these decide what can be seen; one of colour or shadow does not. */
const SHAPING = /^(opacity|visibility|transform|translate|scale|(max)?(height|width)|top|left|right|bottom)$/i;

/** @type {WeakSet<Animation>} */
let earlierAnimations = new WeakSet();

function noteAnimations() {
  earlierAnimations = new WeakSet(document.getAnimations());
}

/**
 * Waits for new animations that bring content in or take it away, if they end soon.
 * @param {number} mostMs
 * @returns {Promise<boolean>} whether there were any
 */
async function finishAnimations(mostMs) {
  const shaping = document.getAnimations().filter((animation) => {
    const { effect } = animation;
    if (earlierAnimations.has(animation) || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    earlierAnimations.add(animation);
    // A ripple or a button's own feedback shows nothing new.
    if (!effect.target?.textContent?.trim()) return false;
    // One that floats is no such feedback: it is an item on its way to where it was dropped.
    if (effect.target.closest(TAKES_CLICKS) && getComputedStyle(effect.target).position !== 'fixed') return false;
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
api.stillFrames = async (count) => {
  const giveUp = performance.now() + 1000;
  let still = 0;
  const moved = () => void (still = -1);
  addEventListener('scroll', moved, { capture: true, passive: true });
  for (; still < count && performance.now() < giveUp; still++) await nextFrame();
  removeEventListener('scroll', moved, true);
};
