import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/**
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<{value: T, ms: number}>}
 */
export async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { value, ms: performance.now() - start };
}

/** @param {string} text */
export const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
