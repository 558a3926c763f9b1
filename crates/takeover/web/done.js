// Handing back. Done waits for what the person has set going, and asks before anything could be lost.
/** @import {Link} from "./types.js" */
import { byId, sleep, whileDisabled, wordsOf } from "./dom.js";
import { askLink, claim } from "./gate.js";

const ASK_AGAIN_MS = 300;
/** Most hand-backs take less, and need no word of waiting. */
const SILENT_MS = 700;
const WAITING = "The page is still sending or loading. The session goes back when it has finished.";

/**
 * @typedef {object} Stage
 * @property {() => Promise<boolean>} sync resolves once all input has reached the page; false if some may be lost
 * @property {() => string} loginName
 * @property {(link: Link) => void} show
 * @property {(words: string) => void} tell
 */

/**
 * Shows a question in the bar below Done. The page stays in view, and can be used meanwhile.
 * @param {string} words
 * @param {string} yes the label of the button that goes on
 * @returns {Promise<boolean>}
 */
function ask(words, yes) {
  byId("doubt").textContent = words;
  byId("go-on").textContent = yes;
  byId("question").hidden = false;
  return new Promise((answer) => {
    byId("go-on").onclick = () => answer(true);
    byId("stay").onclick = () => answer(false);
  });
}

/**
 * Returns once the session has gone back, or the person has chosen to keep it.
 * @param {Stage} stage
 */
async function handBack({ sync, loginName, show, tell }) {
  const wishes = { withoutWaiting: false, hasWaited: false };
  /** The name that the person has agreed to save over. */
  let replaced = "";
  /** @type {Promise<boolean> | null} */
  let impatience = null;
  /**
   * Waits for `event`, and lets the person end the wait.
   * @param {Promise<unknown>} event
   * @returns {Promise<boolean>} false if they keep the session
   */
  const waitFor = (event) => {
    impatience ??= ask(WAITING, "Don't wait").then((goesOn) => (wishes.withoutWaiting = goesOn));
    return Promise.race([impatience, event.then(() => true)]);
  };

  // A file or a key that is still on its way to Berth would be overtaken by the request.
  const synced = sync();
  const isSlow = await Promise.race([synced.then(() => false), sleep(SILENT_MS).then(() => true)]);
  if (isSlow && !(await waitFor(synced))) return;
  if (!wishes.withoutWaiting && !(await synced)) {
    return tell("The connection was lost, so your last input may not have arrived. Check the page, then press Done again.");
  }

  for (;;) {
    const saveAs = loginName();
    const link = await askLink("done", { ...wishes, saveAs, replaces: saveAs === replaced });
    if (link.state !== "YOURS") return show(link);
    if (link.obstacle === "SENDING") {
      wishes.hasWaited = true;
      if (!(await waitFor(sleep(ASK_AGAIN_MS)))) return;
      continue;
    }
    impatience = null;
    if (link.obstacle === "NAME_TAKEN") {
      if (!(await ask(`There is already a saved login named “${saveAs}”. Replace it with this one?`, "Replace"))) return;
      replaced = saveAs;
    } else {
      if (!(await ask("The sign-in may not be complete. Check the page before you save the login.", "Save anyway"))) return;
      wishes.withoutWaiting = true;
    }
    byId("question").hidden = true;
  }
}

/** @param {Stage} stage */
export function setUpDone(stage) {
  const button = /** @type {HTMLButtonElement} */ (byId("done"));
  button.onclick = async () => {
    [button.disabled, button.ariaBusy] = [true, "true"];
    stage.tell("");
    await handBack(stage).catch((error) => stage.tell(wordsOf(error)));
    [button.disabled, button.ariaBusy, byId("question").hidden] = [false, null, true];
  };
}

/**
 * Sets up **I can't do this**, before the link is claimed and after.
 * @param {(link: Link) => void} show
 */
export function setUpDecline(show) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("declining"));
  byId("refuse").onclick = byId("give-up").onclick = () => dialog.showModal();
  byId("go-back").onclick = () => dialog.close();
  const decline = async () => {
    byId("undeclined").textContent = "";
    const claimed = byId("stage").hidden ? await claim.send({ toDecline: true }) : null;
    const message = /** @type {HTMLTextAreaElement} */ (byId("message")).value.toWellFormed();
    const link = claimed && claimed.state !== "YOURS" ? claimed : await askLink("done", { declines: true, message });
    dialog.close();
    show(link);
  };
  dialog.onsubmit = (event) => {
    event.preventDefault();
    whileDisabled(byId("decline"), () => decline().catch((error) => (byId("undeclined").textContent = wordsOf(error))));
  };
}
