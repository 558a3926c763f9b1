export const CITIES = `Amsterdam,Athens,Barcelona,Berlin,Bern,Brussels,Budapest,Copenhagen,Dublin,Florence,Geneva,Helsinki,Krakow,Lisbon,London,\
Lyon,Madrid,Milan,Munich,Naples,Oslo,Paris,Porto,Prague,Riga,Rome,Seville,Tallinn,Valencia,Vienna,Warsaw,Zagreb,Zurich`.split(",");
export const LANGUAGES = ["Dutch", "English", "French", "German", "Italian", "Polish", "Spanish"];

const FIRST = ["Alma", "Boris", "Clara", "Dev", "Elif", "Farid", "Greta", "Hugo", "Ines", "Jonas"];
const LAST = ["Abbott", "Brandt", "Castro", "Dunn", "Eriksen", "Fontaine", "Gupta", "Haas"];

/** Eighty people, no two with the same name or salary. */
export const STAFF = LAST.flatMap((last) => FIRST.map((first) => `${first} ${last}`)).map((name, index) => ({
  name,
  team: ["Design", "Finance", "Sales", "Support"][index % 4],
  office: CITIES[(index * 7) % CITIES.length],
  salary: 40000 + ((index * 37 + 11) % 80) * 500,
}));

/** Stands for a server that searches for people. */
export async function findStaff(words) {
  await fetch("/slow");
  return STAFF.filter(({ name }) => name.toLowerCase().includes(words.toLowerCase()));
}

/** Reports a form in place of sending it. A name that has several values gives a sorted list. */
export function send(event) {
  event.preventDefault();
  const data = new FormData(event.target);
  const valueOf = (name) => (data.getAll(name).length > 1 ? data.getAll(name).sort() : data.get(name));
  globalThis.report({ sent: Object.fromEntries([...data.keys()].map((name) => [name, valueOf(name)])) });
}
