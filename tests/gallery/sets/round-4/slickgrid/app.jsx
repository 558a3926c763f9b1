import "slickgrid/dist/styles/css/slick-alpine-theme.css";
import "slickgrid/dist/styles/css/slick-icons.css";
import "slickgrid/dist/styles/css/slick.contextmenu.css";
import { Editors, SlickCheckboxSelectColumn, SlickContextMenu, SlickDataView, SlickGrid, SlickRowSelectionModel } from "slickgrid";
import { CITIES, matches, PEOPLE } from "../shared.js";

document.getElementById("app").innerHTML = `<p><label>Search <input type="search"></label></p><div id="grid" class="slick-container" style="width: 860px; height: 420px"></div>`;

const boxes = new SlickCheckboxSelectColumn({ cssClass: "slick-cell-checkboxsel" });
const column = (id, name, editor) => ({ id, field: id, name, editor, width: 150, sortable: true });
const columns = [
  boxes.getColumnDefinition(),
  column("id", "Shipment"),
  column("city", "City"),
  column("driver", "Driver", Editors.Text),
  column("weight", "Weight", Editors.Integer),
  column("note", "Note", Editors.LongText),
];
const view = new SlickDataView();
const grid = new SlickGrid("#grid", view, columns, { editable: true, autoEdit: false, enableCellNavigation: true, rowHeight: 30 });
const menu = new SlickContextMenu({ commandItems: [{ command: "track", title: "Track" }, { command: "hold", title: "Put on hold" }] });
grid.setSelectionModel(new SlickRowSelectionModel({ selectActiveRow: false }));
grid.registerPlugin(boxes);
grid.registerPlugin(menu);

function redraw() {
  grid.updateRowCount();
  grid.invalidate();
}
view.onRowsOrCountChanged.subscribe(redraw);
view.setItems(Array.from({ length: 400 }, (_, at) => ({ id: `S-${2001 + at}`, city: CITIES[at % 26], driver: PEOPLE[at % 7], weight: 100 + ((at * 211) % 887), note: "None" })));
document.querySelector("[type=search]").addEventListener("input", ({ target }) => view.setFilter((it) => matches(`${it.id} ${it.city}`, target.value)));

grid.onSort.subscribe((_, { sortCol: { field }, sortAsc }) => {
  view.sort((a, b) => (a[field] > b[field]) - (a[field] < b[field]), sortAsc);
  report({ sort: [field, sortAsc ? "ascending" : "descending"] });
});
grid.onCellChange.subscribe((_, { item, column }) => report({ edit: [item.id, column.field, item[column.field]] }));
grid.onSelectedRowsChanged.subscribe((_, { rows }) => report({ selected: rows.map((row) => view.getItem(row).id).sort() }));
menu.onCommand.subscribe((_, { command, dataContext }) => report({ command: [command, dataContext.id] }));
