import Sortable from "sortablejs";
import { page, show } from "../shared.js";

const STYLE = `<style>
  main { display: flex; gap: 24px }
  ul { width: 240px; min-height: 240px; padding: 8px; list-style: none; background: whitesmoke }
  li { padding: 12px; border: 1px solid silver; background: white }
  li:not(:has(.handle)), .handle { cursor: move }
  .handle { float: right }
  .sortable-ghost { opacity: 0.4 }
</style>`;
const SONGS = ["Aurora", "Blue Hour", "Cascade", "Driftwood", "Ember"];

const PAGES = {
  playlist: { Playlist: [SONGS] },
  handles: { Playlist: [SONGS, { handle: ".handle" }] },
  board: { Backlog: [["Fix checkout", "Update prices", "Call supplier"], { group: "work" }], Today: [["Pack orders"], { group: "work" }] },
  builder: {
    Blocks: [["Picture", "Quote", "Video"], { group: { name: "blocks", pull: "clone", put: false }, sort: false, forceFallback: true }],
    Newsletter: [["Greeting", "Signature"], { group: "blocks", forceFallback: true }],
  },
};
const lists = Object.entries(PAGES[page()]);
const app = show(`${STYLE}<main></main>`);
const reportOrder = () => report(Object.fromEntries(sortables.map((it, at) => [lists[at][0], it.toArray().join(", ")])));
const sortables = lists.map(([title, [names, settings]]) => {
  const items = names.map((name) => `<li data-id="${name}">${name}${settings?.handle ? ` <span class="handle">☰</span>` : ""}</li>`);
  app.lastChild.insertAdjacentHTML("beforeend", `<section><h2>${title}</h2><ul>${items.join("")}</ul></section>`);
  return Sortable.create(app.querySelector("section:last-child ul"), { animation: 150, onEnd: reportOrder, ...settings });
});
