// The bars around the picture: the agent's reason, the address, the tabs, and a field's suggestions.
/** @import {Scene, Send} from "./types.js" */
import { byId, fill, make } from "./dom.js";

const address = /** @type {HTMLInputElement} */ (byId("address"));
let url = "";

/**
 * @param {Send} send
 * @param {() => void} toPage gives the keys to the page
 */
export function setUpToolbar(send, toPage) {
  for (const id of ["back", "forward", "reload"]) byId(id).onclick = () => send({ step: id.toUpperCase() });
  byId("new-tab").onclick = () => {
    send({ newTab: true });
    address.focus();
    address.value = "";
  };
  address.onfocus = () => address.select();
  // A click into the field selects all of it, as in a browser.
  address.onmousedown = (event) => {
    if (document.activeElement === address) return;
    event.preventDefault();
    address.focus();
    address.select();
  };
  address.onblur = () => (address.value = url);
  address.onkeydown = ({ key }) => void (key === "Escape" && address.blur());
  byId("going").onsubmit = (event) => {
    event.preventDefault();
    if (address.value.trim()) send({ address: address.value.toWellFormed() });
    address.blur();
    address.value = url;
    if (!matchMedia("(pointer: coarse)").matches) toPage();
  };

  const [task, reason] = [byId("task"), /** @type {Element} */ (byId("task").firstElementChild)];
  task.onclick = () => (task.ariaExpanded = String(task.ariaExpanded !== "true"));
  new ResizeObserver(() => task.classList.toggle("long", task.ariaExpanded === "true" || reason.scrollHeight > reason.clientHeight + 1)).observe(reason);
  new ResizeObserver(showActiveTab).observe(byId("tabs"));
}

function showActiveTab() {
  byId("tabs").querySelector("span:has([aria-current])")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/**
 * @param {Scene} scene
 * @param {Send} send
 */
export function showToolbar(scene, send) {
  const origin = scene.tabs[scene.active]?.origin ?? "";
  byId("origin").textContent = origin || "No site";
  byId("insecure").hidden = !origin.startsWith("http:");
  url = scene.url;
  if (document.activeElement !== address) address.value = url;
  byId("back").toggleAttribute("disabled", !scene.canGoBack);
  byId("forward").toggleAttribute("disabled", !scene.canGoForward);
  byId("room").classList.toggle("loading", scene.loading);
  fill(byId("tabs"), [scene.tabs, scene.active], () => {
    queueMicrotask(showActiveTab);
    return scene.tabs.map(({ title, origin }, index) => {
      const name = (origin && title) || origin || "Blank tab";
      const ariaCurrent = index === scene.active ? "page" : null;
      const tab = make("button", { className: "clipped", ariaCurrent, onclick: () => send({ showTab: index }) }, name);
      const close = make("button", { ariaLabel: `Close ${name}`, onclick: () => send({ closeTab: index }) }, "×");
      return make("span", {}, tab, scene.tabs.length > 1 ? close : "");
    });
  });
}

/**
 * @param {string[]} suggestions
 * @param {(text: string) => void} choose
 */
export function showSuggestions(suggestions, choose) {
  // The focus stays in the hidden field, or a phone's keyboard would close.
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  fill(byId("suggestions"), suggestions, () => suggestions.map((text) => make("button", { onmousedown, onclick: () => choose(text) }, text)));
}
