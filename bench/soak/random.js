// Choices that a seed repeats.
import { createHash } from "node:crypto";

export class Random {
  #drawn = 0;

  /** @param {string} seed */
  constructor(seed) {
    this.seed = seed;
  }

  /**
   * @param {number} least
   * @param {number} below
   */
  between(least, below) {
    const bits = createHash("sha256").update(`${this.seed} ${this.#drawn++}`).digest().readUInt32BE();
    return least + Math.floor((bits / 2 ** 32) * (below - least));
  }

  /** @param {number} percent */
  chance(percent) {
    return this.between(0, 100) < percent;
  }

  /**
   * @template T
   * @param {readonly T[]} choices
   */
  pick(choices) {
    return choices[this.between(0, choices.length)];
  }

  /**
   * @template T
   * @param {readonly T[]} items
   */
  shuffled(items) {
    const left = [...items];
    return items.flatMap(() => left.splice(this.between(0, left.length), 1));
  }
}
