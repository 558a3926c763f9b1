// The page of `berth watch`: a session's live picture, as large as the window.
/** @import {Ending, Scene} from "./types.js" */
import { byId } from "./dom.js";
import { View } from "./view.js";

const OWN_SECRET = "berth-watch";
const AGAIN_MS = 500;

const canvas = /** @type {HTMLCanvasElement} */ (byId("picture"));

/** The link counts only together with a secret of the browser that first opened it. */
function token() {
  const secret = localStorage.getItem(OWN_SECRET) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  localStorage.setItem(OWN_SECRET, secret);
  return `${location.hash.slice(1)}.${secret}`;
}

/** @param {Scene} scene */
function show({ tabs, active }) {
  const { title = "", origin = "" } = tabs[active] ?? {};
  document.title = byId("title").textContent = title || "Berth";
  byId("origin").textContent = origin + (tabs.length > 1 ? ` · tab ${active + 1} of ${tabs.length}` : "");
  [canvas.hidden, byId("state").hidden] = [false, true];
}

/** @param {Ending | null} ending */
function pause(ending) {
  show({ .../** @type {Scene} */ ({}), tabs: [], active: 0 });
  canvas.getContext("2d")?.reset();
  [canvas.hidden, byId("state").hidden] = [true, false];
  if (ending === "LINK") {
    byId("state").textContent = "This link has ended, or another browser has it. Run berth watch again.";
    return;
  }
  byId("state").textContent = ending ? "Nothing to show until the agent's next call. A session is hidden while a person has it." : "Berth is not answering. Trying again…";
  setTimeout(connect, AGAIN_MS);
}

function connect() {
  const view = new View("console/live", canvas, { open: () => view.send({ watch: { consoleToken: token() } }), scene: show, close: pause });
}

window.onhashchange = () => location.reload();
connect();
