import "element-plus/dist/index.css";
import ElementPlus, { ElMessage, ElMessageBox } from "element-plus";
import { createApp } from "vue/dist/vue.esm-bundler.js";
import { CITIES, findColleagues, LANGUAGES, page, show } from "../shared.js";

const node = (label, ...children) => ({ label, value: label, children: children.map((it) => (it.label ? it : node(it))) });
const GOODS = [node("Home", node("Kitchen", "Kettles", "Pans"), node("Garden", "Hoses", "Spades")), node("Sport", node("Cycling", "Helmets", "Pumps"))];
const INVOICES = [["Acme", 420], ["Borealis", 1890], ["Cobalt", 75], ["Dynamo", 960], ["Everest", 310]].map(([client, amount]) => ({ client, amount }));

const form = (items) => `
  <el-form :model="form" label-width="120px" style="max-width: 520px">
    ${Object.entries(items).map(([label, field]) => `<el-form-item label="${label}">${field}</el-form-item>`).join("")}
    <el-form-item><el-button type="primary" style="margin-left: auto" @click="report({ sent: form })">Save</el-button></el-form-item>
  </el-form>`;

const PAGES = {
  event: form({
    Title: `<el-input v-model="form.title" />`,
    City: `<el-select v-model="form.city"><el-option v-for="it in CITIES" :key="it" :value="it" /></el-select>`,
    Guests: `<el-input-number v-model="form.guests" :min="1" />`,
    Catering: `<el-switch v-model="form.catering" />`,
    Setting: `<el-radio-group v-model="form.setting"><el-radio value="in">Indoors</el-radio><el-radio value="out">Outdoors</el-radio></el-radio-group>`,
  }),
  review: form({
    Reviewer: `<el-select v-model="form.reviewer" filterable remote :remote-method="search" placeholder="Type a name">
      <el-option v-for="it in found" :key="it" :value="it" /></el-select>`,
    Languages: `<el-select v-model="form.languages" multiple><el-option v-for="it in LANGUAGES" :key="it" :value="it" /></el-select>`,
  }),
  category: form({ Category: `<el-cascader v-model="form.category" :options="GOODS" />` }),
  delivery: form({
    Date: `<el-date-picker v-model="form.date" value-format="YYYY-MM-DD" :default-value="new Date(2031, 2, 1)" placeholder="Pick a day" />`,
    Slot: `<el-time-select v-model="form.slot" start="08:00" step="00:30" end="18:00" />`,
  }),
  invoices: `
    <el-table :data="INVOICES" @selection-change="(rows) => (form.rows = rows.map((it) => it.client).sort())" @sort-change="({ prop, order }) => report({ sort: [prop, order] })">
      <el-table-column type="selection" />
      <el-table-column prop="client" label="Client" />
      <el-table-column prop="amount" label="Amount" sortable />
    </el-table>
    <el-button @click="report({ reminded: form.rows })">Send reminders</el-button>`,
  transfer: `
    <el-transfer v-model="offered" :data="LANGUAGES.map((it) => ({ key: it, label: it }))" :titles="['Available', 'Offered']"
      :button-texts="['Remove', 'Add']" @change="report({ offered })" />`,
  report: `
    <h2>Quarterly figures</h2>
    <el-dropdown @command="ask">
      <el-button>More</el-button>
      <template #dropdown><el-dropdown-menu>
        <el-dropdown-item v-for="it in ['Copy', 'Rename']" :key="it" :command="it">{{ it }}</el-dropdown-item>
      </el-dropdown-menu></template>
    </el-dropdown>`,
  upload: `
    <el-upload drag :http-request="store">
      <div class="el-upload__text">Drop a receipt here or <em>click to upload</em></div>
    </el-upload>`,
};

createApp({
  template: PAGES[page()],
  data: () => ({ form: {}, found: [], offered: [], CITIES, LANGUAGES, GOODS, INVOICES }),
  methods: {
    report,
    async search(words) {
      this.found = words ? await findColleagues(words) : [];
    },
    async ask(command) {
      const { value } = await ElMessageBox.prompt("New name", command, { inputValue: "Quarterly figures" });
      ElMessage.success("Saved");
      report({ [command.toLowerCase()]: value });
    },
    store: async ({ file }) => report({ file: [file.name, await file.text()] }),
  },
}).use(ElementPlus).mount(show(""));
