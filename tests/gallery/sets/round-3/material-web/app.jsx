import "@material/web/all.js";
import { CITIES, form, main, send, SKILLS } from "../shared.js";

const SAVE = "<md-filled-button>Save</md-filled-button>";
const headline = (words) => `<div slot="headline">${words}</div>`;
const item = (words, attributes = "") => `<md-menu-item ${attributes}>${headline(words)}</md-menu-item>`;
const radio = (name) => `<md-radio id="${name}" name="speed" value="${name}" ${name === "Standard" ? "checked" : ""}></md-radio> <label for="${name}">${name}</label>`;

const PAGES = {
  contact: form(
    `<md-outlined-text-field label="Name" name="name" required></md-outlined-text-field>
    <md-outlined-text-field label="Email" name="email" type="email" supporting-text="We never share it" required></md-outlined-text-field>
    <md-filled-text-field label="Message" name="message" type="textarea" rows="3"></md-filled-text-field>
    <label><md-checkbox name="copy" touch-target="wrapper"></md-checkbox> Send me a copy</label>`,
    SAVE,
  ),
  shipping: form(
    `<md-outlined-select label="City" name="city">${CITIES.map((it) => `<md-select-option value="${it}">${headline(it)}</md-select-option>`).join("")}</md-outlined-select>
    <div role="radiogroup" aria-label="Speed">${["Standard", "Express", "Overnight"].map(radio).join(" ")}</div>`,
    SAVE,
  ),
  settings: `
    <md-tabs><md-primary-tab>Display</md-primary-tab><md-primary-tab>Sound</md-primary-tab></md-tabs>
    <section role="tabpanel"><p><label>Dark theme <md-switch></md-switch></label></p></section>
    <section role="tabpanel" hidden>${form(
      `<label>Volume <md-slider name="volume" value="30" step="5" labeled aria-label="Volume"></md-slider></label>
      <label>Vibrate <md-switch name="vibrate" aria-label="Vibrate"></md-switch></label>`,
      SAVE,
    )}</section>`,
  chips: `
    <h3>Departments</h3>
    <md-chip-set>${SKILLS.map((it) => `<md-filter-chip label="${it}" ${it === "Design" ? "selected" : ""}></md-filter-chip>`).join("")}</md-chip-set>
    <h3>Cities</h3>
    <md-chip-set>${["Oslo", "Paris", "Rome"].map((it) => `<md-input-chip label="${it}"></md-input-chip>`).join("")}</md-chip-set>
    <p><md-filled-button id="apply">Apply</md-filled-button></p>`,
  note: `
    <span style="position: relative">
      <md-outlined-button id="actions">Actions</md-outlined-button>
      <md-menu anchor="actions" has-overflow>
        ${item("Print")}
        <md-sub-menu>${item("Move to", 'slot="item"')}<md-menu slot="menu">${item("Archive")}${item("New folder", 'id="new"')}</md-menu></md-sub-menu>
      </md-menu>
    </span>
    <md-dialog>
      ${headline("Create a folder")}
      <form slot="content" id="folder" method="dialog"><md-filled-text-field label="Folder name" name="name" autofocus></md-filled-text-field></form>
      <div slot="actions"><md-text-button form="folder" value="create">Create</md-text-button><md-text-button form="folder" value="cancel">Cancel</md-text-button></div>
    </md-dialog>`,
};

const page = main(PAGES[location.search.slice(1)]);
const one = (selector) => page.querySelector(selector);
const all = (selector) => [...page.querySelectorAll(selector)];
one("form:not([method])")?.addEventListener("submit", send);
one("md-tabs")?.addEventListener("change", ({ target }) => all("section").forEach((it, index) => (it.hidden = index !== target.activeTabIndex)));
one("#apply")?.addEventListener("click", () =>
  report({ departments: all("md-filter-chip").flatMap((it) => (it.selected ? it.label : [])), cities: all("md-input-chip").map((it) => it.label) }),
);
one("#actions")?.addEventListener("click", () => (one("md-menu").open = !one("md-menu").open));
one("#new")?.addEventListener("close-menu", () => one("md-dialog").show());
one("md-dialog")?.addEventListener("close", ({ target }) => report({ [target.returnValue]: new FormData(one("#folder")).get("name") }));
