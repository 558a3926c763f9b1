// A session's timeline. Rows are only ever added, at its end, so it holds still while it is read.
/** @import {Desk, Step, TimelineEvent} from "./types.js" */
import { byId, make } from "./dom.js";

const MOST_ROWS = 5000;
const SAME_STEP_MS = 30_000;
const list = byId("events");

/** @type {{sessionId: string, rows: Map<number, HTMLElement>, place: string, unseen: number, lacksEarlier?: boolean}} */
let told = { sessionId: "", rows: new Map(), place: "", unseen: 0 };
/** @type {WeakMap<Element, () => void>} */
const loaders = new WeakMap();
const pictures = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((it) => it.isIntersecting)) {
    pictures.unobserve(target);
    loaders.get(target)?.();
  }
});

const isAtEnd = () => list.scrollHeight - list.scrollTop - list.clientHeight < 8;

/**
 * @param {string} sessionId
 * @param {Desk} desk
 */
export async function showStory(sessionId, desk) {
  if (told.sessionId !== sessionId) {
    told = { sessionId, rows: new Map(), place: "", unseen: 0 };
    list.replaceChildren();
  }
  /** @type {{events: TimelineEvent[], story: {steps: Step[], hasEarlier: boolean}}} */
  const { events, story } = await desk.ask("timeline", { sessionId });
  if (told.sessionId !== sessionId) return;
  const isFirst = told.rows.size === 0;
  for (const entry of [...story.steps, ...events].sort((a, b) => a.tMs - b.tMs || a.number - b.number)) {
    const known = told.rows.get(entry.number);
    if ("source" in entry) {
      const isTold = (/** @type {Step} */ step) => step.requests.some((it) => it.method === entry.what && it.url === entry.detail.split("?")[0]);
      const row = known ?? make("li");
      if (!known && story.steps.some((it) => Math.abs(it.tMs - entry.tMs) < SAME_STEP_MS && isTold(it))) row.dataset.told = "";
      showEvent(row, entry);
      if (!known) add(entry.number, row);
    } else if (!known) {
      add(entry.number, stepRow(entry, sessionId, desk));
      told.unseen++;
    }
  }
  if (isFirst) told.lacksEarlier = story.hasEarlier;
  byId("untold").textContent = told.lacksEarlier ? "For the earlier steps, run berth sessions log." : told.rows.size ? "" : "Nothing is on record.";
  if (isFirst) list.scrollTop = list.scrollHeight;
  showUnseen();
}

/** @type {(number: number, row: HTMLElement) => void} */
function add(number, row) {
  told.rows.set(number, row);
  list.append(row);
  if (list.childElementCount > MOST_ROWS) list.firstElementChild?.remove();
}

function showUnseen() {
  if (isAtEnd()) told.unseen = 0;
  Object.assign(byId("newer"), { hidden: told.unseen === 0, textContent: `${told.unseen} newer ${told.unseen === 1 ? "step" : "steps"}` });
}

/** @param {number} tMs */
function timeOf(tMs) {
  const time = new Date(tMs);
  return make("time", { title: time.toLocaleString() }, time.toLocaleTimeString([], { hourCycle: "h23" }));
}

/**
 * @param {Step} step
 * @param {string} sessionId
 * @param {Desk} desk
 */
function stepRow({ tMs, tool, text, url, title, requests, picture, onlyLooks, error }, sessionId, desk) {
  const kind = tool.startsWith("(") ? "person" : error === "approval_required" ? "held" : error ? "failed" : onlyLooks ? "quiet" : "";
  const sent = requests.map(({ method, url, status }) => make("small", { className: (status ?? 0) >= 400 ? "failed" : "" }, `${method} ${url} · ${status ?? "no answer yet"}`));
  const code = kind === "failed" ? [make("small", {}, error ?? "")] : [];
  const row = make("li", { className: kind }, timeOf(tMs), make("div", { title: tool }, text, ...code, ...sent));
  if (url.startsWith("http") && url !== told.place) {
    told.place = url;
    row.prepend(make("p", { className: "place clipped", title: url }, make("b", {}, make("bdi", {}, title)), ` ${url}`));
  }
  if (picture === undefined) return row;

  const image = make("img", { alt: "" });
  const still = make("button", { className: "still", ariaLabel: "Enlarge the picture of this step" }, image);
  const show = (/** @type {{jpeg: string}} */ { jpeg }) => (image.src = `data:image/jpeg;base64,${jpeg}`);
  loaders.set(still, () => desk.ask("step-picture", { sessionId, picture }).then(show, () => (still.style.visibility = "hidden")));
  pictures.observe(still);
  still.onclick = () => {
    const dialog = /** @type {HTMLDialogElement} */ (byId("enlarged"));
    dialog.querySelector("img")?.setAttribute("src", image.src);
    dialog.showModal();
  };
  row.append(still);
  return row;
}

/**
 * @param {HTMLElement} row
 * @param {TimelineEvent} event
 */
function showEvent(row, { tMs, source, what, detail, outcome, failed, ms }) {
  const end = [outcome, ms === undefined ? "" : `${Math.round(ms)} ms`].filter(Boolean).join(" · ");
  if (row.dataset.end === end) return;
  Object.assign(row.dataset, { source, end });
  row.className = `event ${failed ? "failed" : "quiet"}`;
  row.replaceChildren(timeOf(tMs), make("span", {}, make("b", {}, what), ` ${detail}`, end && ` · ${end}`));
  sift(row);
}

/**
 * Hides a message or a request unless it is an error that no step tells of, or its kind was asked for.
 * @param {HTMLElement} row
 */
function sift(row) {
  const { source } = row.dataset;
  if (source) row.hidden = !row.matches(".failed:not([data-told])") && !byId("sources").querySelector(`[value=${source}]:checked`);
}

byId("sources").onchange = () => told.rows.forEach(sift);
byId("newer").onclick = () => (list.scrollTop = list.scrollHeight);
list.onscroll = showUnseen;
