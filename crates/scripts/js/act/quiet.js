// Under stealth nothing watches the page's timers, so an action ends when the document has stopped changing.

import { runsScripts } from '../core/tree.js';

const QUIET_MS = 250;
/** A clock or a ticker never stops. */
const LONGEST_UNREST_MS = 1000;

/** @type {{since: number, changed: number} | null} */
let unrest = null;

const unrestWatcher = new MutationObserver(() => {
  if (unrest) unrest.changed = performance.now();
});

export function forgetUnrest() {
  unrest = null;
  unrestWatcher.disconnect();
}

/**
 * Answers as `rest` in `main/watch_work.js` does, with the end of the quiet time for the next timer.
 * @param {number} patienceMs how long to wait first
 */
export async function rest(patienceMs) {
  if (!runsScripts()) return { nextMs: null, requested: [] };
  if (!unrest) unrestWatcher.observe(document, { subtree: true, childList: true, characterData: true });
  const times = (unrest ??= { since: performance.now(), changed: performance.now() });
  const left = () => Math.min(times.changed + QUIET_MS, times.since + LONGEST_UNREST_MS) - performance.now();
  await new Promise((resolve) => setTimeout(resolve, Math.min(patienceMs, left())));
  return { nextMs: left() > 0 ? Math.ceil(left()) : null, requested: [] };
}
