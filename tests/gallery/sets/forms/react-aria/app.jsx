import { Button, ComboBox, DateField, DateInput, DateSegment, DropZone, FileTrigger, Form, GridList, GridListItem, Group, Input, Label } from "react-aria-components";
import { ListBox, ListBoxItem, NumberField, Popover, Select, SelectValue, Slider, SliderOutput, SliderThumb, SliderTrack } from "react-aria-components";
import { Text, Tree, TreeItem, TreeItemContent, useDragAndDrop, useListData } from "react-aria-components";
import { createRoot } from "react-dom/client";
import { COUNTRIES, send, TOPPINGS } from "../shared.js";
import "./app.css";

const Sent = ({ children }) => <Form onSubmit={send}>{children}<Button type="submit">Save</Button></Form>;
const Options = ({ of }) => <Popover><ListBox>{of.map((it) => <ListBoxItem key={it} id={it}>{it}</ListBoxItem>)}</ListBox></Popover>;
const Entry = ({ name, children }) => (
  <TreeItem id={name} textValue={name}>
    <TreeItemContent>{children && <Button slot="chevron">▸</Button>}{name}</TreeItemContent>
    {children}
  </TreeItem>
);
const receive = async (file) => report({ file: [file.name, await file.text()] });

function Steps() {
  const list = useListData({ initialItems: ["Plan", "Build", "Test", "Ship"].map((id) => ({ id })) });
  const { dragAndDropHooks } = useDragAndDrop({
    getItems: (keys) => [...keys].map((key) => ({ "text/plain": key })),
    onReorder: ({ keys, target }) => list[target.dropPosition === "before" ? "moveBefore" : "moveAfter"](target.key, keys),
  });
  report({ order: list.items.map(({ id }) => id) });
  return (
    <GridList aria-label="Steps" items={list.items} dragAndDropHooks={dragAndDropHooks}>
      {({ id }) => <GridListItem textValue={id}><Button slot="drag">≡</Button> {id}</GridListItem>}
    </GridList>
  );
}

const PAGES = {
  selects: (
    <Sent>
      <ComboBox name="country"><Label>Country</Label><Input /><Button>▾</Button><Options of={COUNTRIES} /></ComboBox>
      <Select name="topping"><Label>Topping</Label><Button><SelectValue /></Button><Options of={TOPPINGS} /></Select>
    </Sent>
  ),
  date: <Sent><DateField name="born"><Label>Born</Label><DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput></DateField></Sent>,
  numbers: (
    <Sent>
      <NumberField name="price" defaultValue={5} formatOptions={{ style: "currency", currency: "USD" }}>
        <Label>Price</Label>
        <Group><Button slot="decrement">-</Button><Input /><Button slot="increment">+</Button></Group>
      </NumberField>
      <Slider defaultValue={30}><Label>Opacity</Label><SliderOutput /><SliderTrack><SliderThumb name="opacity" /></SliderTrack></Slider>
    </Sent>
  ),
  tree: (
    <Tree aria-label="Files" selectionMode="single" onSelectionChange={(keys) => report({ selected: [...keys] })}>
      <Entry name="Photos"><Entry name="beach.jpg" /></Entry>
      <Entry name="Documents"><Entry name="Taxes"><Entry name="2029.pdf" /><Entry name="2030.pdf" /></Entry></Entry>
    </Tree>
  ),
  steps: <Steps />,
  drop: (
    <DropZone onDrop={({ items }) => items[0].getFile().then(receive)}>
      <Text slot="label">Drop a file here</Text>
      <FileTrigger onSelect={(files) => receive(files[0])}><Button>Browse</Button></FileTrigger>
    </DropZone>
  ),
};

createRoot(document.getElementById("app")).render(<main>{PAGES[location.search.slice(1)]}</main>);
