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
