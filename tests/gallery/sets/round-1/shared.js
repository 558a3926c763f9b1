export const CITIES = `Amsterdam,Athens,Berlin,Bern,Brussels,Budapest,Copenhagen,Dublin,Helsinki,Lisbon,Ljubljana,London,Madrid,Oslo,Paris,\
Porto,Prague,Riga,Rome,Sofia,Stockholm,Tallinn,Vienna,Vilnius,Warsaw,Zagreb`.split(",");
export const LANGUAGES = ["Dutch", "English", "French", "German", "Polish", "Spanish"];

/** Stands for a server that searches for colleagues. */
export async function findColleagues(words) {
  await fetch("/slow");
  return ["Anna Berg", "Hannah Cole", "Joanna Diaz", "Peter Lund"].filter((name) => name.toLowerCase().includes(words.toLowerCase()));
}

export const page = () => globalThis.location.search.slice(1);

/** Puts markup in the page, and returns what holds it. */
export function show(html) {
  const app = globalThis.document.getElementById("app");
  app.style.cssText = "max-width: 900px; margin: 32px; font-family: sans-serif";
  app.innerHTML = html;
  return app;
}

/** Reports a form in place of sending it. A name that ends in `[]` gives a list. */
export function send(event) {
  event.preventDefault();
  const data = new FormData(event.target);
  const entries = [...data.keys()].map((name) => (name.endsWith("[]") ? [name.slice(0, -2), data.getAll(name)] : [name, data.get(name)]));
  globalThis.report({ sent: Object.fromEntries(entries) });
}
