import { setBasePath } from "@shoelace-style/shoelace";
import "@shoelace-style/shoelace/dist/themes/light.css";
import { COUNTRIES, send, TOPPINGS } from "../shared.js";

const options = (labels) => labels.map((it) => `<sl-option value="${it.replaceAll(" ", "_")}">${it}</sl-option>`).join("");
const form = (html) => `<form style="display: grid; gap: 16px">${html}<sl-button type="submit" variant="primary">Save</sl-button></form>`;
const item = (name, ...children) => `<sl-tree-item id="${name}">${name}${children.join("")}</sl-tree-item>`;

const PAGES = {
  selects: form(`
    <sl-select label="Country" name="country">${options(COUNTRIES)}</sl-select>
    <sl-select label="Toppings" name="toppings" multiple clearable>${options(TOPPINGS)}</sl-select>`),
  profile: form(`
    <sl-input label="Name" name="name" value="Guest" clearable></sl-input>
    <sl-input label="Born" name="born" type="date"></sl-input>
    <sl-range label="Volume" name="volume"></sl-range>
    <sl-radio-group label="Plan" name="plan" value="free"><sl-radio value="free">Free</sl-radio><sl-radio value="team">Team</sl-radio></sl-radio-group>
    <sl-switch name="newsletter">Newsletter</sl-switch>`),
  colour: form(`<sl-color-picker label="Accent" name="accent" value="#4a90e2"></sl-color-picker>`),
  menu: `
    <sl-dropdown>
      <sl-button slot="trigger" caret>File</sl-button>
      <sl-menu>
        <sl-menu-item>Print</sl-menu-item>
        <sl-menu-item>Share<sl-menu slot="submenu"><sl-menu-item>By link</sl-menu-item><sl-menu-item value="mail">By mail</sl-menu-item></sl-menu></sl-menu-item>
      </sl-menu>
    </sl-dropdown>
    <sl-dialog label="Send a copy">${form(`<sl-input label="Address" name="address" autofocus></sl-input>`)}</sl-dialog>`,
  tree: `<sl-tree>${item("Photos", item("beach.jpg"))}${item("Documents", item("Taxes", item("2029.pdf"), item("2030.pdf")))}</sl-tree>`,
};

setBasePath("modules/@shoelace-style/shoelace/dist");
const app = document.getElementById("app");
app.innerHTML = `<main style="width: 480px; margin: 32px; font-family: var(--sl-font-sans)">${PAGES[location.search.slice(1)]}</main>`;
app.querySelector("form")?.addEventListener("submit", send);
app.addEventListener("sl-select", ({ detail }) => detail.item.value === "mail" && app.querySelector("sl-dialog").show());
app.addEventListener("sl-selection-change", ({ detail }) => report({ selected: detail.selection.map(({ id }) => id) }));
