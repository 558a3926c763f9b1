// What the session's Chrome would ask in a window of its own.
/** @import {Prompt, Scene, Send} from "./types.js" */
import { byId, make, whileDisabled, wordsOf } from "./dom.js";
import { progressOf } from "./notice.js";
import { upload } from "./upload.js";

const MOST_UNFILTERED = 12;

const dialog = /** @type {HTMLDialogElement} */ (byId("prompt"));
let shownKey = "";
/** It is aborted when the prompt that is shown goes. */
let ending = new AbortController();
let underWay = Promise.resolve();
/** @type {number | undefined} The id of the quiet request for a passkey that the person has asked to see. */
let wantedId;

/**
 * @typedef {object} Form
 * @property {string} heading
 * @property {string} [said]
 * @property {Node[]} [fields]
 * @property {string | null} [accept] the button's label; null for none
 * @property {() => object | Promise<object>} [read] the answer; it may throw words for the person
 */

/** Resolves once an answer that takes time, such as an upload, has been sent or given up. */
export const answering = () => underWay;

/** Has the next scene show its prompt anew, since its answer was lost. */
export function forgetPrompt() {
  shownKey = "";
}

/**
 * @param {Pick<Scene, "prompt" | "passkey">} scene
 * @param {Send} send
 */
export function showPrompts({ prompt, passkey }, send) {
  const isOffered = Boolean(passkey?.isQuiet) && passkey?.id !== wantedId;
  byId("use-passkey").hidden = !isOffered;
  byId("use-passkey").onclick = () => {
    wantedId = passkey?.id;
    showPrompts({ prompt, passkey }, send);
  };
  if (prompt || !passkey || isOffered) return show(prompt, send, (answer) => send({ answer }));
  show(passkey, send, (answer) => {
    // A quiet request goes on waiting, as it does beside a field of a browser's own.
    if (answer.accept || !passkey.isQuiet) return send({ passkey: answer });
    wantedId = undefined;
    showPrompts({ passkey }, send);
  });
}

/**
 * @param {Prompt | undefined} prompt
 * @param {Send} send
 * @param {(answer: {promptId: number, accept: boolean}) => unknown} reply
 */
function show(prompt, send, reply) {
  const key = JSON.stringify(prompt ?? null);
  if (key === shownKey) return;
  shownKey = key;
  close();
  if (!prompt) return;

  const { signal } = (ending = new AbortController());
  /** @type {(accept: boolean, more?: object) => void} */
  const answer = (accept, more) => {
    close();
    reply({ promptId: prompt.id, accept, ...more });
  };
  const { heading, said = "", fields = [], accept = "OK", read = () => ({}) } = formFor(prompt, { answer, send, signal });
  byId("asking").textContent = heading;
  Object.assign(byId("said"), { textContent: said, hidden: !said });
  byId("fields").replaceChildren(...fields);
  byId("unfit").textContent = "";
  Object.assign(byId("accept"), { textContent: accept, hidden: accept === null });
  // A key that was meant for the page must not agree to a passkey.
  Object.assign(byId("cancel"), { onclick: () => answer(false), hidden: prompt.kind === "alert", autofocus: prompt.kind.endsWith("passkey") });
  dialog.onkeydown = (event) => void (event.key === "Escape" && answer(false));
  dialog.onsubmit = (event) => {
    event.preventDefault();
    if (accept === null) return;
    underWay = whileDisabled(byId("accept"), async () => {
      try {
        const more = await read();
        if (!signal.aborted) answer(true, more);
      } catch (error) {
        if (!signal.aborted) byId("unfit").textContent = wordsOf(error);
      }
    });
  };
  dialog.show();
}

function close() {
  ending.abort();
  dialog.close();
  byId("fields").replaceChildren();
}

/**
 * @param {Prompt} prompt
 * @param {{answer: (accept: boolean, more: object) => void, send: Send, signal: AbortSignal}} means
 * @returns {Form}
 */
function formFor(prompt, { answer, send, signal }) {
  const { kind, text, value } = prompt;
  const site = prompt.origin || "The page";
  /** @type {(label: string, input: HTMLInputElement) => Node} */
  const labelled = (label, input) => make("label", {}, label, input);
  switch (kind) {
    case "alert":
    case "confirm":
      return { heading: `${site} says`, said: text };
    case "beforeunload":
      return { heading: "Leave this page?", said: "Changes that you made may not be saved.", accept: "Leave" };
    case "resend":
      return {
        heading: "Send the form again?",
        said: "This page is the answer to a form. Reloading it sends the form again, which may repeat a payment or an order.",
        accept: "Send again",
      };
    case "prompt": {
      const input = make("input", { value });
      return { heading: `${site} asks`, said: text, fields: [labelled("Your answer", input)], read: () => ({ text: input.value }) };
    }
    case "login": {
      const name = make("input", { autocomplete: "username", autocapitalize: "none" });
      const password = make("input", { type: "password", autocomplete: "current-password" });
      const fields = [labelled("Username", name), labelled("Password", password)];
      return { heading: `Sign in to ${site}`, said: text, fields, accept: "Sign in", read: () => ({ text: name.value, password: password.value }) };
    }
    case "file":
    case "files": {
      const input = make("input", { type: "file", multiple: kind === "files", required: true });
      const progress = make("div");
      const onProgress = (/** @type {number} */ done, /** @type {number} */ size) => progress.replaceChildren(progressOf("Uploading", done, size));
      const read = () => upload([...(input.files ?? [])], send, { signal, onProgress }).then(() => ({}));
      return { heading: `${site} asks for ${kind === "file" ? "a file" : "files"}`, fields: [labelled("From this device", input), progress], accept: "Upload", read };
    }
    case "passkey": {
      const choices = prompt.options.map(({ label }, index) => make("button", { type: "button", onclick: () => answer(true, { text: String(index) }) }, label));
      const said = "Choose one of the passkeys that Berth keeps. One on your own device cannot be used here.";
      return { heading: `Sign in to ${site} with a passkey`, said, fields: [make("div", { className: "choices few" }, ...choices)], accept: null };
    }
    case "new-passkey": {
      const said = "It is kept in Berth, not on this device. You can sign in with it here, and so can the agent.";
      return { heading: `Make a passkey${text && ` for ${text}`} at ${site}?`, said, accept: "Make passkey" };
    }
    case "select":
      return { heading: text || "Choose one", fields: choicesOf(prompt, (text) => answer(true, { text })), accept: null };
    default: {
      const input = make("input", { type: kind, value });
      return { heading: text || "Choose a value", fields: [labelled("Value", input)], read: () => ({ text: input.value }) };
    }
  }
}

/**
 * @param {Prompt} prompt
 * @param {(number: string) => void} choose
 */
function choicesOf({ options, value }, choose) {
  const buttons = options.map(({ label, group, disabled }, index) => {
    const isChosen = String(index) === value;
    const properties = { disabled, autofocus: isChosen, ariaPressed: String(isChosen), onclick: () => choose(String(index)) };
    return make("button", { type: "button", ...properties }, group ? `${group}: ${label}` : label);
  });
  const list = make("div", { className: "choices" }, ...buttons);
  if (options.length <= MOST_UNFILTERED) return [list];
  const filter = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter" });
  filter.oninput = () => buttons.forEach((it) => (it.hidden = !it.textContent?.toLowerCase().includes(filter.value.toLowerCase())));
  return [filter, list];
}
