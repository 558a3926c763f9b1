import { python } from "@codemirror/lang-python";
import { basicSetup, EditorView } from "codemirror";
import { editorPage } from "../shared.js";

const DOCS = { short: "rate = 2\nprint(rate * rate)", long: Array.from({ length: 400 }, (_, at) => `limit_${at + 1} = ${(at + 1) * 7}`).join("\n") };

const view = new EditorView({
  parent: editorPage("Script", () => view.state.doc.toString()),
  doc: DOCS[location.search.slice(1)],
  extensions: [basicSetup, python(), EditorView.theme({ "&": { height: "400px" } })],
});
