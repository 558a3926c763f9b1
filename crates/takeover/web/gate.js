// What a link shows before the live view and after it, and the person's choice to be asked.
/** @import {Link, WaitingDesk} from "./types.js" */
import { knownSecret, ownSecret, RETURNED } from "./browser.js";
import { byId, PATIENCE_MS, request, sleep, whileDisabled, wordsOf } from "./dom.js";
import { tell } from "./notice.js";
import { showWaiting } from "./waiting.js";

const HERE = location.pathname;
const ASKED = `berth-asks:${HERE}`;
const LOOK_EVERY_MS = 2000;

/** Each state's headline and advice. */
const WORDS = {
  OPEN: ["Take over this browser session", "Once you take control, the agent sees nothing until you hand it back."],
  TAKEN: ["Another browser has this session", "A link works in one browser only. If that is not you, close the session in Berth's console."],
  EXPIRED: ["This link has expired", "Ask the agent for a new one. A session that you had taken stays paused until you press Done there, or resume it in Berth's console."],
  DONE: ["Handed back", "The agent carries on from here."],
  CLOSED: ["This session has ended", "There is nothing left to take over. You can close this page."],
  UNKNOWN: ["Berth does not know this link", "Check that all of it was copied, or ask the agent for a new one."],
  ELSEWHERE: ["Open in another tab", "The session can be shown in one tab at a time."],
  SILENT: ["Berth is not answering", ""],
};
const GUARDED =
  "Someone chose to be asked for this session in another browser. Open the link there, or give your password for Berth. With neither, run berth sessions link on Berth's machine.";

const box = /** @type {HTMLInputElement} */ (byId("asks-first"));
const password = /** @type {HTMLInputElement} */ (byId("berth-password"));
let isOffered = false;

/**
 * Sends one of the link's requests.
 * @param {string} what
 * @param {object} [body]
 * @returns {Promise<Link>}
 */
export const askLink = (what, body) => request(`${HERE}/${what}`, body, { headers: { "berth-browser": knownSecret() } });

export const claim = {
  /** @type {(link: Link) => void} */
  onClaimed: () => {},
  /** @param {{asksFirst?: boolean, toDecline?: boolean}} choice */
  send(choice) {
    if (choice.asksFirst) ownSecret();
    return askLink("claim", { password: password.value, ...choice });
  },
};

/**
 * @param {keyof typeof WORDS} state
 * @param {string} [advice]
 */
export function showGate(state, advice = WORDS[state][1]) {
  for (const id of ["stage", "request", "proof", "asking-first", "claim", "refuse", "terms"]) byId(id).hidden = true;
  [byId("gate").hidden, byId("again").hidden] = [false, state !== "ELSEWHERE"];
  byId("headline").textContent = WORDS[state][0] ?? "";
  byId("advice").textContent = advice ?? "";
  byId("problem").textContent = byId("afterwards").textContent = "";
}

/** @param {Link} link */
function showChoice({ asksFirst }) {
  isOffered = asksFirst !== undefined;
  [byId("asking-first").hidden, box.checked] = [!isOffered, Boolean(asksFirst)];
}

/** @param {Link} link one that is not the person's now */
export function showLink(link) {
  const { state, reason, principal, leftMs, needsPassword, isGuarded, savedAs, wasDeclined } = link;
  if (state === "YOURS") return;
  showGate(state, isGuarded ? GUARDED : wasDeclined ? "The agent is told that you could not do it." : undefined);
  if (state === "DONE") {
    const saved = savedAs && `The login is saved as “${savedAs}”. `;
    const from = /^#console=(\w+)$/.exec(location.hash)?.[1];
    if (from) {
      sessionStorage.setItem(RETURNED, `Handed back. ${saved}`);
      return location.replace(`../#${from}`);
    }
    const isAsked = knownSecret() && sessionStorage.getItem(ASKED) === "true";
    byId("afterwards").textContent = saved + (isAsked ? "Before a payment or a deletion you are asked on this page, in this browser. Keep it open, or come back to it." : "You can close this page.");
  }
  if (state !== "OPEN") return;
  byId("claim").before(byId("asking-first"));
  showChoice(link);
  byId("claim").hidden = byId("refuse").hidden = byId("terms").hidden = false;
  byId("proof").hidden = !needsPassword;
  byId("request").hidden = !reason;
  byId("asker").textContent = principal === "owner" ? "The agent says" : `The agent of ${principal} says`;
  byId("reason").textContent = reason;
  byId("terms").textContent = `The link works in one browser, for ${Math.ceil(leftMs / 60_000)} more min. Check the site's address before you type a password.`;
}

/** @param {Link} link the person's own */
export function leaveGate(link) {
  password.value = "";
  if (byId("stage").hidden) byId("choices").prepend(byId("asking-first"));
  [byId("gate").hidden, byId("stage").hidden] = [true, false];
  showChoice(link);
  if (knownSecret()) sessionStorage.setItem(ASKED, String(box.checked));
}

password.addEventListener("keydown", ({ key }) => key === "Enter" && byId("claim").click());
byId("claim").onclick = () =>
  whileDisabled(byId("claim"), async () => {
    box.disabled = true;
    await claim.send(isOffered ? { asksFirst: box.checked } : {}).then(claim.onClaimed, (error) => (byId("problem").textContent = wordsOf(error)));
    box.disabled = false;
  });

box.onchange = async () => {
  if (byId("stage").hidden) return;
  const asksFirst = box.checked;
  if (asksFirst) ownSecret();
  box.disabled = true;
  try {
    const link = await askLink("choose", { asksFirst });
    if (link.state === "YOURS") leaveGate(link);
  } catch (error) {
    box.checked = !asksFirst;
    tell(wordsOf(error));
  }
  box.disabled = false;
};

/** @type {WaitingDesk} */
const desk = {
  ask: (call, body) => request(`../console/${call}`, { token: knownSecret(), ...body }, call === "decide" ? {} : { patienceMs: PATIENCE_MS.looking }),
  sessionOf: () => undefined,
  takeOver: async () => {},
};

(async () => {
  for (; ; await sleep(LOOK_EVERY_MS)) {
    const waiting = knownSecret() && byId("stage").hidden && (await desk.ask("overview").catch(() => null));
    if (waiting) showWaiting(waiting, desk);
  }
})();
