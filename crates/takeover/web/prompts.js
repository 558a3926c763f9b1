// What the session's Chrome would ask in a window of its own.
/** @import {Prompt, Send} from "./types.js" */
import { byId, make } from "./dom.js";

const MOST_FILE_BYTES = 20e6;
const MOST_UNFILTERED = 12;

const dialog = /** @type {HTMLDialogElement} */ (byId("prompt"));
let shownKey = "";

/**
 * @typedef {object} Form
 * @property {string} heading
 * @property {string} [said]
 * @property {Node[]} [fields]
 * @property {string | null} [accept] the button's label; null for none
 * @property {() => object | Promise<object>} [read] the answer; it may throw words for the person
 */

/**
 * @param {Prompt | undefined} prompt
 * @param {Send} send
 */
export function showPrompt(prompt, send) {
  const key = JSON.stringify(prompt ?? null);
  if (key === shownKey) return;
  shownKey = key;
  if (!prompt) return dialog.close();

  /** @type {(accept: boolean, more?: object) => void} */
  const answer = (accept, more) => {
    send({ answer: { promptId: prompt.id, accept, ...more } });
    dialog.close();
    byId("fields").replaceChildren();
  };
  const { heading, said = "", fields = [], accept = "OK", read = () => ({}) } = formFor(prompt, answer);
  byId("asking").textContent = heading;
  Object.assign(byId("said"), { textContent: said, hidden: !said });
  byId("fields").replaceChildren(...fields);
  byId("unfit").textContent = "";
  Object.assign(byId("accept"), { textContent: accept, hidden: accept === null });
  Object.assign(byId("cancel"), { onclick: () => answer(false), hidden: prompt.kind === "alert" });
  dialog.oncancel = () => answer(false);
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    try {
      if (accept !== null) answer(true, await read());
    } catch (error) {
      byId("unfit").textContent = error instanceof Error ? error.message : "";
    }
  };
  dialog.close();
  dialog.showModal();
}

/**
 * @param {Prompt} prompt
 * @param {(accept: boolean, more: object) => void} answer
 * @returns {Form}
 */
function formFor(prompt, answer) {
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
      const read = async () => ({ files: await encoded([...(input.files ?? [])]) });
      return { heading: `${site} asks for ${kind === "file" ? "a file" : "files"}`, fields: [labelled("From this device", input)], accept: "Upload", read };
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

/** @param {File[]} files */
function encoded(files) {
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_FILE_BYTES) throw new Error("That is over 20 MB. Choose smaller files.");
  /** @param {File} file */
  const encode = (file) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve({ name: file.name, content: String(reader.result).split("base64,")[1] ?? "" });
      reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
      reader.readAsDataURL(file);
    });
  return Promise.all(files.map(encode));
}
