import { Editor } from "@tiptap/core";
import BubbleMenu from "@tiptap/extension-bubble-menu";
import { TaskItem, TaskList } from "@tiptap/extension-list";
import { TableKit } from "@tiptap/extension-table";
import StarterKit from "@tiptap/starter-kit";
import { page, show } from "../shared.js";

const todo = (text) => `<li data-type="taskItem" data-checked="false">${text}</li>`;
const CONTENT = {
  draft: "<p>Release notes</p><p>Search is faster now.</p>",
  notice: "<p>The office is closed on Friday.</p>",
  todo: `<ul data-type="taskList">${["Book flights", "Renew passport", "Buy adapter"].map(todo).join("")}</ul>`,
  table: "<table><tr><th>Role</th><th>Person</th></tr><tr><td>Chair</td><td>Ida</td></tr><tr><td>Treasurer</td><td></td></tr></table>",
};
const COMMANDS = {
  Heading: (chain) => chain.toggleHeading({ level: 2 }),
  "Bullet list": (chain) => chain.toggleBulletList(),
  Bold: (chain) => chain.toggleBold(),
  Italic: (chain) => chain.toggleItalic(),
};

const app = show(`<style>
  .tiptap { min-height: 160px; margin: 8px 0; padding: 8px; border: 1px solid silver }
  .tiptap :is(td, th) { min-width: 120px; border: 1px solid silver }
  [data-type=taskList] li { display: flex; gap: 8px; align-items: baseline }
  #bubble { position: absolute; visibility: hidden }
</style>
<div><button>Heading</button> <button>Bullet list</button></div>
<div id="editor"></div>
<div id="bubble"><button>Bold</button><button>Italic</button></div>
<button id="save">Save</button>`);

for (const button of app.querySelectorAll("div > button:not(#save)")) button.onclick = () => COMMANDS[button.textContent](editor.chain().focus()).run();
const editor = new Editor({
  element: app.querySelector("#editor"),
  extensions: [StarterKit, TaskList, TaskItem, TableKit, BubbleMenu.configure({ element: app.querySelector("#bubble") })],
  content: CONTENT[page()],
});
app.querySelector("#save").onclick = () => report({
  saved: editor.getHTML().replace(/(?:<p><\/p>)+$/, ""),
  done: editor.$nodes("taskItem").flatMap(({ node }) => (node.attrs.checked ? node.textContent : [])),
  cells: editor.$nodes("tableCell").map(({ node }) => node.textContent),
});
