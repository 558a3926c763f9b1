import "@carbon/styles/css/styles.css";
import { Button, Checkbox, ComboBox, DataTable, DatePicker, DatePickerInput, Dropdown, FileUploader, Form, Modal, MultiSelect, NumberInput } from "@carbon/react";
import { OverflowMenu, OverflowMenuItem, Pagination, RadioButton, RadioButtonGroup, Slider, Stack, Table, TableBody, TableCell, TableContainer } from "@carbon/react";
import { TableHead, TableHeader, TableRow, TableToolbar, TableToolbarContent, TableToolbarSearch, TextInput, Toggle } from "@carbon/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { CITIES, dayOf, PEOPLE, send } from "../shared.js";

const Sent = ({ more, children }) => (
  <Form style={{ width: 480 }} onSubmit={(event) => send(event, more)}>
    <Stack gap={6}>{children}<Button type="submit">Save</Button></Stack>
  </Form>
);

function Cluster() {
  const [backups, setBackups] = useState(false);
  return (
    <Sent more={{ backups }}>
      <TextInput id="name" name="name" labelText="Cluster name" />
      <NumberInput id="workers" name="workers" label="Workers" min={1} max={20} defaultValue={2} />
      <RadioButtonGroup name="plan" legendText="Plan" defaultSelected="Lite">
        {["Lite", "Standard", "Premium"].map((it) => <RadioButton key={it} id={it} value={it} labelText={it} />)}
      </RadioButtonGroup>
      <Slider name="storage" labelText="Storage" min={0} max={500} step={10} value={100} />
      <Toggle id="backups" labelText="Nightly backups" toggled={backups} onToggle={setBackups} />
      <Checkbox id="terms" name="terms" labelText="I accept the terms" />
    </Sent>
  );
}

function Access() {
  const [values, setValues] = useState({});
  const set = (more) => setValues((old) => ({ ...old, ...more }));
  return (
    <Sent more={values}>
      <Dropdown id="role" titleText="Role" label="Choose an option" items={["Viewer", "Operator", "Administrator"]} onChange={(it) => set({ role: it.selectedItem })} />
      <ComboBox id="site" titleText="Data centre" items={CITIES} onChange={(it) => set({ site: it.selectedItem })} />
      <MultiSelect id="approvers" titleText="Approvers" label="Choose people" items={PEOPLE} itemToString={String} onChange={(it) => set({ approvers: it.selectedItems.toSorted() })} />
    </Sent>
  );
}

function Maintenance() {
  const [days, setDays] = useState([]);
  return (
    <Sent more={{ days: days.map(dayOf) }}>
      <DatePicker datePickerType="range" minDate="03/03/2031" maxDate="03/28/2031" onChange={setDays}>
        <DatePickerInput id="start" labelText="Start date" placeholder="mm/dd/yyyy" />
        <DatePickerInput id="end" labelText="End date" placeholder="mm/dd/yyyy" />
      </DatePicker>
    </Sent>
  );
}

const HEADERS = [{ key: "name", header: "Server" }, { key: "city", header: "Location" }, { key: "port", header: "Port" }];
const SERVERS = CITIES.map((city, at) => ({ id: `web-${101 + at}`, name: `web-${101 + at}`, city, port: 3000 + ((at * 317) % 1000) }));

function Servers() {
  const [{ page, pageSize }, setPaging] = useState({ page: 1, pageSize: 5 });
  const [stopping, setStopping] = useState(null);
  function stop() {
    report({ stopped: stopping });
    setStopping(null);
  }
  const table = ({ rows, headers, getHeaderProps, getTableProps, onInputChange }) => (
    <TableContainer title="Fleet">
      <TableToolbar><TableToolbarContent><TableToolbarSearch onChange={onInputChange} /></TableToolbarContent></TableToolbar>
      <Table {...getTableProps()}>
        <TableHead>
          <TableRow>
            {headers.map((header) => <TableHeader {...getHeaderProps({ header })} key={header.key}>{header.header}</TableHeader>)}
            <TableHeader>Actions</TableHeader>
          </TableRow>
        </TableHead>
        <TableBody>
          {rows.slice((page - 1) * pageSize, page * pageSize).map((row) => (
            <TableRow key={row.id}>
              {row.cells.map((cell) => <TableCell key={cell.id}>{cell.value}</TableCell>)}
              <TableCell>
                <OverflowMenu size="sm" flipped>
                  <OverflowMenuItem itemText="Restart" />
                  <OverflowMenuItem itemText="Shut down" isDelete onClick={() => setStopping(row.id)} />
                </OverflowMenu>
              </TableCell>
            </TableRow>
          ))}
        </TableBody>
      </Table>
      <Pagination page={page} pageSize={pageSize} pageSizes={[5, 10, 20]} totalItems={rows.length} onChange={setPaging} />
    </TableContainer>
  );
  return (
    <>
      <DataTable rows={SERVERS} headers={HEADERS} isSortable>{table}</DataTable>
      <Modal open={Boolean(stopping)} danger modalHeading="Are you sure?" primaryButtonText="Confirm" secondaryButtonText="Cancel" onRequestSubmit={stop} onRequestClose={() => setStopping(null)}>
        Open connections will be closed.
      </Modal>
    </>
  );
}

async function receive({ target: { files: [file] } }) {
  report({ file: [file.name, await file.text()] });
}
const Import = () => <FileUploader labelTitle="Import hosts" labelDescription="Only .csv files." buttonLabel="Add file" accept={[".csv"]} filenameStatus="edit" iconDescription="Delete file" onChange={receive} />;

const Page = { cluster: Cluster, access: Access, maintenance: Maintenance, servers: Servers, import: Import }[location.search.slice(1)];
createRoot(document.getElementById("app")).render(<main style={{ width: 900, margin: 32 }}><Page /></main>);
