import { Button, Checkbox, Combobox, createTableColumn, DataGrid, DataGridBody, DataGridCell, DataGridHeader, DataGridHeaderCell } from "@fluentui/react-components";
import { DataGridRow, Dialog, DialogActions, DialogBody, DialogContent, DialogSurface, DialogTitle, Dropdown, Field, FluentProvider } from "@fluentui/react-components";
import { Input, Menu, MenuButton, MenuItem, MenuList, MenuPopover, MenuTrigger, Option, Radio, RadioGroup, Slider, SpinButton } from "@fluentui/react-components";
import { Switch, Tag, TagPicker, TagPickerControl, TagPickerGroup, TagPickerInput, TagPickerList, TagPickerOption, webLightTheme } from "@fluentui/react-components";
import { DatePicker } from "@fluentui/react-datepicker-compat";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { CITIES, dayOf, matches, PEOPLE, send } from "../shared.js";

const Form = ({ more, children }) => (
  <form style={{ display: "grid", gap: 16 }} onSubmit={(event) => send(event, more)}>
    {children}
    <Button type="submit" appearance="primary">Save</Button>
  </form>
);
const options = (labels) => labels.map((it) => <Option key={it}>{it}</Option>);

function Room() {
  const [seats, setSeats] = useState(4);
  return (
    <Form more={{ seats }}>
      <Field label="Room name" required><Input name="name" /></Field>
      <Field label="Seats"><SpinButton value={seats} min={1} max={40} onChange={(_, data) => setSeats(data.value ?? Number(data.displayValue))} /></Field>
      <Field label="Layout">
        <RadioGroup name="layout" defaultValue="Boardroom">{["Boardroom", "Classroom", "Theatre"].map((it) => <Radio key={it} value={it} label={it} />)}</RadioGroup>
      </Field>
      <Field label="Brightness"><Slider name="brightness" defaultValue={50} step={10} /></Field>
      <Switch name="bookable" label="Open for booking" />
      <Checkbox name="projector" label="Projector" defaultChecked />
    </Form>
  );
}

function Trip() {
  const [city, setCity] = useState();
  const [extras, setExtras] = useState([]);
  return (
    <Form more={{ city, extras: extras.toSorted() }}>
      <Field label="Destination"><Combobox placeholder="Select a city" onOptionSelect={(_, data) => setCity(data.optionValue)}>{options(CITIES)}</Combobox></Field>
      <Field label="Extras">
        <Dropdown multiselect placeholder="None" onOptionSelect={(_, data) => setExtras(data.selectedOptions)}>{options(["Breakfast", "Insurance", "Parking", "Transfer"])}</Dropdown>
      </Field>
    </Form>
  );
}

function Attendees() {
  const [attendees, setAttendees] = useState(["Ada Novak", "Chen Wei"]);
  const [query, setQuery] = useState("");
  function select(_, { selectedOptions }) {
    setAttendees(selectedOptions);
    setQuery("");
    report({ attendees: selectedOptions });
  }
  return (
    <Field label="Attendees">
      <TagPicker selectedOptions={attendees} onOptionSelect={select}>
        <TagPickerControl>
          <TagPickerGroup aria-label="Selected people">{attendees.map((it) => <Tag key={it} value={it} shape="rounded">{it}</Tag>)}</TagPickerGroup>
          <TagPickerInput value={query} onChange={(event) => setQuery(event.target.value)} />
        </TagPickerControl>
        <TagPickerList>
          {PEOPLE.filter((it) => !attendees.includes(it) && matches(it, query)).map((it) => <TagPickerOption key={it} value={it}>{it}</TagPickerOption>)}
        </TagPickerList>
      </TagPicker>
    </Field>
  );
}

function Deadline() {
  const [date, setDate] = useState(new Date(2031, 2, 4));
  return <Form more={{ deadline: dayOf(date) }}><Field label="Deadline"><DatePicker value={date} onSelectDate={setDate} /></Field></Form>;
}

const FILES = [["Agenda", 48], ["Budget", 910], ["Contract", 375], ["Minutes", 12], ["Roadmap", 640]].map(([File, Size], at) => ({ File, Author: PEOPLE[at], Size }));
const COLUMNS = ["File", "Author", "Size"].map((key) =>
  createTableColumn({ columnId: key, compare: (a, b) => (a[key] < b[key] ? -1 : 1), renderHeaderCell: () => key, renderCell: (item) => item[key] }),
);
const Files = () => (
  <DataGrid
    items={FILES}
    columns={COLUMNS}
    sortable
    selectionMode="multiselect"
    getRowId={(item) => item.File}
    onSortChange={(_, sort) => report({ sort })}
    onSelectionChange={(_, data) => report({ selected: [...data.selectedItems].sort() })}
  >
    <DataGridHeader>
      <DataGridRow selectionCell={{ checkboxIndicator: { "aria-label": "Select all rows" } }}>
        {({ renderHeaderCell }) => <DataGridHeaderCell>{renderHeaderCell()}</DataGridHeaderCell>}
      </DataGridRow>
    </DataGridHeader>
    <DataGridBody>
      {({ item, rowId }) => (
        <DataGridRow key={rowId} selectionCell={{ checkboxIndicator: { "aria-label": "Select row" } }}>
          {({ renderCell }) => <DataGridCell>{renderCell(item)}</DataGridCell>}
        </DataGridRow>
      )}
    </DataGridBody>
  </DataGrid>
);

function Export() {
  const [format, setFormat] = useState(null);
  return (
    <>
      <Menu>
        <MenuTrigger disableButtonEnhancement><MenuButton>Document</MenuButton></MenuTrigger>
        <MenuPopover>
          <MenuList>
            <MenuItem>Print</MenuItem>
            <Menu>
              <MenuTrigger disableButtonEnhancement><MenuItem>Export as</MenuItem></MenuTrigger>
              <MenuPopover><MenuList>{["Word", "PDF", "HTML"].map((it) => <MenuItem key={it} onClick={() => setFormat(it)}>{it}</MenuItem>)}</MenuList></MenuPopover>
            </Menu>
          </MenuList>
        </MenuPopover>
      </Menu>
      <Dialog open={Boolean(format)} onOpenChange={() => setFormat(null)}>
        <DialogSurface>
          <form onSubmit={(event) => send(event, { format })}>
            <DialogBody>
              <DialogTitle>Export a copy</DialogTitle>
              <DialogContent><Field label="File name"><Input name="name" defaultValue="Untitled" /></Field></DialogContent>
              <DialogActions>
                <Button onClick={() => setFormat(null)}>Cancel</Button>
                <Button type="submit" appearance="primary">Download</Button>
              </DialogActions>
            </DialogBody>
          </form>
        </DialogSurface>
      </Dialog>
    </>
  );
}

const Page = { room: Room, trip: Trip, attendees: Attendees, deadline: Deadline, files: Files, export: Export }[location.search.slice(1)];
createRoot(document.getElementById("app")).render(
  <FluentProvider theme={webLightTheme}><main style={{ width: 560, margin: 32 }}><Page /></main></FluentProvider>,
);
