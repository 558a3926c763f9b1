import "@blueprintjs/core/lib/css/blueprint.css";
import "@blueprintjs/datetime/lib/css/blueprint-datetime.css";
import "@blueprintjs/select/lib/css/blueprint-select.css";
import "@blueprintjs/table/lib/css/table.css";
import { Alert, BlueprintProvider, Button, Checkbox, FormGroup, HTMLSelect, InputGroup, Menu, MenuItem, NumericInput } from "@blueprintjs/core";
import { SegmentedControl, showContextMenu, Switch, TagInput, Tree } from "@blueprintjs/core";
import { DateRangeInput } from "@blueprintjs/datetime";
import { MultiSelect, Select } from "@blueprintjs/select";
import { Cell, Column, EditableCell, Table } from "@blueprintjs/table";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { CITIES, dayOf, matches, PEOPLE, send } from "../shared.js";

const Form = ({ more, children }) => (
  <form onSubmit={(event) => send(event, more)}>
    {children}
    <Button type="submit" intent="primary" text="Save" />
  </form>
);

function Job() {
  const [priority, setPriority] = useState("Normal");
  return (
    <Form more={{ priority }}>
      <FormGroup label="Job name" labelFor="name"><InputGroup id="name" name="name" /></FormGroup>
      <FormGroup label="Retries" labelFor="retries"><NumericInput id="retries" name="retries" defaultValue={1} min={0} /></FormGroup>
      <FormGroup label="Schedule" labelFor="schedule"><HTMLSelect id="schedule" name="schedule" options={["Hourly", "Daily", "Weekly"]} /></FormGroup>
      <FormGroup label="Priority">
        <SegmentedControl options={["Low", "Normal", "High"].map((value) => ({ label: value, value }))} value={priority} onValueChange={setPriority} />
      </FormGroup>
      <Switch name="enabled" label="Enabled" />
      <Checkbox name="mail" label="Email on failure" />
    </Form>
  );
}

const listed = (items) => ({
  items,
  itemPredicate: (query, item) => matches(item, query),
  itemRenderer: (item, { handleClick, handleFocus, modifiers, ref }) => (
    <MenuItem key={item} ref={ref} text={item} roleStructure="listoption" active={modifiers.active} onClick={handleClick} onFocus={handleFocus} />
  ),
});

function Team() {
  const [office, setOffice] = useState();
  const [members, setMembers] = useState([]);
  const toggle = (name) => setMembers(members.includes(name) ? members.filter((it) => it !== name) : [...members, name]);
  return (
    <Form more={{ office, members }}>
      <FormGroup label="Office">
        <Select {...listed(CITIES)} onItemSelect={setOffice}><Button text={office ?? "Select an office"} endIcon="caret-down" /></Select>
      </FormGroup>
      <FormGroup label="Members">
        <MultiSelect {...listed(PEOPLE)} placeholder="Add members" resetOnSelect selectedItems={members} tagRenderer={String} onItemSelect={toggle} onRemove={toggle} />
      </FormGroup>
    </Form>
  );
}

function Labels() {
  const [labels, setLabels] = useState(["backend", "stale"]);
  return (
    <Form more={{ labels }}>
      <FormGroup label="Labels" labelFor="labels"><TagInput inputProps={{ id: "labels" }} values={labels} onChange={setLabels} /></FormGroup>
    </Form>
  );
}

function Period() {
  const [range, setRange] = useState([null, null]);
  return (
    <Form more={{ range: range.map(dayOf) }}>
      <FormGroup label="Period">
        <DateRangeInput value={range} onChange={setRange} dateFnsFormat="yyyy-MM-dd" shortcuts={false} minDate={new Date(2020, 0, 1)} maxDate={new Date(2040, 11, 31)} />
      </FormGroup>
    </Form>
  );
}

const FOLDERS = { Datasets: ["customers.csv", "orders.csv"], Reports: ["summary.pdf", "forecast.pdf"] };

function Files() {
  const [open, setOpen] = useState({ Reports: true });
  const [doomed, setDoomed] = useState(null);
  const contents = Object.entries(FOLDERS).map(([id, files]) => ({
    id,
    label: id,
    icon: "folder-close",
    isExpanded: open[id],
    childNodes: files.map((file) => ({ id: file, label: file, icon: "document" })),
  }));
  const toggle = ({ id }) => setOpen({ ...open, [id]: !open[id] });
  function showMenu({ id }, _, event) {
    event.preventDefault();
    const content = <Menu><MenuItem icon="duplicate" text="Duplicate" /><MenuItem icon="trash" intent="danger" text="Delete" onClick={() => setDoomed(id)} /></Menu>;
    showContextMenu({ content, targetOffset: { left: event.clientX, top: event.clientY } });
  }
  return (
    <>
      <Tree contents={contents} onNodeClick={toggle} onNodeExpand={toggle} onNodeCollapse={toggle} onNodeContextMenu={showMenu} />
      <Alert isOpen={Boolean(doomed)} intent="danger" confirmButtonText="Move to trash" cancelButtonText="Cancel" onConfirm={() => report({ trashed: doomed })} onClose={() => setDoomed(null)}>
        <p>Do you want to remove {doomed}?</p>
      </Alert>
    </>
  );
}

const Offices = () => (
  <div style={{ height: 320 }}>
    <Table numRows={CITIES.length}>
      <Column name="City" cellRenderer={(row) => <Cell>{CITIES[row]}</Cell>} />
      <Column name="Budget" cellRenderer={(row) => <EditableCell value={String(4100 + row * 130)} onConfirm={(value) => report({ budget: [CITIES[row], value] })} />} />
    </Table>
  </div>
);

const Page = { job: Job, team: Team, labels: Labels, period: Period, files: Files, offices: Offices }[location.search.slice(1)];
createRoot(document.getElementById("app")).render(
  <BlueprintProvider><main style={{ width: 560, margin: 32 }}><Page /></main></BlueprintProvider>,
);
