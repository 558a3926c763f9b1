export const CITIES = `Amsterdam,Athens,Berlin,Bern,Bratislava,Brussels,Budapest,Copenhagen,Dublin,Helsinki,Lisbon,Ljubljana,London,Madrid,\
Oslo,Paris,Prague,Riga,Rome,Sofia,Stockholm,Tallinn,Vienna,Vilnius,Warsaw,Zagreb`.split(",");
export const PEOPLE = ["Ada Novak", "Bruno Lima", "Chen Wei", "Dana Katz", "Elif Aydin", "Femi Okoro", "Greta Lund"];

export const matches = (text, words) => text.toLowerCase().includes(words.toLowerCase());
export const dayOf = (date) => date?.toLocaleDateString("sv");

/** Reports a form in place of sending it, with `more` for the values that no field holds. */
export function send(event, more) {
  event.preventDefault();
  globalThis.report({ sent: { ...Object.fromEntries(new FormData(event.target)), ...more } });
}

export const SERVERS = CITIES.map((city, index) => ({ name: `web-${101 + index}`, city, port: 8000 + ((index * 7) % 26) }));
export const optionsOf = (labels) => labels.map((label) => ({ label, value: label }));
export const page = globalThis.location.search.slice(1);
