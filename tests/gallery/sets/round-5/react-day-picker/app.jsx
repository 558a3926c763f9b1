import "react-day-picker/style.css";
import { useRef, useState } from "react";
import { DayPicker } from "react-day-picker";
import { createRoot } from "react-dom/client";
import { dayOf, page } from "../shared.js";

const MARCH = new Date(2031, 2);

function Calendar({ result = dayOf, ...props }) {
  const [selected, setSelected] = useState();
  return <><DayPicker mode="single" defaultMonth={MARCH} selected={selected} onSelect={setSelected} {...props} /><button onClick={() => report({ sent: result(selected) })}>Save</button></>;
}

function Deadline() {
  const dialog = useRef();
  const [day, setDay] = useState("");
  const pick = (date) => {
    setDay(dayOf(date));
    dialog.current.close();
  };
  return (
    <>
      <label>Deadline <input value={day} onChange={(event) => setDay(event.target.value)} /></label>
      <button onClick={() => dialog.current.showModal()}>Open calendar</button> <button onClick={() => report({ sent: day })}>Save</button>
      <dialog ref={dialog}><DayPicker mode="single" defaultMonth={MARCH} onSelect={pick} /></dialog>
    </>
  );
}

const PAGES = {
  visit: <Calendar animate disabled={{ dayOfWeek: [0, 6] }} />,
  birthday: <Calendar captionLayout="dropdown" defaultMonth={new Date(2000, 0)} startMonth={new Date(1940, 0)} endMonth={new Date(2020, 11)} />,
  stay: <Calendar mode="range" numberOfMonths={2} result={({ from, to }) => [from, to].map(dayOf)} />,
  shifts: <Calendar mode="multiple" result={(days) => days.map(dayOf).sort()} />,
  deadline: <Deadline />,
};
createRoot(document.getElementById("app")).render(PAGES[page]);
