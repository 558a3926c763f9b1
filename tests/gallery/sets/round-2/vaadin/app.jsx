import "@vaadin/vaadin-lumo-styles/dist/lumo.css";
import "@vaadin/button";
import "@vaadin/checkbox";
import "@vaadin/combo-box";
import "@vaadin/confirm-dialog";
import "@vaadin/date-picker";
import "@vaadin/grid";
import "@vaadin/grid/vaadin-grid-selection-column.js";
import "@vaadin/grid/vaadin-grid-sort-column.js";
import "@vaadin/menu-bar";
import "@vaadin/multi-select-combo-box";
import "@vaadin/select";
import "@vaadin/text-field";
import "@vaadin/time-picker";
import { CITIES, LANGUAGES, STAFF } from "../shared.js";

const SAVE = `<vaadin-button theme="primary">Save</vaadin-button>`;
const PAGES = {
  order: `
    <vaadin-text-field id="recipient" label="Recipient"></vaadin-text-field>
    <vaadin-select id="shipping" label="Shipping"></vaadin-select>
    <vaadin-checkbox id="gift" label="Gift wrap"></vaadin-checkbox>${SAVE}`,
  combos: `
    <vaadin-combo-box id="city" label="City"></vaadin-combo-box>
    <vaadin-multi-select-combo-box id="languages" label="Languages" style="width: 360px"></vaadin-multi-select-combo-box>${SAVE}`,
  meeting: `
    <vaadin-date-picker id="date" label="Meeting date" value="2031-03-10"></vaadin-date-picker>
    <vaadin-time-picker id="time" label="Start time" step="1800"></vaadin-time-picker>${SAVE}`,
  grid: `
    <vaadin-grid style="flex: 1">
      <vaadin-grid-selection-column></vaadin-grid-selection-column>
      ${["name", "team", "office", "salary"].map((path) => `<vaadin-grid-sort-column path="${path}"></vaadin-grid-sort-column>`).join("")}
    </vaadin-grid>`,
  menu: `
    <vaadin-menu-bar style="flex: 1"></vaadin-menu-bar>
    <vaadin-confirm-dialog header="Move this report?" cancel-button-visible confirm-text="Move it">Its links will stop working.</vaadin-confirm-dialog>`,
};

const app = document.getElementById("app");
app.innerHTML = `<main style="display: flex; align-items: baseline; gap: 16px; width: 900px; margin: 32px">${PAGES[location.search.slice(1)]}</main>`;
const on = (selector, event, listener) => app.querySelector(selector)?.addEventListener(event, listener);
const item = (text, ...children) => ({ text, children: children.length ? children : undefined });

const ITEMS = {
  "#shipping": ["Standard", "Express", "Overnight"].map((label) => ({ label, value: label })),
  "#city": CITIES,
  "#languages": LANGUAGES,
  "vaadin-grid": STAFF,
  "vaadin-menu-bar": [item("View"), item("Organise", item("Duplicate"), item("Move to", item("Projects"), item("Archive")))],
};
for (const [selector, items] of Object.entries(ITEMS)) Object.assign(app.querySelector(selector) ?? {}, { items });

on("vaadin-button", "click", () => {
  const fields = [...app.querySelectorAll("main > [id]")];
  report({ sent: Object.fromEntries(fields.map((it) => [it.id, it.selectedItems ?? it.checked ?? it.value])) });
});
on("vaadin-grid", "selected-items-changed", ({ detail }) => report({ selected: detail.value.map(({ name }) => name) }));
on("vaadin-grid", "sorter-changed", ({ target }) => target.direction && report({ sorted: `${target.path} ${target.direction}` }));

let folder;
on("vaadin-menu-bar", "item-selected", ({ detail }) => {
  folder = detail.value.text;
  app.querySelector("vaadin-confirm-dialog").opened = ["Projects", "Archive"].includes(folder);
});
on("vaadin-confirm-dialog", "confirm", () => report({ movedTo: folder }));
