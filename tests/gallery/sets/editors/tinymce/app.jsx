import { editorPage } from "../shared.js";

const target = editorPage("Post", () => window.tinymce.activeEditor.getContent());
target.innerHTML = location.search === "?draft" ? "<p>Opening hours</p>" : "";

const script = Object.assign(document.createElement("script"), { src: "modules/tinymce/tinymce.min.js" });
script.addEventListener("load", () =>
  window.tinymce.init({ target, license_key: "gpl", plugins: "link lists", toolbar: "blocks | bold italic | bullist link", promotion: false }),
);
document.head.append(script);
