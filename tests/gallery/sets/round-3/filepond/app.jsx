import { create, registerPlugin } from "filepond";
import validateType from "filepond-plugin-file-validate-type";
import "filepond/dist/filepond.min.css";
import { form, main } from "../shared.js";

const uploaded = {};
const server = {
  async process(field, file, metadata, load) {
    uploaded[file.name] = await file.text();
    report({ uploaded });
    await fetch("/slow");
    load(file.name);
  },
  revert: (id, load) => load(),
};
const stored = (name) => ({ source: name, options: { type: "local", file: { name, size: 48000, type: "application/pdf" } } });

const PAGES = {
  application: { storeAsFile: true },
  instant: { server, allowMultiple: true },
  manual: { server, instantUpload: false, acceptedFileTypes: ["text/plain"] },
  stored: { server, allowMultiple: true, files: ["contract.pdf", "invoice.pdf", "draft.pdf"].map(stored) },
};

registerPlugin(validateType);
const page = main(form('<label for="files">Attachments</label><div><input id="files" name="files" type="file"></div>', "<button>Send</button>"));
create(page.querySelector("input"), PAGES[location.search.slice(1)]);
page.addEventListener("submit", async (event) => {
  event.preventDefault();
  const files = new FormData(event.target).getAll("files");
  report({ sent: await Promise.all(files.map(async (it) => (it instanceof File ? `${it.name}: ${await it.text()}` : it))) });
});
