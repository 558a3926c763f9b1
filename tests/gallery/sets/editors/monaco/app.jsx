import * as monaco from "monaco-editor";
import { editorPage } from "../shared.js";

const DOCS = { short: "rate = 2\nprint(rate * rate)", long: Array.from({ length: 400 }, (_, at) => `limit_${at + 1} = ${(at + 1) * 7}`).join("\n") };

window.MonacoEnvironment = { getWorker: () => new Worker("editor.worker.js", { type: "module" }) };
const place = editorPage("Script", () => editor.getValue());
place.style.height = "400px";
const editor = monaco.editor.create(place, { value: DOCS[location.search.slice(1)], language: "python" });
