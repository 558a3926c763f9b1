import "tabulator-tables/dist/css/tabulator.min.css";
import { TabulatorFull as Tabulator } from "tabulator-tables";
import { CITIES, page, show } from "../shared.js";

const NAMES = ["Anvil", "Bucket", "Chisel", "Drill", "Funnel", "Hammer", "Ladder", "Mallet"];
const products = (count) => Array.from({ length: count }, (_, id) => ({
  id,
  product: count > NAMES.length ? `${NAMES[id % 8]} ${100 + id}` : NAMES[id],
  depot: CITIES[id % 5],
  stock: ((id + 3) * 37) % 211,
}));
const PRODUCT = { title: "Product", field: "product" };
const DEPOT = { title: "Depot", field: "depot" };
const STOCK = { title: "Stock", field: "stock", hozAlign: "right" };

const PAGES = {
  paged: { data: products(40), pagination: true, paginationSize: 10 },
  long: { data: products(300), height: 360, selectableRows: 1 },
  filter: { data: products(300), height: 360, selectableRows: true, columns: [{ ...PRODUCT, headerFilter: "input", headerFilterPlaceholder: "Filter products" }, DEPOT, STOCK] },
  edit: { columns: [PRODUCT, { ...DEPOT, editor: "list", editorParams: { values: CITIES.slice(0, 8) } }, { ...STOCK, editor: "number" }] },
  menu: { rowContextMenu: [{ label: "Mark sold out", action: (_, row) => row.update({ stock: 0 }) }, { label: "Delete row", action: (_, row) => row.delete() }] },
};

show(`<h1>Inventory</h1><div id="table"></div>`);
const table = new Tabulator("#table", { layout: "fitColumns", data: products(8), columns: [PRODUCT, DEPOT, STOCK], ...PAGES[page()] });
const edits = {};
table.on("cellEdited", (cell) => report({ edits: Object.assign(edits, { [`${cell.getData().product} ${cell.getField()}`]: cell.getValue() }) }));
table.on("dataSorted", (sorters) => report({ sort: sorters.map(({ field, dir }) => `${field} ${dir}`) }));
table.on("rowSelectionChanged", (rows) => report({ selected: rows.map((it) => it.product) }));
table.on("dataChanged", (rows) => report({ products: rows.map((it) => it.product) }));
