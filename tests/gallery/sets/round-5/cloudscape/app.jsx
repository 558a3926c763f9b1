import "@cloudscape-design/global-styles/index.css";
import { useCollection } from "@cloudscape-design/collection-hooks";
import { Autosuggest, Button, ButtonDropdown, DatePicker, FileUpload, FormField, Header, Input, Modal, Multiselect, Pagination, PropertyFilter, Select, SpaceBetween, Table, Tiles, Toggle } from "@cloudscape-design/components";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { CITIES, optionsOf, page, PEOPLE, SERVERS } from "../shared.js";

function Form({ initial, fields, result = (values) => values }) {
  const [values, setValues] = useState(initial);
  const bind = (name, prop = "value") => ({ [prop]: values[name], onChange: ({ detail }) => setValues((old) => ({ ...old, [name]: detail[prop] })) });
  return (
    <SpaceBetween size="m">
      {fields(bind).map(([label, field], index) => <FormField key={index} label={label}>{field}</FormField>)}
      <Button variant="primary" onClick={async () => report({ sent: await result(values) })}>Save</Button>
    </SpaceBetween>
  );
}

const Database = () => (
  <Form initial={{ name: "", engine: "MySQL", backups: false, files: [] }}
    result={async ({ files, ...rest }) => ({ ...rest, schema: await files[0]?.text() })}
    fields={(bind) => [
      ["Database name", <Input {...bind("name")} />],
      ["Engine", <Tiles {...bind("engine")} items={optionsOf(["MySQL", "PostgreSQL", "MariaDB"])} />],
      [null, <Toggle {...bind("backups", "checked")}>Nightly backups</Toggle>],
      ["Schema", <FileUpload {...bind("files")} i18nStrings={{ uploadButtonText: () => "Choose file", dropzoneText: () => "Drop file", removeFileAriaLabel: () => "Remove file" }} />],
    ]} />
);

const Access = () => (
  <Form initial={{ region: null, owners: [], team: "" }}
    result={({ region, owners, team }) => ({ region: region?.value, owners: owners.map((it) => it.value).sort(), team })}
    fields={(bind) => [
      ["Region", <Select {...bind("region", "selectedOption")} options={optionsOf(CITIES)} filteringType="auto" placeholder="Choose one" />],
      ["Owners", <Multiselect {...bind("owners", "selectedOptions")} options={optionsOf(PEOPLE)} placeholder="Choose people" />],
      ["Team", <Autosuggest {...bind("team")} options={optionsOf(["Payments", "Platform", "Support"])} enteredTextLabel={(text) => `Use "${text}"`} />],
    ]} />
);

const Renewal = () => (
  <Form initial={{ day: "2031-03-10" }} fields={(bind) => [
    ["Expiry", <DatePicker {...bind("day")} placeholder="YYYY/MM/DD" openCalendarAriaLabel={() => "Open calendar"} i18nStrings={{ nextMonthAriaLabel: "Next month", previousMonthAriaLabel: "Previous month" }} />],
  ]} />
);

const COLUMNS = [["name", "Name"], ["city", "Location"], ["port", "Port"]].map(([id, header]) => ({ id, header, sortingField: id, cell: (it) => it[id] }));
const PROPERTIES = COLUMNS.map(({ id, header }) => ({ key: id, propertyLabel: header, groupValuesLabel: `${header} values`, operators: ["=", ":"] }));

function Servers() {
  const [isAsking, setAsking] = useState(false);
  const { items, collectionProps, propertyFilterProps, paginationProps } = useCollection(SERVERS, { propertyFiltering: { filteringProperties: PROPERTIES }, pagination: { pageSize: 8 }, sorting: {}, selection: {} });
  const stop = () => {
    report({ stopped: collectionProps.selectedItems.map((it) => it.name).sort() });
    setAsking(false);
  };
  return (
    <>
      <Table {...collectionProps} items={items} columnDefinitions={COLUMNS} selectionType="multi"
        ariaLabels={{ itemSelectionLabel: (_, it) => `Select ${it.name}`, allItemsSelectionLabel: () => "Select all" }}
        header={<Header actions={<ButtonDropdown items={[{ id: "restart", text: "Restart" }, { id: "stop", text: "Stop" }]} onItemClick={({ detail }) => setAsking(detail.id === "stop")}>Actions</ButtonDropdown>}>Servers</Header>}
        filter={<PropertyFilter {...propertyFilterProps} filteringAriaLabel="Find servers" filteringPlaceholder="Find servers" i18nStrings={{ enteredTextLabel: (text) => `Use "${text}"`, clearFiltersText: "Clear filters" }} />}
        pagination={<Pagination {...paginationProps} ariaLabels={{ nextPageLabel: "Next page", previousPageLabel: "Previous page", pageLabel: (number) => `Page ${number}` }} />} />
      <Modal visible={isAsking} onDismiss={() => setAsking(false)} header="Are you sure?" footer={<Button variant="primary" onClick={stop}>Confirm</Button>}>Their sites will go offline.</Modal>
    </>
  );
}

const Shown = { database: Database, access: Access, renewal: Renewal, servers: Servers }[page];
createRoot(document.getElementById("app")).render(<main style={{ padding: 24 }}><Shown /></main>);
