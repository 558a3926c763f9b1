import "@mantine/core/styles.css";
import "@mantine/dates/styles.css";
import {
  Accordion, Autocomplete, Button, Checkbox, Chip, Container, FileInput, Group, Input, MantineProvider, Menu, Modal, MultiSelect, NumberInput,
  PasswordInput, Radio, SegmentedControl, Select, Slider, Stack, Switch, Tabs, TagsInput, TextInput, Title,
} from "@mantine/core";
import { DateInput, DatePickerInput, TimePicker } from "@mantine/dates";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { CITIES, LANGUAGES, page } from "../shared.js";

function Form({ initial = {}, children }) {
  const [values, setValues] = useState(initial);
  const field = (name) => ({
    defaultValue: initial[name],
    onChange(change) {
      const value = change?.target ? change.target[change.target.type === "checkbox" ? "checked" : "value"] : change;
      setValues((old) => ({ ...old, [name]: value }));
    },
  });
  function send(event) {
    event.preventDefault();
    report({ sent: values });
  }
  return <form onSubmit={send}><Stack>{children(field)}<Group justify="flex-end"><Button type="submit">Save</Button></Group></Stack></form>;
}

function Project() {
  const [isOpen, setOpen] = useState(false);
  return (
    <Group>
      <Title order={2}>Apollo</Title>
      <Menu>
        <Menu.Target><Button>Manage</Button></Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => report({ sent: "duplicate" })}>Duplicate</Menu.Item>
          <Menu.Sub>
            <Menu.Sub.Target><Menu.Sub.Item>Share</Menu.Sub.Item></Menu.Sub.Target>
            <Menu.Sub.Dropdown>
              <Menu.Item onClick={() => report({ sent: "publish" })}>Publish</Menu.Item>
              <Menu.Item onClick={() => setOpen(true)}>Invite a guest</Menu.Item>
            </Menu.Sub.Dropdown>
          </Menu.Sub>
        </Menu.Dropdown>
      </Menu>
      <Modal opened={isOpen} onClose={() => setOpen(false)} title="Invitation">
        <Form>{(field) => <>
          <TextInput label="Email" data-autofocus {...field("email")} />
          <Select label="Access" data={["Viewer", "Commenter", "Editor"]} {...field("access")} />
        </>}</Form>
      </Modal>
    </Group>
  );
}

const PAGES = {
  signup: (
    <Form initial={{ seats: 1 }}>{(field) => <>
      <TextInput label="Full name" required {...field("name")} />
      <PasswordInput label="Password" required {...field("password")} />
      <NumberInput label="Seats" min={1} max={50} {...field("seats")} />
      <Radio.Group label="Plan" {...field("plan")}><Group><Radio value="free" label="Free" /><Radio value="team" label="Team" /></Group></Radio.Group>
      <Checkbox label="I accept the terms" {...field("terms")} />
    </>}</Form>
  ),
  selects: (
    <Form>{(field) => <>
      <Select label="City" placeholder="Pick one" searchable data={CITIES} {...field("city")} />
      <MultiSelect label="Languages" placeholder="Pick any" data={LANGUAGES} {...field("languages")} />
    </>}</Form>
  ),
  tags: (
    <Form>{(field) => <>
      <TagsInput label="Keywords" placeholder="Press Enter to add" {...field("keywords")} />
      <Autocomplete label="Venue" data={CITIES} {...field("venue")} />
    </>}</Form>
  ),
  stay: <Form>{(field) => <DatePickerInput type="range" label="Stay" placeholder="Pick dates" defaultDate="2031-03-01" {...field("stay")} />}</Form>,
  meeting: (
    <Form>{(field) => <>
      <TimePicker label="Start" hoursInputLabel="Hours" minutesInputLabel="Minutes" {...field("start")} />
      <DateInput label="Day" placeholder="January 1, 2031" {...field("day")} />
    </>}</Form>
  ),
  settings: (
    <Form initial={{ theme: "Light", brightness: 50 }}>{(field) => <>
      <SegmentedControl data={["Light", "Dark", "Auto"]} {...field("theme")} />
      <Input.Wrapper label="Brightness"><Slider step={5} thumbLabel="Brightness" {...field("brightness")} /></Input.Wrapper>
      <Switch label="Reduce motion" {...field("calm")} />
      <Chip.Group multiple {...field("alerts")}><Group>{["Mentions", "Replies", "Digests"].map((it) => <Chip key={it} value={it}>{it}</Chip>)}</Group></Chip.Group>
    </>}</Form>
  ),
  project: <Project />,
  account: (
    <Tabs defaultValue="profile">
      <Tabs.List><Tabs.Tab value="profile">Profile</Tabs.Tab><Tabs.Tab value="documents">Documents</Tabs.Tab></Tabs.List>
      <Tabs.Panel value="profile">Member since 2019</Tabs.Panel>
      <Tabs.Panel value="documents">
        <Accordion>
          {["Identity", "Residence"].map((kind) => (
            <Accordion.Item key={kind} value={kind}>
              <Accordion.Control>{kind}</Accordion.Control>
              <Accordion.Panel>
                <FileInput label="Scanned copy" placeholder="Pick a file" onChange={async (file) => report({ file: [kind, file.name, await file.text()] })} />
              </Accordion.Panel>
            </Accordion.Item>
          ))}
        </Accordion>
      </Tabs.Panel>
    </Tabs>
  ),
};
createRoot(document.getElementById("app")).render(<MantineProvider><Container size="sm" py="xl">{PAGES[page()]}</Container></MantineProvider>);
