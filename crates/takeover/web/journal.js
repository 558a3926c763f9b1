// The console's view of the journal.
/** @import {Desk, JournalEntry} from "./types.js" */
import { byId, fill, make } from "./dom.js";

/** @param {Desk} desk */
export async function showJournal(desk) {
  /** @type {{entries: JournalEntry[]}} */
  const { entries } = await desk.ask("audit", { find: /** @type {HTMLInputElement} */ (byId("find")).value });
  fill(byId("entries"), entries, () => (entries.length ? entries.toReversed().map(lineOf) : [make("li", {}, "No entry matches.")]));
}

/** @param {JournalEntry} entry */
function lineOf({ tMs, principal, tool, origin, outcome, detail }) {
  const time = new Date(tMs).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" });
  return make(
    "li",
    { className: `${tool === "(decision)" ? "call" : ""} ${/^(ok|approv)/.test(outcome) ? "" : "failed"}` },
    make("time", {}, time),
    make("span", {}, make("b", {}, tool), ` ${[principal, origin, detail].filter(Boolean).join(" · ")}`),
    make("span", {}, outcome),
  );
}
