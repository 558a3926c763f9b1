import "datatables.net-dt/css/dataTables.dataTables.css";
import "datatables.net-select-dt/css/select.dataTables.css";
import DataTable from "datatables.net-dt";
import "datatables.net-select-dt";
import { STAFF } from "../shared.js";

const columns = ["Name", "Team", "Office", "Salary"].map((title) => ({ title, data: title.toLowerCase() }));
const page = location.search.slice(1);
const OPTIONS = {
  plain: { columns },
  select: {
    columns: [{ data: null, orderable: false, render: DataTable.render.select() }, ...columns],
    order: [[1, "asc"]],
    select: { style: "multi", selector: "td:first-child" },
  },
  details: { columns: [...columns, { title: "Contact", data: null, orderable: false, defaultContent: "<button>Details</button>" }] },
};

const app = document.getElementById("app");
app.innerHTML = `<main style="width: 900px; margin: 32px; font-family: sans-serif"><h1>Staff</h1><table id="staff" class="display"></table></main>`;
const table = new DataTable("#staff", { data: STAFF, ...OPTIONS[page] });

table.on("draw", () => {
  const names = table.rows({ page: "current" }).data().pluck("name").toArray();
  report({ first: names[0], shown: names.length, page: table.page() + 1 });
});
table.on("select deselect", () => report({ selected: table.rows({ selected: true }).data().pluck("name").toArray().sort() }));
table.on("click", "tbody button", ({ target }) => {
  const row = table.row(target.closest("tr"));
  if (row.child.isShown()) row.child.hide();
  else row.child(`Extension ${2100 + row.index()}`).show();
});
