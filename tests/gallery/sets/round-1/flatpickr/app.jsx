import "flatpickr/dist/flatpickr.css";
import flatpickr from "flatpickr";
import { page, send, show } from "../shared.js";

const PAGES = {
  due: ["Due date", { defaultDate: "2031-03-10", altInput: true, altFormat: "F j, Y" }],
  birth: ["Date of birth", { defaultDate: "2000-01-01" }],
  holiday: ["Holiday", { mode: "range", minDate: "2031-07-01", maxDate: "2031-08-31", showMonths: 2 }],
  visit: ["Appointment", { enableTime: true, dateFormat: "Y-m-d H:i", defaultDate: "2031-03-10 09:00" }],
  invoice: ["Invoice date", { allowInput: true, dateFormat: "d/m/Y", defaultDate: "10/03/2031" }],
};
const [label, settings] = PAGES[page()];
const app = show(`<form><label>${label} <input name="date" size="30"></label> <button>Save</button></form>`);
const picker = flatpickr("[name=date]", settings);
app.addEventListener("submit", (event) => {
  send(event);
  report({ picked: picker.selectedDates.map((it) => flatpickr.formatDate(it, "Y-m-d")) });
});
