// Keys, paste, input methods and phone keyboards, all through one hidden field.
//
// A phone sends no usable key codes, and rewrites words as they are typed. So the field's text is
// compared with what it was, and the difference is sent.
/** @import {Send} from "./types.js" */
import { modifiersOf } from "./pointer.js";

/** Something for Backspace to delete when nothing has been typed here. */
const PADDING = "  ";
const DOUBLE_ESCAPE_MS = 600;
const UNSENT_KEYS = /^(?:Unidentified|Process|Dead|Shift|Control|Alt|AltGraph|Meta|CapsLock|F\d+)$/;

/**
 * Takes what is pasted into a field. A phone's keyboard pastes by inserting text, whose line breaks the field would make spaces.
 * @param {HTMLInputElement} field
 * @param {(text: string) => void} take
 */
export function onPaste(field, take) {
  field.onpaste = (event) => {
    event.preventDefault();
    take(event.clipboardData?.getData("text/plain") ?? "");
  };
  const takeInserted = (/** @type {Event} */ event) => {
    const { data } = /** @type {InputEvent} */ (event);
    if (!data || !event.cancelable || !(field.id === "sink" ? /[^\r\n][\r\n]/ : /../s).test(data)) return;
    event.preventDefault();
    take(data);
  };
  // Only the older event has the text before the field has changed it.
  for (const type of ["beforeinput", "textInput"]) field.addEventListener(type, takeInserted);
}

export class Keyboard {
  #known = PADDING;
  #escapedAt = -Infinity;
  #isComposing = false;

  /**
   * @param {HTMLInputElement} sink
   * @param {Send} send
   * @param {() => void} leave moves the focus out of the picture
   */
  constructor(sink, send, leave) {
    this.sink = sink;
    this.send = send;
    this.leave = leave;
    this.reset();
    sink.onkeydown = (event) => this.#onKey(event);
    sink.oninput = () => this.#sendDifference();
    sink.onblur = () => this.reset();
    sink.addEventListener("compositionstart", () => (this.#isComposing = true));
    sink.addEventListener("compositionend", () => {
      this.#isComposing = false;
      this.#sendDifference();
    });
    onPaste(sink, (text) => this.paste(text));
  }

  /**
   * A copied line often ends in a line break, which would send the form or spoil a password.
   * @param {string} text
   */
  paste(text) {
    this.reset();
    this.send({ text: { text: text.replace(/\r\n?/g, "\n").replace(/\n+$/, "").toWellFormed() } });
  }

  /** For when the caret in the page may have moved. */
  reset() {
    this.sink.value = this.#known = PADDING;
  }

  focus() {
    this.sink.focus({ preventScroll: true });
  }

  /**
   * Has a phone show the keyboard that suits the page's field. One for passwords learns no words.
   * @param {string} editing
   */
  suit(editing) {
    this.sink.type = editing === "secret" ? "password" : "text";
    this.sink.inputMode = editing === "numeric" ? "decimal" : editing === "email" ? "email" : "text";
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, timeStamp } = event;
    if (event.isComposing || event.keyCode === 229 || UNSENT_KEYS.test(key)) return;
    const held = modifiersOf(event);
    const isCommand = held.includes("Mod") && !event.getModifierState("AltGraph");
    // A character comes as input, and a paste as an event of its own.
    if (([...key].length === 1 && !isCommand) || (isCommand && /^v$/i.test(key)) || key === "Insert") return;
    event.preventDefault();
    if (key === "Escape" && timeStamp - this.#escapedAt < DOUBLE_ESCAPE_MS) return this.leave();
    this.#escapedAt = key === "Escape" ? timeStamp : -Infinity;
    this.reset();
    this.send({ key: [...held, key].join("+") });
  }

  #sendDifference() {
    const lettersOf = (/** @type {string} */ text) => Array.from(new Intl.Segmenter().segment(text), (it) => it.segment);
    const [was, now] = [lettersOf(this.#known), lettersOf(this.sink.value.toWellFormed())];
    let same = 0;
    while (same < was.length && was[same] === now[same]) same++;
    if (same < Math.max(was.length, now.length)) this.send({ text: { erase: was.length - same, text: now.slice(same).join("") } });
    this.#known = this.sink.value;
    if (!this.#isComposing && !this.#known.startsWith(PADDING)) this.reset();
  }
}
