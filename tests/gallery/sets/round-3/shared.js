export const CITIES = `Amsterdam,Athens,Barcelona,Berlin,Bern,Brussels,Budapest,Copenhagen,Dublin,Edinburgh,Helsinki,Lisbon,London,Madrid,Milan,\
Munich,Oslo,Paris,Porto,Prague,Riga,Rome,Stockholm,Tallinn,Valencia,Vienna,Warsaw,Zurich`.split(",");
export const PEOPLE = ["Anna Berg", "Annika Lund", "Bruno Alves", "Chloe Martin", "Dev Patel", "Hanna Weiss", "Ivan Petrov", "Mei Tanaka"];
export const SKILLS = ["Design", "Finance", "Legal", "Marketing", "Research", "Sales", "Support"];

export const invoices = (length) =>
  Array.from({ length }, (_, index) => ({
    id: `INV-${101 + index}`,
    client: PEOPLE[index % PEOPLE.length],
    city: CITIES[(index * 5) % CITIES.length],
    amount: 1000 + ((index * 373) % 997),
    status: ["Draft", "Sent", "Paid"][index % 3],
  }));

export const matching = (names, words) => names.filter((name) => name.toLowerCase().includes(words.toLowerCase()));

/** Stands for a server that searches for people. */
export async function findPeople(words) {
  await fetch("/slow");
  return matching(PEOPLE, words);
}

/** The page's main column. */
export function main(html = "", width = 560) {
  const app = globalThis.document.getElementById("app");
  app.innerHTML = `<main style="width: ${width}px; margin: 32px; font-family: sans-serif">${html}</main>`;
  return app.firstChild;
}

export const form = (html, button = "<button>Save</button>") => `<form style="display: grid; gap: 16px">${html}<div>${button}</div></form>`;

/** Reports a form in place of sending it. */
export function send(event) {
  event.preventDefault();
  globalThis.report({ sent: Object.fromEntries(new FormData(event.target)) });
}
