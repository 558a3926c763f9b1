import "suneditor/css/editor";
import "suneditor/css/contents";
import suneditor from "suneditor";
import { align, blockStyle, image, link, list_bulleted, list_numbered } from "suneditor/plugins";

const DRAFT = "<p>Spring sale</p><p>Everything must go.</p>";

document.getElementById("app").innerHTML = `<main style="width: 900px; margin: 32px"><h1>New post</h1><textarea></textarea><p><button id="publish">Publish</button></p></main>`;
const editor = suneditor.create(document.querySelector("textarea"), {
  plugins: [align, blockStyle, image, link, list_bulleted, list_numbered],
  buttonList: [["undo", "redo"], ["blockStyle"], ["bold", "italic", "underline"], ["align", "list_bulleted", "list_numbered"], ["link", "image"]],
  height: "300px",
  value: location.search === "?draft" ? DRAFT : "",
});
document.getElementById("publish").addEventListener("click", () => report({ html: editor.$.html.get().replaceAll("\u200b", "").replaceAll("&nbsp;", " ") }));
