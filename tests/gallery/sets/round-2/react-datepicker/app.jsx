import "react-datepicker/dist/react-datepicker.css";
import { useState } from "react";
import DatePicker from "react-datepicker";
import { createRoot } from "react-dom/client";

const START = new Date(2031, 4, 12, 9, 0);
const { label, ...options } = {
  day: { label: "Delivery date" },
  range: { label: "Stay", selectsRange: true, monthsShown: 2, openToDate: START },
  birth: { label: "Date of birth", showMonthDropdown: true, showYearDropdown: true, dropdownMode: "select" },
  time: { label: "Appointment", showTimeSelect: true, dateFormat: "MMMM d, yyyy h:mm aa" },
  month: { label: "Billing month", showMonthYearPicker: true, dateFormat: "MM/yyyy" },
}[location.search.slice(1)];

/** Local time, as in `2031-05-12 09:00:00`. */
const written = (date) => date?.toLocaleString("sv-SE");

function Form() {
  const [value, setValue] = useState(options.selectsRange ? [null, null] : START);
  const dates = options.selectsRange ? { startDate: value[0], endDate: value[1] } : { selected: value };
  function save(event) {
    event.preventDefault();
    report({ saved: [value].flat().map(written).join(" to ") });
  }
  return (
    <form onSubmit={save} style={{ display: "flex", gap: 12, margin: "32px 200px", fontFamily: "sans-serif" }}>
      <label htmlFor="date">{label}</label>
      <div><DatePicker id="date" onChange={setValue} {...dates} {...options} /></div>
      <button>Save</button>
    </form>
  );
}

createRoot(document.getElementById("app")).render(<Form />);
