// One session in the console: what is known of it, its buttons, and its card in the list.
/** @import {Desk, Session} from "./types.js" */
import { fill, make } from "./dom.js";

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
 * @param {HTMLElement} element
 * @param {Session} session
 * @param {Desk} desk
 */
export function showFacts(element, session, desk) {
  const { principal, control, summary } = session;
  const { sessionId, pageCount, activeUrl } = summary;
  const name = summary.name ?? sessionId;
  const state = control === "agent" ? statusOf(session) : control;
  const stateInWords = state !== "human" ? state : session.leftByPerson ? "left by a person" : "with a person";
  const line = `${principal} · ${pageCount} ${pageCount === 1 ? "tab" : "tabs"} · ${session.held ?? `used ${ago(session.lastUsedAtMs)}`}`;

  if (!element.firstChild) element.append(make("div", { className: "facts" }, make("div", { className: "facts" }), make("div", { className: "row" })));
  const [words, buttons] = /** @type {[Element, Element]} */ ([...(element.firstElementChild?.children ?? [])]);
  fill(words, [name, stateInWords, line, activeUrl], () => [
    make("p", { className: "title" }, make("span", { className: "clipped" }, name), make("span", { className: `state ${state}` }, stateInWords)),
    make("p", { className: "clipped", title: activeUrl }, activeUrl || "Address hidden"),
    make("p", { className: "soft" }, line),
  ]);

  /** @type {(label: string, command: string, question?: string) => HTMLButtonElement} */
  const button = (label, command, question) => {
    const onclick = () => desk.command({ sessionId, command }, question);
    return make("button", { onclick, className: command === "CLOSE" ? "risky" : "" }, label);
  };
  const interrupts = control === "human" ? `A person has ${name}. Take it from them?` : undefined;
  fill(buttons, [sessionId, control], () => [
    button("Take over", "TAKE_OVER", interrupts),
    control === "agent" ? button("Pause", "PAUSE") : button("Resume", "RESUME", interrupts),
    button("Close", "CLOSE", `Close ${name}, and discard its tabs and cookies?`),
  ]);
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
    this.link = make("a", { className: "thumbnail", href: `#${id}` }, this.#blank, this.#picture);
    this.element = make("li", {}, this.link, this.#facts);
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
