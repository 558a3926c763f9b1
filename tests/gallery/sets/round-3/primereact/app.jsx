import "primeicons/primeicons.css";
import { PrimeReactProvider } from "primereact/api";
import { Button } from "primereact/button";
import { Calendar } from "primereact/calendar";
import { Column } from "primereact/column";
import { ConfirmDialog, confirmDialog } from "primereact/confirmdialog";
import { ContextMenu } from "primereact/contextmenu";
import { DataTable } from "primereact/datatable";
import { Dropdown } from "primereact/dropdown";
import { InputNumber } from "primereact/inputnumber";
import { InputMask } from "primereact/inputmask";
import { InputSwitch } from "primereact/inputswitch";
import { InputText } from "primereact/inputtext";
import { MultiSelect } from "primereact/multiselect";
import { PickList } from "primereact/picklist";
import "primereact/resources/themes/lara-light-blue/theme.css";
import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { CITIES, invoices, main, PEOPLE, SKILLS } from "../shared.js";

function Form({ initial, fields }) {
  const [values, setValues] = useState(initial);
  const bind = (name, event = "onChange") => ({ value: values[name], [event]: ({ target }) => setValues((old) => ({ ...old, [name]: target.value })) });
  return (
    <div style={{ display: "grid", gap: 12, width: 400 }}>
      {fields(bind, values)}
      <Button label="Save" onClick={() => report({ sent: { ...values, day: values.day?.toDateString() } })} />
    </div>
  );
}

const Supplier = () => (
  <Form
    initial={{ company: "", phone: "", limit: 500, active: false }}
    fields={(bind, values) => (
      <>
        <label htmlFor="company">Company</label>
        <InputText id="company" {...bind("company")} />
        <label htmlFor="phone">Phone</label>
        <InputMask id="phone" mask="(999) 999-9999" {...bind("phone")} />
        <label htmlFor="limit">Credit limit</label>
        <InputNumber inputId="limit" mode="currency" currency="USD" locale="en-US" {...bind("limit", "onValueChange")} />
        <label htmlFor="active">Active</label>
        <InputSwitch inputId="active" checked={values.active} onChange={bind("active").onChange} />
      </>
    )}
  />
);

const Office = () => (
  <Form
    initial={{ city: null, teams: [] }}
    fields={(bind) => (
      <>
        <label htmlFor="city">City</label>
        <Dropdown inputId="city" options={CITIES} filter placeholder="Select a city" {...bind("city")} />
        <label htmlFor="teams">Teams</label>
        <MultiSelect inputId="teams" options={SKILLS} display="chip" placeholder="Select teams" {...bind("teams")} />
      </>
    )}
  />
);

const Delivery = () => (
  <Form
    initial={{ day: new Date(2031, 2, 4) }}
    fields={(bind) => (
      <>
        <label htmlFor="day">Delivery date</label>
        <Calendar inputId="day" showIcon {...bind("day")} />
      </>
    )}
  />
);

function Invoices() {
  const [rows, setRows] = useState(invoices(40));
  const [current, setCurrent] = useState(null);
  const menu = useRef(null);
  const remove = () => {
    setRows(rows.filter(({ id }) => id !== current.id));
    report({ deleted: current.id });
  };
  const edit = ({ newData }) => {
    setRows(rows.map((row) => (row.id === newData.id ? newData : row)));
    report({ edited: [newData.id, newData.client, newData.city] });
  };
  const items = [
    { label: "Print", icon: "pi pi-print", command: () => report({ printed: current.id }) },
    { label: "Delete", icon: "pi pi-trash", command: () => confirmDialog({ header: "Confirmation", message: `Delete ${current.id}?`, accept: remove }) },
  ];
  const editor = ({ value, editorCallback }) => <InputText value={value} onChange={({ target }) => editorCallback(target.value)} />;
  return (
    <>
      <ContextMenu ref={menu} model={items} />
      <ConfirmDialog />
      <DataTable
        value={rows}
        dataKey="id"
        paginator
        rows={8}
        editMode="row"
        onRowEditComplete={edit}
        contextMenuSelection={current}
        onContextMenuSelectionChange={({ value }) => setCurrent(value)}
        onContextMenu={({ originalEvent }) => menu.current.show(originalEvent)}
      >
        <Column field="id" header="Invoice" sortable />
        <Column field="client" header="Client" editor={editor} />
        <Column field="city" header="City" editor={editor} />
        <Column field="amount" header="Amount" sortable />
        <Column rowEditor />
      </DataTable>
    </>
  );
}

function Guests() {
  const [{ source, target }, setLists] = useState({ source: PEOPLE.map((name) => ({ name })), target: [] });
  const change = (lists) => {
    setLists(lists);
    report({ invited: lists.target.map(({ name }) => name).sort() });
  };
  return <PickList dataKey="name" source={source} target={target} onChange={change} itemTemplate={({ name }) => name} sourceHeader="Available" targetHeader="Invited" />;
}

const Page = { supplier: Supplier, office: Office, delivery: Delivery, invoices: Invoices, guests: Guests }[location.search.slice(1)];
createRoot(main("", 1000)).render(
  <PrimeReactProvider>
    <Page />
  </PrimeReactProvider>,
);
