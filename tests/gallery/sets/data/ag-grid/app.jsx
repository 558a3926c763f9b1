import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

const weeks = Array.from({ length: 30 }, (_, at) => at + 1);
const rowData = Array.from({ length: 500 }, (_, at) => ({
  order: `A-${1001 + at}`,
  customer: ["Acme", "Borealis", "Cobalt", "Dynamo", "Evergreen"][at % 5],
  status: "Open",
  total: 100 + ((at * 137) % 901),
  ...Object.fromEntries(weeks.map((week) => [`week${week}`, at * 100 + week])),
}));

const app = document.getElementById("app");
app.style.cssText = "width: 1100px; height: 480px";
ModuleRegistry.registerModules([AllCommunityModule]);
createGrid(app, {
  rowData,
  defaultColDef: { width: 140 },
  columnDefs: [
    { field: "order", pinned: "left", filter: true },
    { field: "customer" },
    { field: "status", editable: true, cellEditor: "agSelectCellEditor", cellEditorParams: { values: ["Open", "Paid", "Shipped"] } },
    ...weeks.map((week) => ({ field: `week${week}`, headerName: `Week ${week}` })),
    { field: "total", pinned: "right", editable: true },
  ],
  rowSelection: { mode: "multiRow" },
  selectionColumnDef: { pinned: "left" },
  onCellValueChanged: ({ data, colDef, newValue }) => report({ edit: [data.order, colDef.field, newValue] }),
  onSelectionChanged: ({ api }) => report({ selected: api.getSelectedRows().map(({ order }) => order) }),
  onSortChanged: ({ columns }) => report({ sort: columns.map((it) => `${it.getColId()} ${it.getSort()}`) }),
  onColumnMoved: ({ api }) => report({ columns: api.getDisplayedCenterColumns().slice(0, 3).map((it) => it.getColId()) }),
});
