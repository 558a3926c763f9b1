// What opens beside the picture: the fields for a password manager, for pasting, and for a login's name.
/** @import {Send} from "./types.js" */
/** @import {Keyboard} from "./keyboard.js" */
import { byId } from "./dom.js";
import { onPaste } from "./keyboard.js";
import { tell } from "./notice.js";

const NAME = `berth-login:${location.pathname}`;
/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (byId(id));

export const loginName = () => input("name").value.trim();

/** @param {Element} element */
export const isInDrawer = (element) => byId("drawers").contains(element);

/**
 * Opens one drawer, or none. Two would leave a phone no room for the page.
 * @param {string | null} id
 */
function open(id) {
  for (const drawer of /** @type {HTMLElement[]} */ ([...byId("drawers").children])) {
    drawer.hidden = drawer.id !== id;
    document.querySelector(`[aria-controls=${drawer.id}]`)?.setAttribute("aria-expanded", String(!drawer.hidden));
  }
}

/**
 * @param {Send} send
 * @param {Keyboard} keyboard
 */
export function setUpDrawers(send, keyboard) {
  for (const toggle of document.querySelectorAll("[aria-controls]")) {
    toggle.addEventListener("click", () => {
      open(toggle.ariaExpanded === "true" ? null : toggle.getAttribute("aria-controls"));
      // Otherwise the name would be typed into the session's page.
      if (!byId("saving").hidden) input("name").focus();
    });
  }

  /** @param {"username" | "password"} id */
  const sendField = (id) => send({ text: { text: input(id).value.toWellFormed(), replaces: true, secret: id === "password" } });
  // A tap on a button need not take the focus from a field, so only Enter goes by the focus.
  byId("send-username").onclick = () => sendField("username");
  byId("send-password").onclick = () => sendField("password");
  byId("manager").onsubmit = (event) => {
    event.preventDefault();
    const id = document.activeElement?.id;
    if (id === "username" || id === "password") sendField(id);
  };

  /** @param {string} text */
  const paste = (text) => {
    input("pasted").value = "";
    if (!byId("pasting").hidden) open(null);
    keyboard.paste(text);
    keyboard.focus();
  };
  onPaste(input("pasted"), paste);
  byId("paste").onclick = async () => {
    if (!byId("pasting").hidden) return open(null);
    const text = await navigator.clipboard?.readText().catch(() => undefined);
    if (text) return paste(text);
    if (text === "") return tell("Your clipboard has no text.");
    open("pasting");
    input("pasted").focus();
  };

  const keepName = () => sessionStorage.setItem(NAME, input("name").value);
  /** @param {Event} event */
  const confirm = (event) => {
    event.preventDefault();
    open(null);
    tell(loginName() ? `The login will be saved as “${loginName()}” when you press Done.` : "The login will not be saved.");
    keepName();
  };
  input("name").oninput = keepName;
  byId("saving").onsubmit = confirm;
  byId("unsave").onclick = (event) => {
    input("name").value = "";
    confirm(event);
  };
  try {
    input("name").value = sessionStorage.getItem(NAME) ?? "";
  } catch {
    // A browser that keeps no site data forgets the name with the page.
  }
}
