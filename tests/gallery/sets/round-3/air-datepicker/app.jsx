import AirDatepicker from "air-datepicker";
import "air-datepicker/air-datepicker.css";
import english from "air-datepicker/locale/en";
import { main, send } from "../shared.js";

const PAGES = {
  delivery: ["Delivery date", { autoClose: true }],
  birthday: ["Date of birth", { autoClose: true, startDate: new Date(2000, 0, 1) }],
  stay: ["Dates of stay", { range: true, multipleDatesSeparator: " - ", autoClose: true }],
  meeting: ["Meeting", { timepicker: true, timeFormat: "HH:mm", minutesStep: 5, startDate: new Date(2031, 2, 1, 9) }],
  shifts: ["Shifts", { inline: true, multipleDates: true, selectedDates: [new Date(2031, 2, 10)] }],
};

const [label, options] = PAGES[location.search.slice(1)];
main(`<form><label for="when">${label}</label> <input id="when" name="when" size="32" readonly> <button>Save</button></form>`).addEventListener("submit", send);
new AirDatepicker("#when", { locale: english.default ?? english, startDate: new Date(2031, 2, 1), ...options });
