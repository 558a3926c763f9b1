const { document, report } = globalThis;

/** Lays out a page with a heading and a Save button, which reports what `read` gives. Returns the editor's place. */
export function editorPage(title, read) {
  const app = document.getElementById("app");
  app.innerHTML = `<main style="width: 800px"><h1>${title}</h1><div></div><p><button>Save</button></main>`;
  app.querySelector("button").addEventListener("click", () => report({ saved: read() }));
  return app.querySelector("div");
}
