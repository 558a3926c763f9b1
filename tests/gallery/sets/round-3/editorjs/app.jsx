import EditorJS from "@editorjs/editorjs";
import Header from "@editorjs/header";
import List from "@editorjs/list";
import Table from "@editorjs/table";
import { main } from "../shared.js";

const paragraph = (text) => ({ type: "paragraph", data: { text } });
const PAGES = {
  empty: [],
  notes: [{ type: "header", data: { text: "Trip notes", level: 2 } }, paragraph("Book the ferry."), paragraph("Pack warm clothes."), paragraph("Water the plants.")],
  prices: [{ type: "table", data: { withHeadings: true, content: [["Item", "Price"], ["Tea", "3.20"], ["Coffee", "4.10"]] } }],
};
const contentOf = ({ text, items, content }) => text ?? (items?.map((it) => it.content) ?? content).join(" / ");
const lineOf = ({ type, data }) => `${type}: ${contentOf(data).replace(/&nbsp;|<br>/g, " ").trim()}`;

const page = main('<button>Save</button><div id="editor" style="border: 1px solid #ddd; margin-top: 16px; padding-top: 24px"></div>', 900);
const editor = new EditorJS({
  holder: "editor",
  placeholder: "Write your story",
  tools: { header: Header, list: { class: List, inlineToolbar: true }, table: Table },
  data: { blocks: PAGES[location.search.slice(1)] },
});
page.querySelector("button").onclick = async () => report({ blocks: (await editor.save()).blocks.map(lineOf) });
