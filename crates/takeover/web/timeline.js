// The console's page for one session: its live picture beside its timeline.
/** @import {Desk, Session, TimelineEvent} from "./types.js" */
import { byId, fill, make } from "./dom.js";
import { showFacts, whyUnseen } from "./session.js";
import { View } from "./view.js";

const canvas = /** @type {HTMLCanvasElement} */ (byId("watched"));

/** @type {{sessionId: string, view: View} | null} */
let watching = null;

export function stopWatching() {
  watching?.view.close();
  watching = null;
  canvas.getContext("2d")?.reset();
  canvas.hidden = true;
}

/**
 * @param {Session} session
 * @param {Desk} desk
 */
export async function showDetail(session, desk) {
  const { sessionId } = session.summary;
  showFacts(byId("subject"), session, desk);
  const why = whyUnseen(session);
  Object.assign(byId("unwatched"), { textContent: why, hidden: !why });
  if (why || watching?.sessionId !== sessionId) stopWatching();
  if (!why && !watching) {
    const open = () => view.send({ watch: { consoleToken: desk.token(), sessionId } });
    const view = new View("console/live", canvas, { open, scene: () => (canvas.hidden = false), close: stopWatching });
    watching = { sessionId, view };
  }

  const sources = [...byId("sources").querySelectorAll("input")].filter((it) => it.checked).map((it) => it.value);
  /** @type {{events: TimelineEvent[]}} */
  const { events } = await desk.ask("timeline", { sessionId });
  const shown = events.filter((event) => sources.includes(event.source)).reverse();
  fill(byId("events"), shown, () => (shown.length ? shown.map(lineOf) : [make("li", {}, "Nothing is on record.")]));
}

/** @param {TimelineEvent} event */
function lineOf({ tMs, source, what, detail, outcome, failed, ms }) {
  const time = new Date(tMs);
  return make(
    "li",
    { className: failed ? `${source} failed` : source },
    make("time", { title: time.toLocaleString() }, time.toLocaleTimeString([], { hourCycle: "h23" })),
    make("span", {}, make("b", {}, what), ` ${detail}`),
    make("span", {}, [outcome, ms === undefined ? "" : `${Math.round(ms)} ms`].filter(Boolean).join(" · ")),
  );
}
