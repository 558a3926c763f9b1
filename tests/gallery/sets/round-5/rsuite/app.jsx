import "rsuite/dist/rsuite.css";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Button, Cascader, CheckTreePicker, DatePicker, DateRangePicker, Form, SelectPicker, Table, TagPicker } from "rsuite";
import { CITIES, dayOf, optionsOf, page, PEOPLE, SERVERS } from "../shared.js";

function Fields({ fields, initial = {}, result = (values) => values }) {
  return (
    <Form formDefaultValue={initial} onSubmit={(values) => report({ sent: result(values) })}>
      {fields.map(([name, label, accepter, props]) => (
        <Form.Group key={name} controlId={name}>
          <Form.Label>{label}</Form.Label>
          <Form.Control name={name} accepter={accepter} style={{ width: 300 }} {...props} />
        </Form.Group>
      ))}
      <Button appearance="primary" type="submit" style={{ marginTop: 16 }}>Save</Button>
    </Form>
  );
}

function Servers() {
  const [[column, type], setSort] = useState([]);
  const data = column ? SERVERS.toSorted((a, b) => (a[column] > b[column] ? 1 : -1) * (type === "asc" ? 1 : -1)) : SERVERS;
  return (
    <Table virtualized height={320} data={data} sortColumn={column} sortType={type} onSortColumn={(...sort) => setSort(sort)} onRowClick={(row) => report({ opened: row.name })}>
      {[["name", "Name"], ["city", "Location"], ["port", "Port"]].map(([key, label]) => (
        <Table.Column key={key} width={200} sortable><Table.HeaderCell>{label}</Table.HeaderCell><Table.Cell dataKey={key} style={{ cursor: "pointer" }} /></Table.Column>
      ))}
    </Table>
  );
}

const node = (label, ...children) => ({ label, value: label, children: children.length ? children : undefined });
const GOODS = [node("Kitchen", node("Cookware", node("Pans"), node("Pots")), node("Cutlery")), node("Garden", node("Seeds"), node("Tools"))];
const PAGES = {
  trip: <Fields fields={[["title", "Title"], ["city", "Destination", SelectPicker, { data: optionsOf(CITIES) }], ["people", "Travellers", TagPicker, { data: optionsOf(PEOPLE) }]]} />,
  product: <Fields fields={[["category", "Category", Cascader, { data: GOODS }]]} />,
  discount: <Fields fields={[["goods", "Departments", CheckTreePicker, { data: GOODS, defaultExpandAll: true }]]} result={({ goods }) => goods.toSorted()} />,
  delivery: <Fields initial={{ day: new Date(2031, 2, 10) }} fields={[["day", "Delivery day", DatePicker, { format: "yyyy-MM-dd" }]]} result={({ day }) => dayOf(day)} />,
  leave: <Fields fields={[["days", "Leave", DateRangePicker, { defaultCalendarValue: [new Date(2031, 2, 1), new Date(2031, 3, 1)] }]]} result={({ days }) => days?.map(dayOf)} />,
  servers: <Servers />,
};
createRoot(document.getElementById("app")).render(<main style={{ padding: 24 }}>{PAGES[page]}</main>);
