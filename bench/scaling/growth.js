// Compares a cost at a usual size and at ten times that.
/** @import {Measure} from "../types.js" */
import { median, timed } from "../lib/measure.js";

/** @typedef {(measure: Measure, value: number) => void} Recorder */

export const SCALES = [1, 10];

export class Growth {
  /** @type {Map<string, Map<number, number[]>>} */
  #samples = new Map();

  /**
   * @param {string} title with its unit
   * @param {number} scale
   * @param {number} value
   */
  add(title, scale, value) {
    const byScale = this.#samples.get(title) ?? new Map();
    this.#samples.set(title, byScale.set(scale, [...(byScale.get(scale) ?? []), value]));
  }

  /**
   * Times a call, which must give `wanted`.
   * @param {string} title
   * @param {number} scale
   * @param {() => Promise<string>} call
   * @param {string} wanted
   */
  async time(title, scale, call, wanted) {
    const { value, ms } = await timed(call);
    if (!value.includes(wanted)) throw new Error(`${title} lacks "${wanted}": ${value.slice(0, 300)}`);
    this.add(`${title}, ms`, scale, ms);
  }

  /** @param {Recorder} record */
  report(record) {
    for (const [title, byScale] of this.#samples) {
      const [usual, large] = SCALES.map((scale) => median(byScale.get(scale) ?? []));
      const figures = [usual, large].map((value) => value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 1 : 0 }));
      record({ title: `${title}: ${figures.join(" → ")}`, targets: [{ atMost: SCALES[1] }] }, large / usual);
    }
  }
}
