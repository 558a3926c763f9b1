import Handsontable from "handsontable";

const data = Array.from({ length: 300 }, (_, at) => ({ part: `P-${101 + at}`, stock: 10 + ((at * 37) % 311), depot: "Leeds", active: false }));
const edits = [];

const table = new Handsontable(document.getElementById("app"), {
  data,
  columns: [
    { data: "part", title: "Part", readOnly: true },
    { data: "stock", title: "Stock", type: "numeric" },
    { data: "depot", title: "Depot", type: "dropdown", source: ["Bristol", "Leeds", "York"] },
    { data: "active", title: "Active", type: "checkbox" },
  ],
  colWidths: 140,
  width: 700,
  height: 400,
  rowHeaders: true,
  fixedColumnsStart: 1,
  contextMenu: ["row_above", "row_below", "remove_row"],
  licenseKey: "non-commercial-and-evaluation",
  afterChange(changes) {
    for (const [row, column, , value] of changes ?? []) edits.push([table.getDataAtRowProp(row, "part"), column, value]);
    report({ edits });
  },
  beforeRemoveRow: (_at, _count, rows) => void report({ removed: rows.map((row) => data[row].part) }),
});
