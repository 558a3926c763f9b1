import * as UI from "@headlessui/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { CITIES, main, matching, PEOPLE, send, SKILLS } from "../shared.js";
import "./style.css";

const Form = ({ children, onSubmit = send }) => (
  <form onSubmit={onSubmit}>
    {children}
    <UI.Button type="submit">Save</UI.Button>
  </form>
);

const Select = ({ label, options, ...props }) => (
  <UI.Field className="field">
    <UI.Label>{label}</UI.Label>
    <UI.Listbox {...props}>
      <UI.ListboxButton>{({ value }) => [value].flat().join(", ") || "None"}</UI.ListboxButton>
      <UI.ListboxOptions anchor="bottom start" transition className="panel">
        {options.map((it) => <UI.ListboxOption key={it} value={it} className="item">{it}</UI.ListboxOption>)}
      </UI.ListboxOptions>
    </UI.Listbox>
  </UI.Field>
);

const Office = () => (
  <Form>
    <Select label="City" name="city" options={CITIES} defaultValue="Berlin" />
    <Select label="Teams" name="teams" options={SKILLS} defaultValue={[]} multiple />
  </Form>
);

function Assignee() {
  const [person, setPerson] = useState(PEOPLE[4]);
  const [query, setQuery] = useState("");
  return (
    <Form>
      <UI.Field className="field">
        <UI.Label>Assignee</UI.Label>
        <UI.Combobox name="assignee" value={person} onChange={setPerson} onClose={() => setQuery("")}>
          <UI.ComboboxInput onChange={({ target }) => setQuery(target.value)} />
          <UI.ComboboxOptions anchor="bottom start" className="panel">
            {matching(PEOPLE, query).map((it) => <UI.ComboboxOption key={it} value={it} className="item">{it}</UI.ComboboxOption>)}
          </UI.ComboboxOptions>
        </UI.Combobox>
      </UI.Field>
    </Form>
  );
}

const Plan = () => (
  <Form>
    <UI.Fieldset>
      <UI.Legend>Plan</UI.Legend>
      <UI.RadioGroup name="plan" defaultValue="Starter">
        {["Starter", "Business", "Enterprise"].map((it) => (
          <UI.Field key={it} className="row">
            <UI.Radio value={it} className="box round" />
            <UI.Label>{it}</UI.Label>
          </UI.Field>
        ))}
      </UI.RadioGroup>
    </UI.Fieldset>
    <UI.Field className="row">
      <UI.Switch name="renew" defaultChecked className="switch"><span /></UI.Switch>
      <UI.Label>Renew automatically</UI.Label>
    </UI.Field>
    <UI.Field className="row">
      <UI.Checkbox name="terms" defaultChecked={false} className="box" />
      <UI.Label>I accept the terms</UI.Label>
    </UI.Field>
  </Form>
);

function Project() {
  const [isOpen, setOpen] = useState(false);
  const submit = (event) => {
    send(event);
    setOpen(false);
  };
  return (
    <>
      <UI.Menu>
        <UI.MenuButton>Options</UI.MenuButton>
        <UI.MenuItems anchor="bottom start" transition className="panel">
          <UI.MenuItem as="button" className="item" onClick={() => report({ duplicated: true })}>Duplicate</UI.MenuItem>
          <UI.MenuItem as="button" className="item" onClick={() => setOpen(true)}>Rename</UI.MenuItem>
        </UI.MenuItems>
      </UI.Menu>
      <UI.Dialog open={isOpen} onClose={setOpen} style={{ position: "relative", zIndex: 50 }}>
        <UI.DialogBackdrop className="backdrop" />
        <div className="centre">
          <UI.DialogPanel transition className="panel">
            <UI.DialogTitle>Rename project</UI.DialogTitle>
            <Form onSubmit={submit}>
              <UI.Field className="field">
                <UI.Label>New name</UI.Label>
                <UI.Input name="name" defaultValue="Untitled" />
              </UI.Field>
            </Form>
          </UI.DialogPanel>
        </div>
      </UI.Dialog>
    </>
  );
}

const TOPICS = {
  Shipping: { "How long does delivery take?": "Parcels arrive within 4 days." },
  Returns: { "Who pays for postage?": "We do.", "When do I get my refund?": "Refunds are paid within 12 days." },
};

const Help = () => (
  <UI.TabGroup>
    <UI.TabList className="row">{Object.keys(TOPICS).map((it) => <UI.Tab key={it}>{it}</UI.Tab>)}</UI.TabList>
    <UI.TabPanels>
      {Object.entries(TOPICS).map(([topic, questions]) => (
        <UI.TabPanel key={topic}>
          {Object.entries(questions).map(([question, answer]) => (
            <UI.Disclosure key={question} as="div">
              <UI.DisclosureButton className="item">{question}</UI.DisclosureButton>
              <UI.DisclosurePanel>{answer}</UI.DisclosurePanel>
            </UI.Disclosure>
          ))}
        </UI.TabPanel>
      ))}
    </UI.TabPanels>
  </UI.TabGroup>
);

const Page = { office: Office, assignee: Assignee, plan: Plan, project: Project, help: Help }[location.search.slice(1)];
createRoot(main()).render(<Page />);
