import "gridjs/dist/theme/mermaid.css";
import { Grid, h } from "gridjs";
import { SERVERS } from "../shared.js";

const restart = (_, row) => h("button", { onClick: () => report({ restarted: row.cells[0].data }) }, "Restart");
const grid = new Grid({
  columns: ["Name", "Location", "Port", { name: "Actions", sort: false, formatter: restart }],
  data: () => fetch("/slow").then(() => SERVERS.map(({ name, city, port }) => [name, city, port, null])),
  style: { td: { cursor: "pointer" } },
  search: true,
  sort: true,
  pagination: { limit: 6 },
}).render(document.getElementById("app"));
grid.on("rowClick", (_, row) => report({ opened: row.cells[0].data }));
