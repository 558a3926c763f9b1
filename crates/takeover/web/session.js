// One session in the console: what is known of it, its buttons, and its card in the list.
/** @import {Desk, Ended, Session} from "./types.js" */
import { fill, make, settled } from "./dom.js";

const THUMBNAIL_EVERY_MS = 5000;

/** @param {number} ms since 1970 */
export function ago(ms) {
  const minutes = Math.floor((Date.now() - ms) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${minutes} min ago`;
  return minutes < 2880 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}

/** @param {Session} session */
const statusOf = (session) => session.summary.status.replace("SESSION_STATUS_", "").toLowerCase();

/**
 * Why there is no picture of it, or "".
 * @param {Session} session
 */
export function whyUnseen(session) {
  if (session.control === "human") return "Hidden while a person has it";
  return statusOf(session) === "hibernated" ? "Hibernated until its next call" : "";
}

/**
 * Returns the three parts of what is shown of a session: its words, its buttons, and why one of those failed.
 * @param {HTMLElement} element
 * @param {string} sessionId
 */
function partsOf(element, sessionId) {
  const made = () => [make("div", { className: "facts" }), make("div", { className: "row" }), make("p", { className: "bad", role: "alert" })];
  fill(element, sessionId, () => [make("div", { className: "facts" }, ...made())]);
  return /** @type {[Element, Element, Element]} */ ([...(element.firstElementChild?.children ?? [])]);
}

/** @type {(name: Node | string, state: string, words: string) => HTMLElement} */
const titleOf = (name, state, words) => make("p", { className: "title" }, make("span", { className: "clipped" }, name), make("span", { className: `state ${state}` }, words));

/**
 * @param {HTMLElement} element
 * @param {Ended} ended
 */
export function showEnded(element, { sessionId, name, principal, endedAtMs }) {
  const [words, buttons] = partsOf(element, sessionId);
  const line = `${principal} · ended ${ago(endedAtMs)}`;
  fill(words, line, () => [titleOf(name ?? sessionId, "", "ended"), make("p", { className: "soft" }, line)]);
  fill(buttons, null, () => []);
}

/**
 * @param {HTMLElement} element
 * @param {Session} session
 * @param {Desk} desk
 */
export function showFacts(element, session, desk) {
  const { principal, control, summary, title } = session;
  const { sessionId, pageCount, activeUrl } = summary;
  const name = summary.name ?? sessionId;
  const state = control === "agent" ? statusOf(session) : control;
  const stateInWords = state !== "human" ? state : session.leftByPerson ? "left by a person" : "with a person";
  const line = `${principal} · ${pageCount} ${pageCount === 1 ? "tab" : "tabs"}${summary.browser ? " in your browser" : ""} · ${session.held ?? `used ${ago(session.lastUsedAtMs)}`}`;

  const [words, buttons, problem] = partsOf(element, sessionId);
  fill(words, [name, stateInWords, line, title, activeUrl], () => [
    titleOf(make("a", { href: `#${sessionId}` }, name), state, stateInWords),
    make("p", { className: "clipped", title: activeUrl }, ...(title ? [make("bdi", {}, title), " · "] : []), make("span", { className: "soft" }, activeUrl || "Address hidden")),
    make("p", { className: "soft" }, line),
  ]);

  /** @type {(label: string, command: string, question?: string) => HTMLButtonElement} */
  const button = (label, command, question) => {
    const made = make("button", { className: command === "CLOSE" ? "risky" : "" }, label);
    const work = command === "TAKE_OVER" ? () => desk.takeOver(sessionId) : { sessionId, command };
    made.onclick = () => desk.command({ button: made, question, report: (words) => (problem.textContent = words) }, work);
    return made;
  };
  const interrupts = control === "human" ? `A person has ${name}. Take it from them?` : undefined;
  const isChange = buttons.childElementCount > 0;
  fill(buttons, control, () => {
    const toggle = control === "agent" ? button("Pause", "PAUSE") : button("Resume", "RESUME", interrupts);
    // The row has been drawn by then, and has given the focus back.
    if (isChange) queueMicrotask(() => settled([toggle]));
    if (summary.browser) return [toggle, button("Close", "CLOSE", `Close ${name}, and the tabs that it opened?`)];
    return [button("Take over", "TAKE_OVER", interrupts), toggle, button("Close", "CLOSE", `Close ${name}, and discard its tabs and cookies?`)];
  });
}

export class Card {
  #picture = make("img", { alt: "", hidden: true });
  #blank = make("span", { className: "blank" });
  #facts = make("div");
  #picturedAt = -Infinity;

  /**
   * @param {string} id
   * @param {Desk} desk
   */
  constructor(id, desk) {
    this.id = id;
    this.desk = desk;
    this.link = make("a", { href: `#${id}` }, this.#picture);
    this.element = make("li", {}, make("span", { className: "thumbnail" }, this.#blank, this.link), this.#facts);
  }

  /** @param {Session} session */
  show(session) {
    showFacts(this.#facts, session, this.desk);
    this.link.ariaLabel = `Watch ${session.summary.name ?? this.id}`;
    const why = whyUnseen(session);
    this.#blank.textContent = why || "No picture yet";
    if (why) this.#picture.hidden = true;
    else if (performance.now() - this.#picturedAt > THUMBNAIL_EVERY_MS) this.#takePicture();
  }

  async #takePicture() {
    this.#picturedAt = performance.now();
    const reply = await this.desk.ask("thumbnail", { sessionId: this.id }).catch(() => null);
    if (reply) Object.assign(this.#picture, { src: `data:image/jpeg;base64,${reply.jpeg}`, hidden: false });
  }
}
