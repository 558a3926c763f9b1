import "dropzone/dist/dropzone.css";
import { Dropzone } from "dropzone";

const page = location.search.slice(1);
const isQueued = page === "queue";
const app = document.getElementById("app");
app.innerHTML = `
  <main style="width: 640px; margin: 32px; font-family: sans-serif">
    <h1>Expenses</h1>
    ${isQueued ? `<p><label>Purpose <input></label></p>` : ""}
    <form action="/slow" class="dropzone"></form>
    ${isQueued ? `<p><button id="send">Send claim</button></p>` : ""}
  </main>`;

const zone = new Dropzone("form.dropzone", {
  acceptedFiles: ".txt,.csv",
  addRemoveLinks: true,
  autoProcessQueue: !isQueued,
  dictRemoveFileConfirmation: "Remove this receipt?",
});

const uploaded = {};
zone.on("success", async (file) => {
  uploaded[file.name] = await file.text();
  report({ uploaded });
});
zone.on("removedfile", ({ name }) => report({ removed: name }));
zone.on("error", ({ name }) => report({ refused: name }));
zone.on("sending", () => isQueued && report({ purpose: app.querySelector("label input").value }));
app.querySelector("#send")?.addEventListener("click", () => zone.processQueue());

for (const name of page === "stored" ? ["taxi.txt", "hotel.txt", "lunch.txt"] : []) {
  const file = { name, size: 2400 };
  for (const event of ["addedfile", "complete"]) zone.emit(event, file);
}
