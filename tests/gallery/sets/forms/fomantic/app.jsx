import $ from "./jquery.js";
import "fomantic-ui-css/semantic.css";
import "fomantic-ui-css/semantic.js";
import { COUNTRIES, send, TOPPINGS } from "../shared.js";

const options = (labels) => `<option value="">Choose</option>${labels.map((it) => `<option value="${it}">${it}</option>`).join("")}`;
const field = (label, html) => `<div class="field"><label>${label}</label>${html}</div>`;
const form = (...fields) => `<form class="ui form">${fields.join("")}<button class="ui primary button">Save</button></form>`;

const PAGES = {
  country: form(field("Country", `<select class="ui search dropdown" name="country">${options(COUNTRIES)}</select>`)),
  toppings: form(field("Toppings", `<select class="ui fluid dropdown" name="toppings" multiple>${options(TOPPINGS)}</select>`)),
  date: form(field("Arrival", `<div class="ui calendar"><div class="ui input left icon"><i class="calendar icon"></i><input name="arrival" value="2030-03-04"></div></div>`)),
  boxes: form(
    `<div class="field"><div class="ui toggle checkbox"><input type="checkbox" name="newsletter"><label>Newsletter</label></div></div>`,
    ...["Weekly", "Monthly"].map((it) => `<div class="field"><div class="ui radio checkbox"><input type="radio" name="pace" value="${it}"><label>${it}</label></div></div>`),
    field("Rating", `<div class="ui yellow rating" data-icon="star" data-max-rating="5"></div>`),
  ),
  menu: `
    <div class="ui menu"><div class="ui dropdown item">Account <i class="dropdown icon"></i>
      <div class="menu"><div class="item">Profile</div><div class="item" data-value="close">Close account</div></div>
    </div></div>
    <div class="ui tiny modal">
      <div class="header">Are you sure?</div>
      <div class="actions"><div class="ui deny button">No</div><div class="ui positive button">Yes</div></div>
    </div>`,
};

$("#app").html(`<main class="ui text container" style="padding-top: 32px">${PAGES[location.search.slice(1)]}</main>`);
$("form").on("submit", send);
$("select.dropdown").dropdown();
$(".ui.checkbox").checkbox();
$(".ui.rating").rating({ onRate: (rating) => report({ rating }) });
$(".ui.calendar").calendar({ type: "date", formatter: { date: "YYYY-MM-DD" } });
const modal = $(".ui.modal").modal({ onApprove: () => report({ closed: true }) });
$(".dropdown.item").dropdown({ on: "hover", action: "hide", onChange: (value) => value === "close" && modal.modal("show") });
