// All that a solver has: Berth's snapshots, and actions on their refs.
import { parse } from "../drivers/berth.js";

/** Chance dealt a game that the solver's best play did not win. The runner deals another. */
export class Unwinnable extends Error {}

/** Fails the task when the snapshot lacks something that the solver needs. */
export function need(found, what) {
  if (!found) throw new Error(`The snapshot does not show ${what}.`);
  return found;
}

/** `wanted` is the exact text, or a regular expression. */
const fits = (text, wanted) => (wanted instanceof RegExp ? wanted.test(text) : wanted === undefined || text === wanted);

export class Page {
  #server;
  #sessionId;
  transcript = "";
  /** The latest snapshot's lines, each with `source`, `text`, `controls` and perhaps `cells`. */
  lines = [];
  /** The first line of the first snapshot. */
  instruction = "";

  constructor(server, sessionId) {
    this.#server = server;
    this.#sessionId = sessionId;
  }

  async #call(tool, args) {
    const { text, isError } = await this.#server.attempt(tool, { sessionId: this.#sessionId, ...args });
    this.transcript += `>>> ${tool} ${JSON.stringify(args)}\n${text}\n\n`;
    if (isError) throw new Error(`${tool}: ${text.replace(/\s+/g, " ").slice(0, 300)}`);
    return text;
  }

  async open(url) {
    await this.#call("navigate", { url, observe: false });
    await this.look();
    this.instruction = this.lines[0].text;
  }

  /** Takes a snapshot, which the methods that read then use. */
  async look() {
    const snapshot = await this.#call("take_snapshot", {});
    const sources = snapshot.split("\n").slice(1);
    this.lines = parse(snapshot).map((line, at) => ({ ...line, source: sources[at] }));
    return this;
  }

  /** Asks for a ref on plain text. */
  async refOfText(find) {
    const lines = parse(await this.#call("take_snapshot", { find, controlsOnly: true }));
    return need(lines.flatMap((line) => line.controls).find(({ role }) => role === "text"), `a ref for "${find}"`);
  }

  /** The groups that `pattern` finds in the instruction. */
  asked(pattern) {
    return need(pattern.exec(this.instruction), `an instruction like ${pattern}`).slice(1);
  }

  /** What is below the instruction. */
  get text() {
    return this.lines.slice(1).map((line) => line.text).join("\n");
  }

  all(role, name) {
    return this.lines.slice(1).flatMap((line) => line.controls).filter((control) => fits(control.role, role) && fits(control.name, name));
  }

  one(role, name) {
    return need(this.all(role, name)[0], `a ref for ${role} ${name ?? ""}`.trim());
  }

  /** The line that a control is on. */
  lineOf(control) {
    return this.lines.find((line) => line.controls.includes(control));
  }

  click({ ref }, { count } = {}) {
    return this.#call("click", { ref, count });
  }

  /** Clicks the button of this name. */
  push(name = "Submit") {
    return this.click(this.one("button", name));
  }

  hover({ ref }) {
    return this.#call("move_mouse", { ref });
  }

  type({ ref }, text, { clear, submit } = {}) {
    return this.#call("type", { ref, text: String(text), clear, submit });
  }

  /** Without a control, the key goes to the focus. */
  async press(key, control, times = 1) {
    for (let done = 0; done < times; done++) await this.#call("press_key", { key, ref: control?.ref });
  }

  /** Takes pairs of a control and its value. */
  fill(pairs) {
    return this.#call("fill_form", { fields: pairs.map(([{ ref }, value]) => ({ ref, value })) });
  }

  choose({ ref }, values) {
    return this.#call("select_option", { ref, values });
  }

  scroll({ ref }, deltaY) {
    return this.#call("scroll", { ref, deltaY });
  }

  /** `fromAt` and `toAt` count from an element's top left. */
  drag(from, to, { fromAt, toAt, timeout } = {}) {
    const end = ({ ref }, [x, y] = []) => ({ ref, x, y });
    return this.#call("drag", { from: end(from, fromAt), to: end(to, toAt), timeout });
  }
}
