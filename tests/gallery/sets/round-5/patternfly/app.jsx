import "@patternfly/react-core/dist/styles/base.css";
import { Button, Checkbox, DatePicker, Form, FormGroup, FormSelect, FormSelectOption, MenuToggle, NumberInput, Select, SelectList, SelectOption, Switch, TextInput, TimePicker, TreeView, Wizard, WizardStep } from "@patternfly/react-core";
import { ActionsColumn, Table, Tbody, Td, Th, Thead, Tr } from "@patternfly/react-table";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { page, PEOPLE, SERVERS } from "../shared.js";

function useValues(initial) {
  const [values, setValues] = useState(initial);
  return [values, (name, value) => setValues((old) => ({ ...old, [name]: value }))];
}

function Deploy() {
  const [values, set] = useValues({ name: "", runtime: "Node", replicas: 1, public: false, terms: false });
  return (
    <Wizard height={500} onSave={() => report({ sent: values })}>
      <WizardStep id="basics" name="Basics">
        <Form>
          <FormGroup label="Service name" fieldId="name" isRequired><TextInput id="name" value={values.name} onChange={(_, it) => set("name", it)} /></FormGroup>
          <FormGroup label="Runtime" fieldId="runtime">
            <FormSelect id="runtime" value={values.runtime} onChange={(_, it) => set("runtime", it)}>{["Node", "Python", "Ruby"].map((it) => <FormSelectOption key={it} value={it} label={it} />)}</FormSelect>
          </FormGroup>
        </Form>
      </WizardStep>
      <WizardStep id="scale" name="Scale" footer={{ nextButtonText: "Deploy" }}>
        <Form>
          <FormGroup label="Replicas">
            <NumberInput value={values.replicas} inputAriaLabel="Replicas" onChange={(event) => set("replicas", Number(event.target.value))} onPlus={() => set("replicas", values.replicas + 1)} onMinus={() => set("replicas", values.replicas - 1)} />
          </FormGroup>
          <Switch id="public" label="Public route" isChecked={values.public} onChange={(_, it) => set("public", it)} />
          <Checkbox id="terms" label="I accept the terms" isChecked={values.terms} onChange={(_, it) => set("terms", it)} />
        </Form>
      </WizardStep>
    </Wizard>
  );
}

function Reviewers() {
  const [isOpen, setOpen] = useState(false);
  const [chosen, setChosen] = useState([]);
  const toggle = (ref) => <MenuToggle ref={ref} isExpanded={isOpen} onClick={() => setOpen(!isOpen)}>Reviewers</MenuToggle>;
  return (
    <>
      <Select role="menu" isOpen={isOpen} onOpenChange={setOpen} selected={chosen} toggle={toggle} onSelect={(_, it) => setChosen(chosen.includes(it) ? chosen.filter((other) => other !== it) : [...chosen, it])}>
        <SelectList>{PEOPLE.map((it) => <SelectOption key={it} value={it} hasCheckbox isSelected={chosen.includes(it)}>{it}</SelectOption>)}</SelectList>
      </Select>{" "}
      <Button onClick={() => report({ sent: chosen.toSorted() })}>Save</Button>
    </>
  );
}

function Maintenance() {
  const [values, set] = useValues({ day: "2031-03-10", time: "" });
  return (
    <Form>
      <FormGroup label="Day"><DatePicker value={values.day} onChange={(_, it) => set("day", it)} /></FormGroup>
      <FormGroup label="Start"><TimePicker is24Hour onChange={(_, it) => set("time", it)} /></FormGroup>
      <div><Button onClick={() => report({ sent: values })}>Save</Button></div>
    </Form>
  );
}

function Servers() {
  const [sortBy, setSortBy] = useState({});
  const [open, setOpen] = useState();
  const keys = ["name", "city", "port"];
  const key = keys[sortBy.index ?? 0];
  const rows = SERVERS.toSorted((a, b) => (a[key] > b[key] ? 1 : -1) * (sortBy.direction === "desc" ? -1 : 1)).slice(0, 6);
  const sort = (columnIndex) => ({ sortBy, columnIndex, onSort: (_, index, direction) => setSortBy({ index, direction }) });
  return (
    <Table aria-label="Servers" isExpandable>
      <Thead><Tr><Th screenReaderText="Expansion" />{["Name", "Location", "Port"].map((it, index) => <Th key={it} sort={sort(index)}>{it}</Th>)}<Th screenReaderText="Actions" /></Tr></Thead>
      {rows.map((row, rowIndex) => (
        <Tbody key={row.name} isExpanded={open === row}>
          <Tr>
            <Td expand={{ rowIndex, isExpanded: open === row, onToggle: () => setOpen(open === row ? null : row) }} />
            {keys.map((it) => <Td key={it}>{row[it]}</Td>)}
            <Td isActionCell><ActionsColumn items={["Restart", "Retire"].map((title) => ({ title, onClick: () => report({ done: [title, row.name] }) }))} /></Td>
          </Tr>
          <Tr isExpanded={open === row}><Td colSpan={5}>Serial number SN{row.port * 3}</Td></Tr>
        </Tbody>
      ))}
    </Table>
  );
}

const node = (name, ...children) => ({ name, id: name, children: children.length ? children : undefined });
const TREE = [node("Production", node("Storage", node("Archive"), node("Snapshots")), node("Network")), node("Staging", node("Sandbox"))];
const Resources = () => <TreeView aria-label="Resources" data={TREE} onSelect={(_, it) => report({ opened: it.name })} />;

const Shown = { deploy: Deploy, reviewers: Reviewers, maintenance: Maintenance, servers: Servers, resources: Resources }[page];
createRoot(document.getElementById("app")).render(<main style={{ padding: 24 }}><Shown /></main>);
