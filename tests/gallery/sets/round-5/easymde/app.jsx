import "easymde/dist/easymde.min.css";
import "font-awesome/css/font-awesome.css";
import EasyMDE from "easymde";
import { page } from "../shared.js";

const TEXTS = { draft: "Meeting at noon", list: "Milk\nBread\nEggs", notes: "# Release notes\n\n&amp;copy; 2031 Heron Ltd" };
document.getElementById("app").innerHTML = `<form style="width: 800px; margin: 24px">
  <label for="body">Post</label><textarea id="body">${TEXTS[page] ?? ""}</textarea><button>Publish</button></form>`;
const editor = new EasyMDE({ element: document.getElementById("body"), autoDownloadFontAwesome: false, spellChecker: false, promptURLs: true });
document.forms[0].addEventListener("submit", (event) => {
  event.preventDefault();
  report({ sent: editor.value().trim() });
});
