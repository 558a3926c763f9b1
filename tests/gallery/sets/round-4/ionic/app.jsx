import "@ionic/core/css/ionic.bundle.css";
import { send } from "../shared.js";

const each = (labels, markup) => labels.map(markup).join("");
const options = (labels) => each(labels, (it) => `<ion-select-option value="${it}">${it}</ion-select-option>`);
const form = (...fields) => `<form><ion-list>${each(fields, (it) => `<ion-item>${it}</ion-item>`)}</ion-list><ion-button type="submit">Save</ion-button></form>`;

const PAGES = {
  profile: form(
    `<ion-input name="name" label="Full name" label-placement="floating"></ion-input>`,
    `<ion-textarea name="bio" label="About you" label-placement="stacked"></ion-textarea>`,
    `<ion-toggle name="push">Push notifications</ion-toggle>`,
    `<ion-checkbox name="newsletter" checked>Newsletter</ion-checkbox>`,
    `<ion-range name="distance" label="Distance" min="0" max="50" step="5" value="10" pin></ion-range>`,
  ),
  pizza: form(
    `<ion-select name="size" label="Size" interface="popover" placeholder="Select one">${options(["Small", "Medium", "Large"])}</ion-select>`,
    `<ion-select name="crust" label="Crust" interface="action-sheet" value="Classic">${options(["Classic", "Thin", "Stuffed"])}</ion-select>`,
  ),
  toppings: form(`<ion-select name="toppings" label="Toppings" multiple>${options(["Basil", "Ham", "Mushrooms", "Olives"])}</ion-select>`),
  delivery: form(`<ion-datetime name="day" presentation="date" value="2031-03-04" max="2035-12-31"></ion-datetime>`),
  stops: `<ion-list><ion-reorder-group disabled="false">
    ${each(["Bakery", "Library", "Pharmacy", "Station"], (it) => `<ion-reorder><ion-item><ion-label>${it}</ion-label></ion-item></ion-reorder>`)}
    </ion-reorder-group></ion-list>`,
  orders: `<ion-segment value="open">
      <ion-segment-button value="open" content-id="open"><ion-label>Open</ion-label></ion-segment-button>
      <ion-segment-button value="past" content-id="past"><ion-label>Past</ion-label></ion-segment-button>
    </ion-segment>
    <ion-segment-view>
      <ion-segment-content id="open"><p>Nothing is on its way.</p></ion-segment-content>
      <ion-segment-content id="past"><ion-accordion-group>
        ${each(["Order 2041", "Order 2042"], (it, at) => `<ion-accordion value="${it}">
          <ion-item slot="header"><ion-label>${it}</ion-label></ion-item>
          <div slot="content" class="ion-padding">Signed for by ${["Dana Katz", "Femi Okoro"][at]}</div></ion-accordion>`)}
      </ion-accordion-group></ion-segment-content>
    </ion-segment-view>`,
  playlist: `<h2>Road trip</h2><ion-button id="manage">Manage</ion-button><ion-action-sheet trigger="manage" header="Playlist"></ion-action-sheet><ion-alert header="New title"></ion-alert>`,
};

await import(new URL("modules/@ionic/core/dist/ionic/ionic.esm.js", location).href);
const app = document.getElementById("app");
app.innerHTML = `<ion-app>
  <ion-header><ion-toolbar><ion-title>Corner Shop</ion-title></ion-toolbar></ion-header>
  <ion-content class="ion-padding">${PAGES[location.search.slice(1)]}</ion-content></ion-app>`;
app.addEventListener("submit", send);
app.addEventListener("ionReorderEnd", ({ detail, target }) => {
  detail.complete();
  requestAnimationFrame(() => report({ stops: [...target.querySelectorAll("ion-label")].map((it) => it.textContent) }));
});

const [sheet, prompt] = app.querySelectorAll("ion-action-sheet, ion-alert");
if (sheet) {
  sheet.buttons = [{ text: "Share" }, { text: "Rename", handler: () => void prompt.present() }, { text: "Close", role: "cancel" }];
  prompt.inputs = [{ name: "title", placeholder: "Title", value: "Road trip" }];
  prompt.buttons = [{ text: "Cancel", role: "cancel" }, { text: "OK", handler: ({ title }) => void report({ title }) }];
}
