// The page's web vitals, from what Chrome has buffered since it began to load.

import { cssFor, locate } from './locators.js';

/** Shifts with no longer gap between them, within this time, count as one burst. The largest burst is the score. */
const [GAP_MS, BURST_MS] = [1000, 5000];
const SHIFTS_SHOWN = 3;

/**
 * @param {string} type
 * @returns {any[]}
 */
function entries(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const found = observer.takeRecords();
  observer.disconnect();
  return found;
}

/** @param {Node | null} node */
function named(node) {
  const element = node instanceof Element ? node : node?.parentElement;
  if (!element?.isConnected) return '(an element that is gone)';
  return element.childElementCount ? cssFor(element) : locate(element).selector;
}

/** @param {{node: Node | null, previousRect: DOMRect, currentRect: DOMRect}} source */
function movement({ node, previousRect: from, currentRect: to }) {
  const [x, y] = [Math.round(to.x - from.x), Math.round(to.y - from.y)];
  const ways = [y && `${Math.abs(y)}px ${y > 0 ? 'down' : 'up'}`, x && `${Math.abs(x)}px ${x > 0 ? 'right' : 'left'}`].filter(Boolean);
  return `${named(node)} ${to.height && from.height ? ways.join(' and ') : 'into or out of view'}`;
}

export async function vitals() {
  // A paint is reported only after its frame has been shown.
  await new Promise((shown) => {
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(shown, 50)));
    setTimeout(shown, 500);
  });
  const shifts = entries('layout-shift').filter((it) => !it.hadRecentInput);
  let [cls, burst, first, last] = [0, 0, -Infinity, -Infinity];
  for (const { value, startTime } of shifts) {
    if (startTime - last >= GAP_MS || startTime - first >= BURST_MS) [burst, first] = [0, startTime];
    [burst, last] = [burst + value, startTime];
    cls = Math.max(cls, burst);
  }
  const largest = entries('largest-contentful-paint').at(-1);
  const inputs = [...entries('event').filter((it) => it.interactionId), ...entries('first-input')];
  return {
    ttfb: entries('navigation')[0]?.responseStart ?? 0,
    responseEnd: entries('navigation')[0]?.responseEnd ?? 0,
    fcp: entries('paint').find((it) => it.name === 'first-contentful-paint')?.startTime ?? null,
    lcp: largest?.startTime ?? null,
    lcpElement: largest ? named(largest.element) : null,
    lcpUrl: largest?.url.startsWith('http') ? largest.url : null,
    cls,
    inp: inputs.length ? Math.max(...inputs.map((it) => it.duration)) : null,
    shifts: shifts.toSorted((a, b) => b.value - a.value).slice(0, SHIFTS_SHOWN).map((it) => ({ score: it.value, at: it.startTime, moved: it.sources.slice(0, 3).map(movement) })),
  };
}
