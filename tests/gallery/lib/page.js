// What a task is given: actions and readings in a person's words, done with snapshots and refs alone.
import { setTimeout as pause } from "node:timers/promises";
import { cellOf, find, NotFound, plain } from "./finding.js";

/** A model that misses something looks again, for about this long. */
const PATIENCE_MS = 3000;
const MOST_TURNS_OF_THE_WHEEL = 60;

/** A field, or else the button of a list. */
function fieldIn(lines, target, mayGuess) {
  if (target.ref) return target;
  const field = find(lines, target, "field", mayGuess);
  return /^(?:clickable|generic|text)$/.test(field.role) ? find(lines, target, "list", mayGuess) : field;
}

export class Page {
  #driver;

  constructor(driver) {
    this.#driver = driver;
  }

  /** Takes snapshots until `pick` finds what it looks for in one. It is told which look is the last. */
  async look(pick, patience = PATIENCE_MS) {
    for (const end = Date.now() + patience; ; await pause(250)) {
      const isLast = Date.now() >= end;
      try {
        return pick(await this.#driver.snapshot(), isLast);
      } catch (error) {
        if (!(error instanceof NotFound) || isLast) throw error;
      }
    }
  }

  /** A control as the snapshot gives it. One that was found before stands for itself, and null for the focus. */
  async control(target, wanted) {
    if (target === null || target.ref) return target;
    try {
      return await this.look((lines, isLast) => find(lines, target, wanted, isLast));
    } catch (error) {
      if (!(error instanceof NotFound && this.#driver.refsOfText)) throw error;
      return this.#plainText(typeof target === "string" ? { name: target } : target).catch(() => Promise.reject(error));
    }
  }

  /** Asks for a ref on words that the snapshot shows without one. They must be in only one place, or one row. */
  async #plainText({ name, row, column }) {
    const words = column ? await this.cell(row, column) : name;
    const lines = (await this.#driver.refsOfText(words)).filter(({ text }) => !row || plain(text).includes(plain(row)));
    const texts = lines.flatMap((line) => line.controls).filter(({ role }) => role === "text");
    const exact = texts.filter((it) => plain(it.name) === plain(words));
    const [only, other] = exact.length ? exact : texts;
    if (!only || other) throw new NotFound();
    return only;
  }

  async text() {
    return this.look((lines) => lines.map((line) => line.text).join("\n"));
  }

  async sees(words, patience) {
    await this.look((lines) => {
      if (!plain(lines.map((line) => line.text).join(" ")).includes(plain(words))) throw new NotFound(`The snapshot lacks "${words}".`);
    }, patience);
  }

  cell(row, column) {
    return this.look((lines) => cellOf(lines, row, column).text);
  }

  async click(target, options = {}) {
    let control = await this.control(target);
    // Words in an editor's text are a place in it, and not the editor.
    const isWithin = typeof target === "string" && control.role === "textbox" && !plain(control.name).includes(plain(target));
    if (isWithin && this.#driver.refsOfText) control = await this.#plainText({ name: target }).catch(() => control);
    await this.#driver.click(control, options);
  }

  async hover(target) {
    await this.#driver.hover(await this.control(target));
  }

  async type(target, text, options = {}) {
    await this.#driver.type(await this.control(target, "field"), text, options);
  }

  async press(key, target = null) {
    await this.#driver.press(key, await this.control(target, "field"));
  }

  async choose(target, values) {
    const labels = [values].flat();
    try {
      await this.#driver.choose(await this.control(target, "list"), labels, this);
    } catch (error) {
      // A list that is always open may have refs for its options alone.
      const isOffered = (lines) => labels.every((it) => lines.some((line) => line.controls.some(({ role, name }) => role === "option" && name === it)));
      if (!(error instanceof NotFound && (await this.look(isOffered)))) throw error;
      for (const name of labels) await this.click({ role: "option", name });
    }
  }

  async fill(values) {
    const entries = Array.isArray(values) ? values : Object.entries(values);
    const fields = await this.look((lines, isLast) => entries.map(([target, value]) => ({ control: fieldIn(lines, target, isLast), value })));
    await this.#driver.fill(fields, this);
  }

  async drag(from, to, options = {}) {
    await this.#driver.drag(await this.control(from, "draggable"), await this.control(to, "draggable"), options);
  }

  async scroll(over, deltaY, deltaX = 0) {
    await this.#driver.scroll(await this.control(over, "scrollable"), deltaY, deltaX);
  }

  /** Turns the wheel where `over` is now, until the snapshot shows `words`. */
  async scrollUntil(words, over, deltaY = 300, deltaX = 0) {
    const wheel = await this.#driver.wheelAt(await this.control(over, "scrollable"));
    for (let turn = 0; turn < MOST_TURNS_OF_THE_WHEEL; turn++) {
      if (plain(await this.text()).includes(plain(words))) return;
      await wheel(deltaY, deltaX);
    }
    throw new NotFound(`Scrolling did not show "${words}".`);
  }

  async upload(target, name, content) {
    await this.#driver.upload(await this.control(target, "file"), name, content);
  }

  dialog(accept, text) {
    return this.#driver.dialog(accept, text);
  }
}
