import "@quasar/extras/material-icons/material-icons.css";
import "quasar/dist/quasar.css";
import { Dialog, Quasar } from "quasar";
import * as components from "quasar";
import { createApp } from "vue/dist/vue.esm-bundler.js";
import { CITIES, matches, page, PEOPLE, SERVERS } from "../shared.js";

const form = (fields) => `<q-form class="q-gutter-md" @submit="report({ sent: values })">${fields}<q-btn label="Save" type="submit" color="primary" /></q-form>`;
const PAGES = {
  booking: {
    values: { name: "", phone: "", room: "Single", breakfast: false, guests: 1 },
    template: form(`
      <q-input v-model="values.name" label="Full name" filled :rules="[(it) => !!it || 'Required']" />
      <q-input v-model="values.phone" label="Phone" filled mask="(###) ###-####" />
      <div><q-radio v-for="it in ['Single', 'Double', 'Suite']" v-model="values.room" :val="it" :label="it" /></div>
      <q-toggle v-model="values.breakfast" label="Breakfast" />
      <div>Guests<q-slider v-model="values.guests" :min="1" :max="8" label markers /></div>`),
  },
  trip: {
    values: { city: null, people: [] },
    template: form(`
      <q-select v-model="values.city" label="Destination" filled use-input :options="cities" @filter="search" />
      <q-select v-model="values.people" label="Travellers" filled multiple use-chips :options="people" />`),
  },
  arrival: {
    values: { day: "2031/03/10" },
    template: form(`
      <q-input v-model="values.day" label="Arrival" filled mask="date" />
      <div><q-date v-model="values.day" /></div>`),
  },
  servers: {
    template: `
      <q-table title="Servers" :rows="rows" :columns="columns" row-key="name" :filter="filter">
        <template #top-right><q-input v-model="filter" dense debounce="300" placeholder="Search" /></template>
        <template #body-cell-city="props">
          <q-td :props="props" class="cursor-pointer">{{ props.row.city }}
            <q-popup-edit v-model="props.row.city" buttons v-slot="scope" @save="(it) => report({ edited: [props.row.name, it] })">
              <q-input v-model="scope.value" label="New location" dense autofocus @keyup.enter="scope.set" />
            </q-popup-edit>
          </q-td>
        </template>
      </q-table>`,
  },
  files: {
    template: `
      <q-btn-dropdown label="File" color="primary">
        <q-list>
          <q-item clickable v-close-popup @click="rename"><q-item-section>Rename</q-item-section></q-item>
          <q-item clickable v-close-popup @click="report({ removed: true })"><q-item-section>Remove</q-item-section></q-item>
        </q-list>
      </q-btn-dropdown>`,
  },
};

const { values, template } = PAGES[page];
const columns = [["name", "Name"], ["city", "Location"], ["port", "Port"]].map(([name, label]) => ({ name, label, field: name, align: "left", sortable: true }));
createApp({
  template: `<div class="q-pa-md" style="max-width: 700px">${template}</div>`,
  data: () => ({ values, columns, rows: SERVERS, cities: CITIES, people: PEOPLE, filter: "" }),
  methods: {
    report,
    search(text, update) {
      update(() => (this.cities = CITIES.filter((it) => matches(it, text))));
    },
    rename() {
      this.$q.dialog({ title: "Rename the file", prompt: { model: "Draft", label: "New name" }, cancel: true }).onOk((renamed) => report({ renamed }));
    },
  },
}).use(Quasar, { components, plugins: { Dialog } }).mount("#app");
