import "tom-select/dist/css/tom-select.default.css";
import TomSelect from "tom-select";
import { CITIES, findStaff, LANGUAGES, send } from "../shared.js";

const options = (labels, chosen = []) => labels.map((it) => `<option ${chosen.includes(it) ? "selected" : ""}>${it}</option>`).join("");
const select = (html, more = "") => `<select id="field" name="value" autocomplete="off" ${more}>${html}</select>`;

const [label, field, settings] = {
  single: ["Destination", select(`<option value="">Select a city...</option>${options(CITIES)}`), {}],
  multiple: ["Languages", select(options(LANGUAGES), "multiple"), {}],
  remove: ["Stops", select(options(CITIES, ["Berlin", "Prague", "Vienna"]), "multiple"), { plugins: ["remove_button"] }],
  tags: ["Tags", `<input id="field" name="value" value="travel" autocomplete="off">`, { create: true, persist: false }],
  remote: [
    "Assignee",
    select("", `placeholder="Search for a person..."`),
    { valueField: "name", labelField: "name", searchField: "name", load: (words, done) => findStaff(words).then(done) },
  ],
}[location.search.slice(1)];

const app = document.getElementById("app");
app.innerHTML = `
  <form style="display: flex; align-items: end; gap: 16px; margin: 32px; font-family: sans-serif">
    <div style="width: 420px"><label for="field">${label}</label>${field}</div>
    <button>Save</button>
  </form>`;
app.querySelector("form").addEventListener("submit", send);
new TomSelect("#field", settings);
