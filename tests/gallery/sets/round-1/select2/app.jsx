import "select2/dist/css/select2.css";
import $ from "jquery";
import addSelect2 from "select2";
import { CITIES, findColleagues, LANGUAGES, page, send, show } from "../shared.js";

addSelect2(window, $);

const options = (names, ...chosen) => names.map((name) => `<option ${chosen.includes(name) ? "selected" : ""}>${name}</option>`).join("");
const ajax = {
  delay: 250,
  transport({ data }, succeed) {
    findColleagues(data.term).then((names) => succeed({ results: names.map((text) => ({ id: text, text })) }));
    return {};
  },
};
const ZONES = `<optgroup label="Europe">${options(["Lisbon", "Helsinki"])}</optgroup><optgroup label="Asia">${options(["Dubai", "Seoul"])}</optgroup>`;

const PAGES = {
  city: ["Destination", `name="city"`, `<option></option>${options(CITIES)}`, { placeholder: "Select a city" }],
  zone: ["Time zone", `name="zone"`, ZONES, { minimumResultsForSearch: Infinity }],
  languages: ["Languages", `name="languages[]" multiple`, options(LANGUAGES, "English"), {}],
  owner: ["Owner", `name="owner"`, options(["Peter Lund"]), { minimumInputLength: 2, ajax }],
  labels: ["Labels", `name="labels[]" multiple`, options(["bug", "design", "question"], "bug"), { tags: true }],
};
const [label, attributes, choices, settings] = PAGES[page()];
show(`<form><label for="field">${label}</label> <select id="field" ${attributes} style="width: 360px">${choices}</select> <button>Save</button></form>`);
$("#field").select2(settings);
$("form").on("submit", send);
