// The console's view of the journal.
/** @import {Desk, JournalEntry, Overview} from "./types.js" */
import { byId, fill, make } from "./dom.js";

/**
 * @param {Overview} overview
 * @param {Desk} desk
 */
export async function showJournal({ sessions, ended }, desk) {
  const field = /** @type {HTMLInputElement} */ (byId("find"));
  const find = field.value;
  /** @type {{entries: JournalEntry[]}} */
  const { entries } = await desk.ask("audit", { find });
  if (find !== field.value) return;
  byId("unread").textContent = "";
  const names = new Map([...ended, ...sessions.map((it) => it.summary)].map((it) => [it.sessionId, it.name ?? it.sessionId]));
  fill(byId("entries"), entries, () => (entries.length ? entries.toReversed().map((it) => lineOf(it, names)) : [make("li", {}, "No entry matches.")]));
}

/**
 * @param {JournalEntry} entry
 * @param {Map<string, string>} names of the sessions that have a page
 */
function lineOf({ tMs, principal, sessionId, tool, origin, outcome, detail }, names) {
  const time = new Date(tMs).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" });
  const name = names.get(sessionId);
  const session = sessionId ? [" in ", name ? make("a", { href: `#${sessionId}` }, name) : sessionId] : [];
  return make(
    "li",
    { className: tool.startsWith("(") ? "person" : "" },
    make("time", {}, time),
    make("span", {}, make("b", {}, tool), ...session, ` · ${[principal, origin, detail].filter(Boolean).join(" · ")}`),
    make("span", { className: /^(ok|approv)/.test(outcome) ? "" : "failed" }, outcome),
  );
}
