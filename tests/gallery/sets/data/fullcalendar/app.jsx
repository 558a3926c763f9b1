import { Calendar } from "fullcalendar";
import dayGrid from "fullcalendar/daygrid";
import interaction from "fullcalendar/interaction";
import list from "fullcalendar/list";
import classic from "fullcalendar/themes/classic";
import "fullcalendar/skeleton.css";
import "fullcalendar/themes/classic/theme.css";
import "fullcalendar/themes/classic/palette.css";

new Calendar(document.getElementById("app"), {
  plugins: [dayGrid, list, interaction, classic],
  initialView: "dayGridMonth",
  initialDate: "2030-05-01",
  headerToolbar: { start: "prev,next", center: "title", end: "dayGridMonth,listMonth" },
  height: 740,
  editable: true,
  selectable: true,
  dayMaxEvents: 2,
  events: [
    { title: "Audit", start: "2030-05-07" },
    { title: "Dentist", start: "2030-06-12T15:30" },
    ...["Budget", "Hiring", "Launch", "Retro"].map((title) => ({ title, start: "2030-05-28" })),
  ],
  eventClick: ({ event }) => report({ opened: event.title }),
  eventDrop: ({ event }) => report({ moved: [event.title, event.startStr] }),
  select: ({ startStr, endStr }) => report({ range: [startStr, endStr] }),
}).render();
