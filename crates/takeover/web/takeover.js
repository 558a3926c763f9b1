// The page behind a link: claiming it, the live view with its toolbar, and handing back.
/** @import {Link, Scene} from "./types.js" */
import { byId, fill, make, request, wordsOf } from "./dom.js";
import { setUpDone } from "./done.js";
import { Keyboard } from "./keyboard.js";
import { relayPointer } from "./pointer.js";
import { showPrompt } from "./prompts.js";
import { View } from "./view.js";

const HERE = location.pathname;
const RECONNECT_MS = 1000;
const RECONNECTING = "Reconnecting…";
const SHORT_OF_TIME_MS = 120_000;

/** Each state's headline and advice. */
const WORDS = {
  OPEN: ["Take over this browser session", "Once you take control, the agent sees nothing until you hand it back."],
  TAKEN: ["Another browser has this session", "A link works in one browser only. If that is not you, close the session in Berth's console."],
  EXPIRED: ["This link has expired", "Ask the agent for a new one. A session that you had taken stays paused until you press Done there, or resume it in Berth's console."],
  DONE: ["Handed back", "The agent carries on from here. You can close this page."],
  CLOSED: ["This session has ended", "There is nothing left to take over. You can close this page."],
  UNKNOWN: ["Berth does not know this link", "Check that all of it was copied, or ask the agent for a new one."],
  ELSEWHERE: ["Open in another tab", "The session can be shown in one tab at a time."],
};

const picture = /** @type {HTMLCanvasElement} */ (byId("picture"));
/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {View | null} */
let view = null;
let expiresAt = 0;
let isDone = false;
let editing = "";
let isTouched = matchMedia("(pointer: coarse)").matches;
/** @param {object} message */
const send = (message) => view?.send(message);
const keyboard = new Keyboard(input("sink"), send, () => byId("done").focus());

/** Asks what state the link is in, until Berth answers. */
async function load() {
  try {
    show(await request(`${HERE}/link`));
  } catch (error) {
    if (byId("stage").hidden) showGate(["Berth is not answering", wordsOf(error)]);
    setTimeout(load, RECONNECT_MS);
  }
}

/** @param {Link} link */
function show({ state, reason, principal, leftMs, needsPassword }) {
  // An answer that was overtaken by Done's.
  if (isDone) return;
  isDone = state === "DONE";
  view?.close();
  view = null;
  expiresAt = performance.now() + leftMs;
  if (state === "YOURS") {
    byId("task").textContent = reason ? `The agent asks: ${reason}` : "You have this session.";
    input("berth-password").value = "";
    [byId("gate").hidden, byId("stage").hidden] = [true, false];
    showTimeLeft();
    return connect();
  }
  showGate(WORDS[state]);
  if (state !== "OPEN") return;
  byId("claim").hidden = byId("terms").hidden = false;
  byId("proof").hidden = !needsPassword;
  byId("request").hidden = !reason;
  byId("asker").textContent = principal === "owner" ? "The agent says" : `The agent of ${principal} says`;
  byId("reason").textContent = reason;
  byId("terms").textContent = `The link works in one browser, for ${Math.ceil(leftMs / 60_000)} more min. Check the site's address before you type a password.`;
}

/** @param {string[]} words */
function showGate([headline = "", advice = ""]) {
  showPrompt(undefined, send);
  input("username").value = input("password").value = "";
  keyboard.reset();
  for (const id of ["stage", "request", "proof", "claim", "again", "terms"]) byId(id).hidden = true;
  byId("gate").hidden = false;
  byId("headline").textContent = headline;
  byId("advice").textContent = advice;
  byId("problem").textContent = "";
}

function connect() {
  view = new View(`${HERE}/live`, picture, {
    open() {
      if (byId("words").textContent === RECONNECTING) tell("");
      sendSize();
    },
    scene: showScene,
    notice: tell,
    close(ending) {
      if (ending === "LINK") return void load();
      if (ending === "ELSEWHERE") {
        showGate(WORDS.ELSEWHERE);
        byId("again").hidden = false;
        return;
      }
      if (byId("notice").hidden) tell(RECONNECTING);
      showPrompt(undefined, send);
      setTimeout(load, RECONNECT_MS);
    },
  });
}

/** @param {Scene} scene */
function showScene(scene) {
  const origin = scene.tabs[scene.active]?.origin ?? "";
  byId("origin").textContent = origin || "No site";
  byId("insecure").hidden = !origin.startsWith("http:");
  input("back").disabled = !scene.canGoBack;
  input("forward").disabled = !scene.canGoForward;
  byId("room").classList.toggle("loading", scene.loading);
  fill(byId("tabs"), [scene.tabs, scene.active], () =>
    scene.tabs.map(({ title, origin }, index) => {
      const name = title || origin || "Blank tab";
      const ariaCurrent = index === scene.active ? "page" : null;
      const tab = make("button", { className: "clipped", ariaCurrent, onclick: () => send({ showTab: index }) }, name);
      const close = make("button", { ariaLabel: `Close ${name}`, onclick: () => send({ closeTab: index }) }, "×");
      return make("span", {}, tab, scene.tabs.length > 1 ? close : "");
    }),
  );
  if (scene.editing !== editing) {
    editing = scene.editing;
    keyboard.suit(editing);
    // The page has moved on to its password field, and shows a caret there.
    if (editing === "secret") input("name").blur();
    const isBusy = document.activeElement?.matches("#drawers input") || !byId("manager").hidden;
    // The picture shows a caret, so keys must reach it even before the first click.
    if ((isTouched || document.activeElement === document.body) && editing && !isBusy) keyboard.focus();
  }
  showPrompt(scene.prompt, send);
}

/** @param {string} words */
function tell(words) {
  byId("notice").hidden = !words;
  byId("words").textContent = words;
}

function sendSize() {
  const { clientWidth: width, clientHeight: height } = byId("room");
  if (width > 0) send({ size: { width, height, density: devicePixelRatio } });
}

function showTimeLeft() {
  const left = Math.max(expiresAt - performance.now(), 0);
  const seconds = Math.ceil(left / 1000);
  byId("left").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
  byId("left").classList.toggle("short", left < SHORT_OF_TIME_MS);
}

input("berth-password").onkeydown = ({ key }) => void (key === "Enter" && byId("claim").click());
input("claim").onclick = async () => {
  input("claim").disabled = true;
  const claiming = request(`${HERE}/claim`, { password: input("berth-password").value });
  await claiming.then(show, (error) => (byId("problem").textContent = wordsOf(error)));
  input("claim").disabled = false;
};
setUpDone(`${HERE}/done`, { sync: async () => (await view?.sync()) ?? true, loginName: () => input("name").value.trim(), show, tell });
byId("again").onclick = load;
byId("dismiss").onclick = () => tell("");
byId("task").onclick = () => byId("task").classList.toggle("whole");
for (const id of ["back", "forward", "reload"]) byId(id).onclick = () => send({ step: id.toUpperCase() });

relayPointer(picture, send, (byTouch) => {
  isTouched = byTouch;
  keyboard.reset();
  // The person has turned to the page, so their next keys must not go into one of Berth's own fields.
  if (document.activeElement instanceof HTMLElement && byId("drawers").contains(document.activeElement)) document.activeElement.blur();
  // Only here, inside the person's own tap, does iOS let the keyboard be raised.
  if (!byTouch || (editing && byId("manager").hidden)) keyboard.focus();
});
picture.onfocus = byId("keyboard").onclick = () => keyboard.focus();

// One drawer is open at a time, since two would leave a phone no room for the page.
const toggles = [...document.querySelectorAll("[aria-controls]")];
for (const pressed of toggles) {
  pressed.addEventListener("click", () => {
    for (const toggle of toggles) {
      const drawer = byId(toggle.getAttribute("aria-controls") ?? "");
      drawer.hidden = toggle !== pressed || !drawer.hidden;
      toggle.ariaExpanded = String(!drawer.hidden);
    }
  });
}

/** @param {"username" | "password"} id */
const sendField = (id) => send({ text: { text: input(id).value, replaces: true, secret: id === "password" } });
// A tap on a button need not take the focus from a field, so only Enter goes by the focus.
byId("send-username").onclick = () => sendField("username");
byId("send-password").onclick = () => sendField("password");
byId("manager").onsubmit = (event) => {
  event.preventDefault();
  const id = document.activeElement?.id;
  if (id === "username" || id === "password") sendField(id);
};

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
