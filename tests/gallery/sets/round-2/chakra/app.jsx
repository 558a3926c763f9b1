import {
  Button, ChakraProvider, Checkbox, Combobox, createListCollection, defaultSystem, Dialog, Editable, Field, Heading, Input, Menu, NumberInput,
  PinInput, Portal, RadioGroup, Select, Stack, Switch, Tabs, useFilter, useListCollection,
} from "@chakra-ui/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { CITIES, LANGUAGES, send } from "../shared.js";

const languages = createListCollection({ items: LANGUAGES });
const Form = ({ children }) => <form onSubmit={send}><Stack gap="5">{children}<Button type="submit">Save</Button></Stack></form>;

const Booking = () => (
  <Form>
    <Field.Root><Field.Label>Full name</Field.Label><Input name="name" /></Field.Root>
    <Field.Root>
      <Field.Label>Guests</Field.Label>
      <NumberInput.Root name="guests" defaultValue="1" min={1} max={12}><NumberInput.Control /><NumberInput.Input /></NumberInput.Root>
    </Field.Root>
    <RadioGroup.Root name="seating" defaultValue="Indoors">
      <Stack direction="row" gap="6">
        {["Indoors", "Terrace"].map((it) => (
          <RadioGroup.Item key={it} value={it}><RadioGroup.ItemHiddenInput /><RadioGroup.ItemIndicator /><RadioGroup.ItemText>{it}</RadioGroup.ItemText></RadioGroup.Item>
        ))}
      </Stack>
    </RadioGroup.Root>
    <Checkbox.Root name="terms"><Checkbox.HiddenInput /><Checkbox.Control /><Checkbox.Label>I accept the terms</Checkbox.Label></Checkbox.Root>
  </Form>
);

function Tour() {
  const { contains } = useFilter({ sensitivity: "base" });
  const { collection, filter } = useListCollection({ initialItems: CITIES, filter: contains });
  return (
    <Form>
      <Select.Root name="language" collection={languages}>
        <Select.HiddenSelect />
        <Select.Label>Language</Select.Label>
        <Select.Control>
          <Select.Trigger><Select.ValueText placeholder="Select one" /></Select.Trigger>
          <Select.IndicatorGroup><Select.Indicator /></Select.IndicatorGroup>
        </Select.Control>
        <Portal><Select.Positioner><Select.Content>
          {LANGUAGES.map((it) => <Select.Item key={it} item={it}>{it}<Select.ItemIndicator /></Select.Item>)}
        </Select.Content></Select.Positioner></Portal>
      </Select.Root>
      <Combobox.Root collection={collection} onInputValueChange={({ inputValue }) => filter(inputValue)} onValueChange={({ value }) => report({ city: value })}>
        <Combobox.Label>City</Combobox.Label>
        <Combobox.Control>
          <Combobox.Input placeholder="Type to search" />
          <Combobox.IndicatorGroup><Combobox.ClearTrigger /><Combobox.Trigger /></Combobox.IndicatorGroup>
        </Combobox.Control>
        <Portal><Combobox.Positioner><Combobox.Content>
          {collection.items.map((it) => <Combobox.Item key={it} item={it}>{it}<Combobox.ItemIndicator /></Combobox.Item>)}
        </Combobox.Content></Combobox.Positioner></Portal>
      </Combobox.Root>
    </Form>
  );
}

const Code = () => (
  <Form>
    <PinInput.Root name="code" otp>
      <PinInput.Label>Verification code</PinInput.Label>
      <PinInput.HiddenInput />
      <PinInput.Control>{[0, 1, 2, 3].map((index) => <PinInput.Input key={index} index={index} />)}</PinInput.Control>
    </PinInput.Root>
  </Form>
);

function Project() {
  const [isAsking, setAsking] = useState(false);
  return (
    <Stack gap="5" align="start">
      <Editable.Root defaultValue="Untitled project" onValueCommit={({ value }) => report({ title: value })}><Editable.Preview /><Editable.Input /></Editable.Root>
      <Menu.Root onSelect={({ value }) => (value === "Archive" ? setAsking(true) : report({ action: value }))}>
        <Menu.Trigger asChild><Button variant="outline">Actions</Button></Menu.Trigger>
        <Portal><Menu.Positioner><Menu.Content>
          {["Duplicate", "Export", "Archive"].map((it) => <Menu.Item key={it} value={it}>{it}</Menu.Item>)}
        </Menu.Content></Menu.Positioner></Portal>
      </Menu.Root>
      <Dialog.Root role="alertdialog" lazyMount open={isAsking} onOpenChange={({ open }) => setAsking(open)}>
        <Portal>
          <Dialog.Backdrop />
          <Dialog.Positioner><Dialog.Content>
            <Dialog.Header><Dialog.Title>Archive this project?</Dialog.Title></Dialog.Header>
            <Dialog.Footer>
              <Dialog.ActionTrigger asChild><Button variant="outline">Cancel</Button></Dialog.ActionTrigger>
              <Dialog.ActionTrigger asChild><Button onClick={() => report({ action: "Archive" })}>Confirm</Button></Dialog.ActionTrigger>
            </Dialog.Footer>
          </Dialog.Content></Dialog.Positioner>
        </Portal>
      </Dialog.Root>
    </Stack>
  );
}

const Toggle = ({ children, ...rest }) => <Switch.Root {...rest}><Switch.HiddenInput /><Switch.Control /><Switch.Label>{children}</Switch.Label></Switch.Root>;
const Settings = () => (
  <Tabs.Root defaultValue="account">
    <Tabs.List><Tabs.Trigger value="account">Account</Tabs.Trigger><Tabs.Trigger value="alerts">Notifications</Tabs.Trigger></Tabs.List>
    <Tabs.Content value="account"><Heading>Signed in as Alma</Heading></Tabs.Content>
    <Tabs.Content value="alerts"><Form><Toggle name="offers" defaultChecked>Special offers</Toggle><Toggle name="digest">Weekly digest</Toggle></Form></Tabs.Content>
  </Tabs.Root>
);

const Page = { booking: Booking, tour: Tour, code: Code, project: Project, settings: Settings }[location.search.slice(1)];
createRoot(document.getElementById("app")).render(<ChakraProvider value={defaultSystem}><Stack as="main" w="md" m="8"><Page /></Stack></ChakraProvider>);
