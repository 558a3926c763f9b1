// The page behind a link: what state the link is in, and the live view while it is the person's.
/** @import {Link, Scene} from "./types.js" */
import { byId, wordsOf } from "./dom.js";
import { setUpDecline, setUpDone } from "./done.js";
import { isInDrawer, loginName, setUpDrawers } from "./drawers.js";
import { askLink, claim, leaveGate, showGate, showLink } from "./gate.js";
import { Keyboard } from "./keyboard.js";
import { Line } from "./line.js";
import { moveOn, showLine, showTransfers, tell } from "./notice.js";
import { relayPointer } from "./pointer.js";
import { answering, forgetPrompt, showPrompts } from "./prompts.js";
import { setUpToolbar, showSuggestions, showToolbar } from "./toolbar.js";

const RECONNECT_MS = 1000;
const SHORT_OF_TIME_MS = 120_000;

const picture = /** @type {HTMLCanvasElement} */ (byId("picture"));
let expiresAt = 0;
let isDone = false;
let editing = "";
let isTouched = matchMedia("(pointer: coarse)").matches;
let loading = 0;

const line = new Line(`${location.pathname}/live`, picture, {
  open: sendSize,
  scene: showScene,
  notice: tell,
  state: showLine,
  drop() {
    forgetPrompt();
    tell("What you did while the connection was lost was not sent, since the page has changed or too long has passed. Check the page.");
  },
  close(ending) {
    if (ending === "ELSEWHERE") return leave(() => showGate("ELSEWHERE"));
    loading = setTimeout(load, ending ? 0 : RECONNECT_MS);
  },
});

/** @param {object} message */
function send(message) {
  moveOn();
  return line.send(message);
}
const keyboard = new Keyboard(byId("sink"), send, () => byId("done").focus());

/** Asks what state the link is in, until Berth answers. */
async function load() {
  clearTimeout(loading);
  try {
    show(await askLink("link"));
  } catch (error) {
    if (byId("stage").hidden && !isDone) showGate("SILENT", wordsOf(error));
    loading = setTimeout(load, RECONNECT_MS);
  }
}

/** @param {() => void} showInstead */
function leave(showInstead) {
  line.close();
  showPrompts({}, send);
  for (const id of ["username", "password"]) /** @type {HTMLInputElement} */ (byId(id)).value = "";
  keyboard.reset();
  showInstead();
}

/** @param {Link} link */
function show(link) {
  // An answer that was overtaken by Done's.
  if (isDone) return;
  isDone = link.state === "DONE";
  expiresAt = performance.now() + link.leftMs;
  if (link.state !== "YOURS") return leave(() => showLink(link));
  leaveGate(link);
  byId("task").firstElementChild?.replaceChildren(link.reason ? `The agent asks: ${link.reason}` : "You have this session.");
  showTimeLeft();
  line.connect();
}

/** @param {Scene} scene */
function showScene(scene) {
  showToolbar(scene, send);
  showTransfers(scene);
  showSuggestions(scene.suggestions, (text) => {
    keyboard.reset();
    send({ text: { text, replaces: true } });
  });
  if (scene.editing !== editing) {
    editing = scene.editing;
    keyboard.suit(editing);
    // The page has moved on to its password field, and shows a caret there.
    if (editing === "secret") byId("name").blur();
    const isBusy = document.activeElement?.matches("input:not(#sink, [type=checkbox]), textarea") || !byId("manager").hidden;
    // The picture shows a caret, so keys must reach it even before the first click.
    if ((isTouched || document.activeElement === document.body) && editing && !isBusy) keyboard.focus();
  }
  showPrompts(scene, send);
}

function sendSize() {
  const { clientWidth: width, clientHeight: height } = byId("room");
  if (width > 0) line.post({ size: { width, height, density: devicePixelRatio } });
}

function showTimeLeft() {
  const left = Math.max(expiresAt - performance.now(), 0);
  const seconds = Math.ceil(left / 1000);
  byId("left").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
  byId("left").classList.toggle("short", left < SHORT_OF_TIME_MS);
}

claim.onClaimed = show;
byId("again").onclick = load;
setUpToolbar(send, () => keyboard.focus());
setUpDrawers(send, keyboard);
setUpDone({ sync: () => answering().then(() => line.sync()), loginName, show, tell });
setUpDecline(show);
relayPointer(picture, { send, post: (message) => line.post(message) }, (byTouch) => {
  isTouched = byTouch;
  keyboard.reset();
  // The person has turned to the page, so their next keys must not go into one of Berth's own fields.
  if (document.activeElement instanceof HTMLElement && (isInDrawer(document.activeElement) || document.activeElement.id === "address")) document.activeElement.blur();
  // Only here, inside the person's own tap, does iOS let the keyboard be raised.
  if (!byTouch || (editing && byId("manager").hidden)) keyboard.focus();
});
picture.onfocus = byId("keyboard").onclick = () => keyboard.focus();

let resizing = 0;
new ResizeObserver(() => {
  clearTimeout(resizing);
  resizing = setTimeout(sendSize, 100);
}).observe(byId("room"));
visualViewport?.addEventListener("resize", () => {
  byId("stage").style.setProperty("--height", `${(visualViewport?.height ?? 0) * (visualViewport?.scale ?? 1)}px`);
});
setInterval(showTimeLeft, 1000);
load();
