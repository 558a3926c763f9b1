import "jodit/es2021/jodit.css";
import { Jodit } from "jodit";
import "jodit/esm/plugins/all.js";

const app = document.getElementById("app");
app.innerHTML = `
  <form style="width: 1000px; margin: 32px; font-family: sans-serif">
    <label for="body">Article</label>
    <textarea id="body"><p>Opening hours</p></textarea>
    <p><button>Publish</button></p>
  </form>`;

const editor = Jodit.make("#body", { height: 400 });
app.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  report({ html: editor.value.replace(/&nbsp;|\u00a0/g, " ").replace(/\ufeff|<br>(?=<\/)/g, "") });
});
