// The console's page for one session: its live picture beside its timeline.
/** @import {Desk, Ended, Session} from "./types.js" */
import { byId } from "./dom.js";
import { showEnded, showFacts, whyUnseen } from "./session.js";
import { showStory } from "./story.js";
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
function watch(session, desk) {
  const [{ sessionId }, why] = [session.summary, whyUnseen(session)];
  Object.assign(byId("unwatched"), { textContent: why, hidden: !why });
  if (why || watching?.sessionId !== sessionId) stopWatching();
  if (why || watching) return;
  const open = () => view.send({ watch: { consoleToken: desk.token(), sessionId } });
  const view = new View("console/live", canvas, { open, scene: () => (canvas.hidden = false), close: stopWatching });
  watching = { sessionId, view };
}

/**
 * @param {Session | Ended} session
 * @param {Desk} desk
 */
export async function showDetail(session, desk) {
  const isOpen = "summary" in session;
  byId("watching").hidden = !isOpen;
  if (isOpen) {
    showFacts(byId("subject"), session, desk);
    watch(session, desk);
  } else {
    showEnded(byId("subject"), session);
    stopWatching();
  }
  await showStory(isOpen ? session.summary.sessionId : session.sessionId, desk);
}
