import { useState } from "react";
import { DataGrid, renderTextEditor, SelectColumn, TreeDataGrid } from "react-data-grid";
import "react-data-grid/lib/styles.css";
import { createRoot } from "react-dom/client";
import { invoices, main } from "../shared.js";

const statusEditor = ({ row, onRowChange }) => (
  <select autoFocus value={row.status} onChange={({ target }) => onRowChange({ ...row, status: target.value }, true)} style={{ width: "100%", height: "100%" }}>
    {["Draft", "Sent", "Paid"].map((it) => <option key={it}>{it}</option>)}
  </select>
);

const COLUMNS = [
  { key: "id", name: "Invoice", frozen: true },
  { key: "client", name: "Client", draggable: true, renderEditCell: renderTextEditor },
  { key: "city", name: "City", draggable: true },
  { key: "amount", name: "Amount", draggable: true },
  { key: "status", name: "Status", draggable: true, renderEditCell: statusEditor },
];
const COMMON = { rowKeyGetter: ({ id }) => id, className: "rdg-light", style: { height: 520 } };

function Invoices() {
  const [rows, setRows] = useState(invoices(300));
  const [columns, setColumns] = useState(COLUMNS);
  const [sorts, setSorts] = useState([]);
  const [selected, setSelected] = useState(new Set());
  const [{ columnKey, direction } = { columnKey: "id" }] = sorts;
  const sorted = rows.toSorted((a, b) => String(a[columnKey]).localeCompare(b[columnKey]) * (direction === "DESC" ? -1 : 1));
  const edit = (next, { indexes: [index], column: { key } }) => {
    setRows(next);
    report({ edited: [next[index].id, key, next[index][key]] });
  };
  const reorder = (...keys) => {
    const [from, to] = keys.map((key) => columns.findIndex((it) => it.key === key));
    const next = columns.toSpliced(from, 1).toSpliced(to, 0, columns[from]);
    setColumns(next);
    report({ columns: next.map(({ key }) => key) });
  };
  return (
    <>
      <p><button onClick={() => report({ exported: [...selected].sort() })}>Export selected</button></p>
      <DataGrid
        {...COMMON}
        columns={[SelectColumn, ...columns]}
        rows={sorted}
        defaultColumnOptions={{ sortable: true, resizable: true }}
        onRowsChange={edit}
        onColumnsReorder={reorder}
        sortColumns={sorts}
        onSortColumnsChange={setSorts}
        selectedRows={selected}
        onSelectedRowsChange={setSelected}
      />
    </>
  );
}

function Groups() {
  const [expanded, setExpanded] = useState(new Set());
  const rowGrouper = (rows, key) => Object.groupBy(rows, (row) => row[key]);
  return <TreeDataGrid {...COMMON} columns={COLUMNS} rows={invoices(24)} groupBy={["status"]} rowGrouper={rowGrouper} expandedGroupIds={expanded} onExpandedGroupIdsChange={setExpanded} />;
}

createRoot(main("", 900)).render(location.search === "?groups" ? <Groups /> : <Invoices />);
