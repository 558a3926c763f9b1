import "@mdi/font/css/materialdesignicons.css";
import "vuetify/dist/vuetify.css";
import { createApp } from "vue/dist/vue.esm-bundler.js";
import { createVuetify } from "vuetify/dist/vuetify.esm.js";
import { CITIES, LANGUAGES, STAFF } from "../shared.js";

const form = (fields) => `<v-form @submit.prevent="send">${fields}<v-btn type="submit" color="primary">Save</v-btn></v-form>`;
const node = (title, ...children) => ({ title, children: children.length ? children : undefined });

const PAGES = {
  review: form(`
    <v-text-field v-model="form.headline" label="Headline" />
    <v-textarea v-model="form.comment" label="Comment" />
    <v-radio-group v-model="form.trip" label="Kind of trip" inline><v-radio label="Business" value="business" /><v-radio label="Holiday" value="holiday" /></v-radio-group>
    <v-slider v-model="form.nights" label="Nights" :min="1" :max="14" :step="1" thumb-label />
    <v-switch v-model="form.anonymous" label="Post anonymously" />`),
  selects: form(`
    <v-select v-model="form.office" label="Office" :items="cities" />
    <v-autocomplete v-model="form.languages" label="Languages" :items="languages" multiple chips closable-chips />`),
  date: `
    <v-date-picker v-model="day" @update:model-value="report({ day: $event.toDateString() })" />`,
  table: `
    <v-data-table v-model="picked" :items="staff" item-value="name" show-select />
    <v-btn @click="report({ invited: picked.toSorted() })">Invite</v-btn>`,
  tree: `
    <v-treeview :items="files" item-value="title" open-on-click activatable @update:activated="report({ opened: [...$event] })" />`,
  folder: `
    <v-menu>
      <template #activator="{ props }"><v-btn v-bind="props">Manage</v-btn></template>
      <v-list><v-list-item title="Share" @click="report({ shared: true })" /><v-list-item title="Rename" @click="isRenaming = true" /></v-list>
    </v-menu>
    <v-dialog v-model="isRenaming" max-width="420">
      <v-card title="Rename the folder"><v-card-text>${form(`<v-text-field v-model="name" label="Folder name" />`)}</v-card-text></v-card>
    </v-dialog>`,
};

createApp({
  template: `<v-app><v-main><v-container max-width="860">${PAGES[location.search.slice(1)]}</v-container></v-main></v-app>`,
  data: () => ({
    form: {},
    name: "Drafts",
    day: new Date(2031, 2, 10),
    picked: [],
    isRenaming: false,
    cities: CITIES,
    languages: LANGUAGES,
    staff: STAFF,
    files: [node("Pictures", node("harbour.png")), node("Contracts", node("Suppliers", node("paper.pdf"), node("timber.pdf")), node("lease.pdf"))],
  }),
  methods: {
    report,
    send() {
      report({ sent: this.isRenaming ? { name: this.name } : this.form });
      this.isRenaming = false;
    },
  },
})
  .use(createVuetify())
  .mount("#app");
