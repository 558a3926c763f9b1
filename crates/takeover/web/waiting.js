// What waits for a person: held actions, and agents' requests to take over. A card stays in its place until it is dismissed.
/** @import {Approval, Errand, Waiting, WaitingDesk} from "./types.js" */
import { byId, make, Refusal, settled, whileDisabled, wordsOf } from "./dom.js";

const LOST = "The answer from Berth was lost, so yours may have counted. What came of it will show here and in the session's timeline.";
const TITLE = document.title;

/** @type {Map<string, Card>} */
const cards = new Map();
const dismissed = new Set();
const search = /** @type {HTMLInputElement} */ (byId("find-waiting"));

class Card {
  isOver = false;
  left = make("span");
  outcome = make("p", { role: "status" });
  row = make("div", { className: "row" });
  facts = make("div", { className: "facts" });
  element = make("li", {}, this.facts, make("div", { className: "answer" }, this.outcome, this.row));

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  get buttons() {
    return [...this.row.querySelectorAll("button")];
  }

  /** @type {(words: string, isBad: boolean) => void} */
  say = (words, isBad) => {
    if (this.outcome.textContent !== words) Object.assign(this.outcome, { textContent: words, className: isBad ? "bad" : "good" });
  };

  /**
   * @param {string} words
   * @param {boolean} isBad
   * @param {HTMLButtonElement[]} kept the buttons that are still of use
   */
  end(words, isBad, kept = []) {
    this.say(words, isBad);
    if (this.isOver) return;
    [this.isOver, this.element.className, this.left.textContent] = [true, "over", "no longer waits"];
    this.row.replaceChildren(...kept, ...settled([make("button", { onclick: () => dismiss(this) }, "Dismiss")]));
  }

  /** @param {number} expiresAtMs */
  count(expiresAtMs) {
    if (!this.isOver) this.left.textContent = `${Math.max(Math.ceil((expiresAtMs - Date.now()) / 60_000), 1)} min left`;
  }
}

/** @param {Card} card */
function dismiss(card) {
  dismissed.add(card.id);
  cards.delete(card.id);
  card.element.remove();
  for (const other of cards.values()) settled(other.buttons);
  byId("waiting").hidden = cards.size === 0;
}

/** Takes away the cards that no longer wait. */
export function dismissAnswered() {
  for (const card of cards.values()) if (card.isOver && !card.element.dataset.errand) dismiss(card);
}

/**
 * Brings the cards up to date, and returns how many still wait.
 * @param {Waiting} waiting
 * @param {WaitingDesk} desk
 */
export function showWaiting({ approvals, settled: answers, errands }, desk) {
  /** @type {(id: string, made: () => Card) => Card} */
  const cardFor = (id, made) => {
    const card = cards.get(id) ?? made();
    if (!cards.has(id)) byId("approvals").append(card.element);
    cards.set(id, card);
    return card;
  };
  for (const approval of approvals.filter((it) => !dismissed.has(it.id))) cardFor(approval.id, () => approvalCard(approval, desk)).count(approval.expiresAtMs);
  for (const errand of errands.filter((it) => !dismissed.has(it.id))) {
    const card = cardFor(errand.id, () => errandCard(errand, desk));
    if (errand.expiresAtMs > Date.now()) card.count(errand.expiresAtMs);
    else if (!card.isOver) card.end("Expired: nobody came in time. You can still take over.", true, card.buttons);
  }
  for (const [id, card] of cards) {
    if ([...approvals, ...errands].some((it) => it.id === id)) continue;
    const answer = answers.find((it) => it.id === id);
    if (answer) card.end(answer.said, answer.failed);
    else if (card.element.dataset.errand) dismiss(card);
    else if (!card.isOver) card.end("It no longer waits, because its session has ended.", true);
  }
  const count = [...cards.values()].filter((it) => !it.isOver).length;
  [byId("waiting").hidden, search.hidden] = [cards.size === 0, cards.size < 2 && !search.value];
  document.title = count ? `(${count}) ${TITLE}` : TITLE;
  filter();
  return count;
}

function filter() {
  const wanted = search.value.trim().toLowerCase();
  for (const { element, facts } of cards.values()) element.hidden = !facts.textContent?.toLowerCase().includes(wanted);
}
search.oninput = filter;

/**
 * @param {{id: string, name: string, title: string}} session
 * @param {WaitingDesk} desk
 */
function sessionLine({ id, name, title }, desk) {
  const named = desk.sessionOf(id) ? make("a", { href: `#${id}` }, name || id) : make("b", {}, name || id);
  return make("p", { className: "soft" }, "In ", named, ...(title ? [" · ", make("bdi", {}, title)] : []));
}

/** @param {string} words */
const agentSays = (words) => (words ? [make("p", {}, make("span", { className: "soft" }, "The agent says: "), make("q", {}, words))] : []);

/**
 * @param {Errand} errand
 * @param {WaitingDesk} desk
 */
function errandCard({ id, sessionId, reason }, desk) {
  const [card, session] = [new Card(id), desk.sessionOf(sessionId)];
  card.element.dataset.errand = id;
  card.facts.append(
    make("h2", {}, "An agent asks for a person"),
    sessionLine({ id: sessionId, name: session?.summary.name ?? "", title: session?.title ?? "" }, desk),
    ...agentSays(reason),
    make("p", { className: "soft" }, `Asked by ${session?.principal} · `, card.left),
  );
  const button = make("button", { className: "main" }, "Take over");
  button.onclick = () => whileDisabled(button, () => desk.takeOver(sessionId).catch((error) => card.say(wordsOf(error), true)));
  card.row.append(...settled([button]));
  return card;
}

/**
 * @param {Approval} approval
 * @param {WaitingDesk} desk
 */
function approvalCard({ id, principal, sessionId, sessionName, title, origin, reason, why, action, intent, data, hasPicture }, desk) {
  const card = new Card(id);
  /** @param {string} answer */
  const decide = async (answer) => {
    card.say("", false);
    try {
      const { said, failed } = await desk.ask("decide", { decision: { id, answer } });
      card.end(said, failed);
    } catch (error) {
      if (!card.isOver) card.say(error instanceof Refusal && !error.isUncertain ? error.message : LOST, true);
    }
  };
  /** @type {(label: string, answer: string, className?: string) => HTMLButtonElement} */
  const button = (label, answer, className = "") => {
    const onclick = () => {
      const deciding = decide(answer);
      for (const each of card.buttons) whileDisabled(each, () => deciding);
    };
    return make("button", { className, onclick }, label);
  };
  const yeses = {
    site: [button("Allow in this session", "SESSION", "main"), button("Always allow", "ALWAYS")],
    script: [button("Approve", "ONCE", "main"), button("Allow scripts in this session", "SESSION")],
  }[reason] ?? [button("Approve", "ONCE", "main")];
  card.row.append(...settled([button("Deny", "DENY", "risky"), ...yeses]));

  const rows = data.flatMap(({ name, value }) => [make("dt", {}, name), make("dd", { className: value ? "" : "soft" }, value || "(empty)")]);
  card.facts.append(
    make("h2", {}, origin),
    make("p", { className: "action" }, action),
    sessionLine({ id: sessionId, name: sessionName, title }, desk),
    make("p", { className: "soft" }, `Held because ${why} · asked by ${principal} · `, card.left),
    ...agentSays(intent),
    ...(rows.length ? [make("dl", {}, ...rows)] : []),
  );
  if (hasPicture) {
    const picture = make("img", { alt: "The page, with the element outlined" });
    const frame = make("button", { className: "picture", ariaLabel: "Enlarge the picture", onclick: () => frame.classList.toggle("large") }, picture);
    card.facts.after(frame);
    const show = (/** @type {{jpeg: string}} */ { jpeg }) => (picture.src = `data:image/jpeg;base64,${jpeg}`);
    desk.ask("approval-picture", { decision: { id } }).then(show, () => frame.remove());
  }
  return card;
}
