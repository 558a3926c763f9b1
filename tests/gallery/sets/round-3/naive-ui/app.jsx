import naive, { createDiscreteApi } from "naive-ui";
import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";
import { CITIES, invoices, main, SKILLS } from "../shared.js";

const option = (label, children) => ({ label, value: label, key: label, children });
const options = (labels) => labels.map((it) => option(it));
const form = (html) => `<n-form :model="model" style="width: 440px">${html}<n-button type="primary" @click="report({ sent: model })">Save</n-button></n-form>`;
const item = (label, html) => `<n-form-item label="${label}">${html}</n-form-item>`;

const PAGES = {
  booking: form(
    item("Guest", '<n-input v-model:value="model.guest" placeholder="Full name" />') +
      item("Nights", '<n-input-number v-model:value="model.nights" :min="1" />') +
      item("Room", '<n-radio-group v-model:value="model.room"><n-radio value="single">Single</n-radio><n-radio value="double">Double</n-radio></n-radio-group>') +
      item("Breakfast", '<n-switch v-model:value="model.breakfast" />'),
  ),
  office: form(
    item("City", '<n-select v-model:value="model.city" :options="cities" filterable placeholder="Select a city" />') +
      item("Teams", '<n-select v-model:value="model.teams" :options="teams" multiple placeholder="Select teams" />'),
  ),
  product: form(item("Category", '<n-cascader v-model:value="model.category" :options="categories" check-strategy="child" placeholder="Pick a category" />')),
  dates: form(
    item("Start", '<n-date-picker v-model:formatted-value="model.start" value-format="yyyy-MM-dd" placeholder="Start date" />') +
      item("End", '<n-date-picker v-model:formatted-value="model.end" value-format="yyyy-MM-dd" placeholder="End date" />'),
  ),
  invoices: `<n-data-table :columns="columns" :data="rows" :row-key="(row) => row.id" :pagination="{ pageSize: 8 }"
    @update:checked-row-keys="(checked) => report({ checked })" />`,
  tree: `<n-tree :data="categories" block-line expand-on-click @update:selected-keys="(selected) => report({ selected })" />`,
  project: `<n-dropdown :options="actions" @select="confirm"><n-button>Actions</n-button></n-dropdown>`,
};

const { dialog } = createDiscreteApi(["dialog"]);
const name = location.search.slice(1);
createApp({
  template: PAGES[name],
  setup: () => ({
    report,
    model: reactive({ booking: { nights: 1, room: "single" }, dates: { end: "2031-03-10" } }[name] ?? {}),
    cities: options(CITIES),
    teams: options(SKILLS),
    categories: [
      option("Garden", options(["Seeds", "Tools"])),
      option("Home", [option("Bedroom", options(["Lamps", "Pillows"])), option("Kitchen", options(["Kettles", "Knives"]))]),
    ],
    rows: invoices(40),
    columns: [{ type: "selection" }, { key: "id", title: "Invoice" }, { key: "client", title: "Client" }, { key: "amount", title: "Amount", sorter: "default" }],
    actions: [option("Duplicate"), option("Move to", options(["Archive", "Trash"]))],
    confirm: (action) => dialog.warning({ title: action, content: "Are you sure?", positiveText: "Confirm", negativeText: "Cancel", onPositiveClick: () => report({ action }) }),
  }),
})
  .use(naive)
  .mount(main("", 900));
