import "slim-select/styles";
import SlimSelect from "slim-select";
import { CITIES, matches, page, PEOPLE } from "../shared.js";

const options = (labels, chosen = []) => labels.map((it) => `<option ${chosen.includes(it) ? "selected" : ""}>${it}</option>`).join("");
const BLANK = `<option data-placeholder="true"></option>`;
async function search(text) {
  await fetch("/slow");
  return text.length < 2 ? [] : CITIES.filter((it) => matches(it, text)).map((it) => ({ text: it, value: it }));
}
const PAGES = {
  city: { label: "City", html: BLANK + options(CITIES) },
  guests: { label: "Guests", html: `<optgroup label="Staff">${options(PEOPLE.slice(0, 4))}</optgroup><optgroup label="Clients">${options(PEOPLE.slice(4))}</optgroup>`, multiple: true, settings: { closeOnSelect: false } },
  team: { label: "Team", html: options(PEOPLE, PEOPLE.slice(0, 3)), multiple: true, settings: { hideSelected: false } },
  tags: { label: "Tags", html: options(["bug", "design", "docs"]), multiple: true, events: { addable: (text) => text } },
  airport: { label: "Airport", html: BLANK, events: { search } },
};

const { label, html, multiple, settings, events } = PAGES[page];
document.getElementById("app").innerHTML = `<form style="width: 480px; margin: 24px; font-family: sans-serif">
  <p style="text-align: right"><button>Save</button></p>
  <label for="field">${label}</label><select id="field" name="field" ${multiple ? "multiple" : ""}>${html}</select></form>`;
new SlimSelect({ select: "#field", settings, events });
document.forms[0].addEventListener("submit", (event) => {
  event.preventDefault();
  report({ sent: new FormData(event.target).getAll("field").sort() });
});
