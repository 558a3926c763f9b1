// The operator's console: signing in, Berth's health, and which page is shown.
/** @import {Desk, Overview, Session} from "./types.js" */
import { knownSecret, RETURNED } from "./browser.js";
import { byId, fill, ignoreDoubleClicks, make, PATIENCE_MS, Refusal, request, sleep, whileDisabled, wordsOf } from "./dom.js";
import { showJournal } from "./journal.js";
import { showLists } from "./lists.js";
import { Card } from "./session.js";
import { showDetail, stopWatching } from "./timeline.js";
import { dismissAnswered, showWaiting } from "./waiting.js";

const TOKEN = "berth-console";
const REFRESH_MS = 2000;
const MOST_CARDS = 48;

const filter = /** @type {HTMLInputElement} */ (byId("filter"));
/** @type {Map<string, Card>} */
let cards = new Map();
/** @type {Overview | undefined} The latest. */
let known;
/** Counts the refreshes, so that a late answer does not replace a newer one. */
let [asked, shown] = [0, 0];
const signedIn = () => localStorage.getItem(TOKEN);

/** @type {Desk} */
const desk = {
  token: () => signedIn() ?? knownSecret(),
  ask(call, body) {
    const patienceMs = call === "command" || call === "decide" ? PATIENCE_MS.doing : PATIENCE_MS.looking;
    return request(`console/${call}`, { token: desk.token(), ...body }, { patienceMs });
  },
  sessionOf: (id) => known?.sessions.find((it) => it.summary.sessionId === id),
  async takeOver(sessionId) {
    const { token } = await desk.ask("command", { sessionId, command: "TAKE_OVER" });
    location.assign(`takeover/${token}#console=${sessionId}`);
  },
  async command({ button, question, report }, work) {
    if (question && !(await confirmed(question))) return;
    await whileDisabled(button, async () => {
      report("");
      await (typeof work === "function" ? work() : desk.ask("command", work)).catch((/** @type {unknown} */ error) => report(wordsOf(error)));
      await refresh();
    });
  },
};

/** @param {string} question */
function confirmed(question) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("sure"));
  byId("question").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

async function refresh() {
  const number = ++asked;
  try {
    if (!signedIn()) return await showDoor();
    const overview = await desk.ask("overview");
    if (number < shown) return;
    shown = number;
    Object.assign(byId("health"), { textContent: overview.personOf ? `Approvals of ${overview.personOf}` : healthOf(overview), className: "soft" });
    await showDesk(overview);
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 401 && signedIn())) return showOutage(wordsOf(error));
    localStorage.removeItem(TOKEN);
    await refresh();
  }
}

/** @param {string} words */
function showOutage(words) {
  Object.assign(byId("health"), { textContent: `Not answering, so this page may be out of date. ${words}`, className: "bad" });
  byId("door").classList.remove("ok");
  [byId("headline").textContent, byId("advice").textContent] = ["Berth is not answering", words];
  byId("door").dataset.outage = "";
}

/** Turns at once, by what is known, so that nothing moves later. What had the focus is hidden by then. */
function turnPage() {
  byId("returned").textContent = "";
  if (known) showDesk(known);
  dismissAnswered();
  byId("main").focus({ preventScroll: true });
  byId(location.hash.length < 2 ? "desk" : location.hash === "#journal" ? "journal" : "detail").scrollIntoView();
  refresh();
}

async function showDoor() {
  // A reload is the surest way to leave nothing of the sessions in the page.
  if (!byId("desk").hidden) return location.reload();
  const { hasPassword, hasPeople } = await request("console/door", {}, { patienceMs: PATIENCE_MS.looking });
  if ("outage" in byId("door").dataset) return location.reload();
  const isNew = byId("sign-in").hidden;
  [byId("unset").hidden, byId("sign-in").hidden] = [hasPassword, !hasPassword];
  byId("whose").hidden = !hasPeople;
  if (isNew) byId("password").focus({ preventScroll: true });
  if (!knownSecret()) return;
  // Someone who chose to be asked on a link can answer here without signing in.
  if (byId("waiting").parentElement !== document.body) byId("door").before(byId("waiting"));
  showWaiting(await desk.ask("overview"), desk);
}

/** @param {Overview} overview */
async function showDesk(overview) {
  const { personOf, status, sessions, ended } = overview;
  known = overview;
  [byId("door").hidden, byId("desk").hidden] = [true, false];
  if (byId("waiting").parentElement === document.body) byId("returned").after(byId("waiting"));
  const count = showWaiting(overview, desk);
  byId("to-waiting").hidden = count === 0;
  fill(byId("to-waiting"), count, () => [`${count} waiting`]);
  if (personOf) {
    byId("overview").hidden = byId("to-journal").hidden = true;
    byId("idle").hidden = count > 0;
    return;
  }
  if (document.hidden) return stopWatching();

  const id = location.hash.slice(1);
  const chosen = desk.sessionOf(id) ?? ended.find((it) => it.sessionId === id);
  const page = chosen ? "detail" : id === "journal" ? "journal" : "overview";
  for (const id of ["overview", "detail", "journal"]) byId(id).hidden = id !== page;
  // Berth itself has answered, so this failure is no outage.
  const complain = (/** @type {unknown} */ error) => void (byId(chosen ? "untold" : "unread").textContent = wordsOf(error));
  if (chosen) return showDetail(chosen, desk).catch(complain);
  stopWatching();
  if (page === "journal") return showJournal(overview, desk).catch(complain);
  fill(byId("warnings"), status.warnings, () => status.warnings.map((warning) => make("li", {}, warning)));
  const wanted = filter.value.trim().toLowerCase();
  /** @param {(string | undefined)[]} texts */
  const matches = (...texts) => texts.some((text) => text?.toLowerCase().includes(wanted));
  showSessions(sessions.filter(({ summary, principal, title }) => matches(summary.sessionId, summary.name, summary.activeUrl, principal, title)));
  showLists({ ...overview, ended: ended.filter((it) => matches(it.sessionId, it.name, it.principal, it.title)) }, desk);
}

/** @param {Overview} overview */
function healthOf({ status, memory }) {
  const parts = [
    status.egressConnected ? "Healthy" : "Pages have no network",
    `version ${status.version}`,
    status.browser?.product.replace("/", " ") ?? "Chrome is not running",
    memory && `listener ${memory.listenerMb} MB`,
    memory?.chromeMb && `Chrome ${memory.chromeMb} MB`,
    memory && `${(memory.availableMb / 1000).toFixed(1)} of ${(memory.totalMb / 1000).toFixed(1)} GB free`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Session[]} matching */
function showSessions(matching) {
  const before = cards;
  cards = new Map();
  for (const session of matching.slice(0, MOST_CARDS)) {
    const id = session.summary.sessionId;
    const card = before.get(id) ?? new Card(id, desk);
    cards.set(id, card);
    card.show(session);
    // A card keeps its place, so that no button moves from under the pointer.
    if (!before.has(id)) byId("sessions").append(card.element);
  }
  for (const [id, card] of before) if (!cards.has(id)) card.element.remove();
  const more = matching.length - cards.size;
  const none = filter.value.trim() ? "No open session matches." : "No sessions. One appears here when an agent opens it.";
  byId("unlisted").textContent = more > 0 ? `${more} more were used longer ago. Use the filter to find one.` : cards.size ? "" : none;
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  const [principal, password] = /** @type {[HTMLInputElement, HTMLInputElement]} */ ([byId("principal"), byId("password")]);
  whileDisabled(/** @type {HTMLButtonElement} */ (byId("sign-in").querySelector("button")), async () => {
    try {
      localStorage.setItem(TOKEN, (await request("console/sign-in", { principal: principal.value, password: password.value })).token);
      password.value = "";
      await refresh();
      byId("main").focus({ preventScroll: true });
    } catch (error) {
      byId("refused").textContent = wordsOf(error);
      password.select();
    }
  });
};
byId("sign-out").onclick = () => desk.command({ button: byId("sign-out"), report: (words) => (byId("problem").textContent = words) }, { command: "SIGN_OUT" });
byId("to-waiting").onclick = () => document.querySelector("#approvals > li:not(.over)")?.scrollIntoView();
filter.oninput = byId("find").oninput = document.onvisibilitychange = refresh;
window.onhashchange = turnPage;
ignoreDoubleClicks();
byId("returned").textContent = sessionStorage.getItem(RETURNED);
sessionStorage.removeItem(RETURNED);

for (; ; await sleep(REFRESH_MS)) await refresh();
