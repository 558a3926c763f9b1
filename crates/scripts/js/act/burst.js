// A burst is a run of keys that are sent without waiting for each. It goes on only while the page leaves the field as the
// keys made it. Once a mask, a dialog or a navigation steps in, the rest is kept from the page, and Rust sends it key by key.

/** A longer gap between two keys of a burst may have been a dialog. */
const LONGEST_GAP_MS = 100;

/** The keys that have come to one field since Rust last asked. */
export class Burst {
  /** How many keys with a character the page has got. */
  taken = 0;
  isHalted = false;
  /**
   * What the field holds after the last key, unless a script has changed it.
   * @type {{value: string, caret: number, at: number} | null}
   */
  #expected = null;
  /**
   * The keys that went down on the page, which must also come up there.
   * @type {Set<string>}
   */
  #down = new Set();
  /** Whether the key that is down now is among those taken. */
  #isCounted = false;
  #ended = new AbortController();

  /** @param {HTMLInputElement | HTMLTextAreaElement} field */
  constructor(field) {
    this.field = field;
    const [halt, signal] = [() => void (this.isHalted ||= this.taken > 0), this.#ended.signal];
    for (const type of ['submit', 'formdata']) addEventListener(type, halt, { capture: true, signal });
    Reflect.get(globalThis, 'navigation')?.addEventListener('navigate', halt, { signal });
  }

  end() {
    this.#ended.abort();
  }

  /** Whether the last key did what it would in a field that no script watches. */
  get isCalm() {
    const [expected, { value, selectionStart, selectionEnd }] = [this.#expected, this.field];
    if (!expected || this.isHalted || value !== expected.value) return false;
    // Fields for addresses and numbers do not tell where their caret is.
    return selectionStart === null || (selectionStart === expected.caret && selectionEnd === expected.caret);
  }

  /**
   * Decides whether a key's event may go on to the page.
   * @param {KeyboardEvent} event
   */
  admits({ type, key }) {
    if (type === 'keyup') return this.#down.delete(key) || !this.isHalted;
    if (type !== 'keydown') return true;
    if (this.#expected) this.isHalted ||= !this.isCalm || performance.now() - this.#expected.at > LONGEST_GAP_MS;
    if (this.isHalted) return false;
    this.#down.add(key);
    this.#isCounted = key.length === 1;
    if (!this.#isCounted) return true;
    const { value, selectionStart, selectionEnd } = this.field;
    const [start, end] = [selectionStart ?? value.length, selectionEnd ?? value.length];
    this.#expected = { value: value.slice(0, start) + key + value.slice(end), caret: start + 1, at: performance.now() };
    this.taken++;
    return true;
  }

  /** Takes back the last key, which the guard has kept from the page after all. */
  takeBack() {
    if (this.#isCounted) this.taken--;
    [this.#isCounted, this.isHalted] = [false, true];
  }
}
