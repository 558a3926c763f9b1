import Quill from "quill";
import "quill/dist/quill.snow.css";
import { editorPage } from "../shared.js";

const quill = new Quill(editorPage("Note", () => quill.root.innerHTML), { theme: "snow", placeholder: "Write a note" });
if (location.search === "?draft") quill.setText("Opening hours\n");
