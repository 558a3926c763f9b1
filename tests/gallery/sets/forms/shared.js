export const COUNTRIES = `Argentina,Australia,Austria,Belgium,Brazil,Canada,Chile,Denmark,Egypt,Equatorial Guinea,Finland,France,Germany,Greece,\
Guinea,Guinea-Bissau,India,Ireland,Italy,Japan,Kenya,Mexico,Niger,Nigeria,Norway,Peru,Poland,Portugal,Spain,Sweden,Uruguay,Vietnam`.split(",");
export const TOPPINGS = ["Basil", "Capers", "Garlic", "Mushrooms", "Olives", "Onions"];

/** Stands for a server that searches for people. */
export async function findPeople(words) {
  await fetch("/slow");
  return ["Maria Costa", "Marian Holt", "Mario Rossi", "Omar Said"].filter((name) => name.toLowerCase().includes(words.toLowerCase()));
}

/** Reports a form in place of sending it. A name that has several values gives a list. */
export function send(event) {
  event.preventDefault();
  const data = new FormData(event.target);
  const valuesOf = (name) => data.getAll(name).map((it) => it.name ?? it);
  const entries = [...data.keys()].map((name) => [name, valuesOf(name).length > 1 ? valuesOf(name) : valuesOf(name)[0]]);
  globalThis.report({ sent: Object.fromEntries(entries) });
}
