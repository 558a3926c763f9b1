import "./app.css";
import { AlertDialog, Checkbox, Combobox, ContextMenu, Field, Menu, NumberField, Select, Slider, Switch } from "@base-ui/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { CITIES, page, send } from "../shared.js";

function Popup({ of, children }) {
  const { Portal, Positioner, Popup: Panel } = of;
  return <Portal><Positioner><Panel className="popup">{children}</Panel></Positioner></Portal>;
}

const Settings = () => (
  <form onSubmit={send}>
    <Field.Root name="project"><Field.Label>Project</Field.Label><Field.Control required /></Field.Root>
    <Field.Root name="seats">
      <Field.Label>Seats</Field.Label>
      <NumberField.Root defaultValue={1} min={1}><NumberField.Group><NumberField.Decrement>−</NumberField.Decrement><NumberField.Input /><NumberField.Increment>+</NumberField.Increment></NumberField.Group></NumberField.Root>
    </Field.Root>
    <Field.Root name="quota">
      <Field.Label>Quota</Field.Label>
      <Slider.Root defaultValue={20} step={5}><Slider.Control className="rail"><Slider.Track className="track"><Slider.Thumb className="thumb" /></Slider.Track></Slider.Control></Slider.Root>
    </Field.Root>
    <Field.Root name="alerts"><Field.Label><Switch.Root className="tick"><Switch.Thumb /></Switch.Root>Email alerts</Field.Label></Field.Root>
    <Field.Root name="terms"><Field.Label><Checkbox.Root className="tick" />I accept the terms</Field.Label></Field.Root>
    <button>Save</button>
  </form>
);

const Shipping = () => (
  <form onSubmit={send}>
    <Field.Root name="speed">
      <Field.Label>Speed</Field.Label>
      <Select.Root defaultValue="Standard">
        <Select.Trigger><Select.Value /></Select.Trigger>
        <Popup of={Select}><Select.List>{["Economy", "Standard", "Express", "Overnight"].map((it) => <Select.Item key={it} value={it} className="item"><Select.ItemText>{it}</Select.ItemText></Select.Item>)}</Select.List></Popup>
      </Select.Root>
    </Field.Root>
    <Field.Root name="city">
      <Field.Label>City</Field.Label>
      <Combobox.Root items={CITIES}>
        <Combobox.Input />
        <Popup of={Combobox}><Combobox.List>{(it) => <Combobox.Item key={it} value={it} className="item">{it}</Combobox.Item>}</Combobox.List></Popup>
      </Combobox.Root>
    </Field.Root>
    <button>Save</button>
  </form>
);

function Files() {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Menu.Root>
        <Menu.Trigger>File</Menu.Trigger>
        <Popup of={Menu}>
          <Menu.Item className="item">Print</Menu.Item>
          <Menu.SubmenuRoot>
            <Menu.SubmenuTrigger className="item">Export as</Menu.SubmenuTrigger>
            <Popup of={Menu}>{["PDF", "CSV", "HTML"].map((it) => <Menu.Item key={it} className="item" onClick={() => report({ exported: it })}>{it}</Menu.Item>)}</Popup>
          </Menu.SubmenuRoot>
        </Popup>
      </Menu.Root>
      <ContextMenu.Root>
        <ContextMenu.Trigger className="area"><a href="#budget">Budget 2031</a></ContextMenu.Trigger>
        <Popup of={ContextMenu}><ContextMenu.Item className="item">Duplicate</ContextMenu.Item><ContextMenu.Item className="item" onClick={() => setAsking(true)}>Delete</ContextMenu.Item></Popup>
      </ContextMenu.Root>
      <AlertDialog.Root open={isAsking} onOpenChange={setAsking}>
        <AlertDialog.Portal>
          <AlertDialog.Backdrop className="backdrop" />
          <AlertDialog.Popup className="dialog">
            <AlertDialog.Title>Are you sure?</AlertDialog.Title>
            <AlertDialog.Close>Cancel</AlertDialog.Close> <AlertDialog.Close onClick={() => report({ deleted: true })}>Confirm</AlertDialog.Close>
          </AlertDialog.Popup>
        </AlertDialog.Portal>
      </AlertDialog.Root>
    </>
  );
}

const Shown = { settings: Settings, shipping: Shipping, files: Files }[page];
createRoot(document.getElementById("app")).render(<Shown />);
