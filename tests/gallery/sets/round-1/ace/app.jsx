import ace from "ace-builds";
import { page, show } from "../shared.js";

ace.config.set("basePath", "modules/ace-builds/src-noconflict");

const PAGES = {
  script: ["python", "print('todo')"],
  query: ["sql", "SELECT name\nFROM customers"],
  rename: ["javascript", "let total = 0;\nfor (const price of prices) total += price;\nconsole.log(total);"],
  settings: ["ini", Array.from({ length: 400 }, (_, at) => `port_${at + 1} = ${3000 + at * 7}`).join("\n")],
};
const [mode, value] = PAGES[page()];
const app = show(`<h1>Snippet</h1><div id="editor" style="height: 320px"></div><p><button>Save</button></p>`);
app.querySelector("button").onclick = () => report({ saved: editor.getValue() });
const editor = ace.edit("editor", { mode: `ace/mode/${mode}`, value, fontSize: 14, useWorker: false });
