// Checkboxes, lists, calendars, sliders and spinners.
import { need } from "../page.js";
import { each, place } from "./common.js";

const MONTHS = "January February March April May June July August September October November December".split(" ");

/** Picks a date, written `12/31/2016`, from the calendar that `field` opens. */
export async function pickDate(p, field, date) {
  const [month, day, year] = date.split("/").map(Number);
  await p.click(field);
  for (let turns = 0; turns < 24; turns++) {
    await p.look();
    const [, shownMonth, shownYear] = need(new RegExp(`(${MONTHS.join("|")})\\s+(\\d{4})`).exec(p.text), "the calendar's month");
    const ahead = (year - shownYear) * 12 + month - 1 - MONTHS.indexOf(shownMonth);
    if (!ahead) break;
    await p.click(p.one(/./, ahead > 0 ? "Next" : "Prev"));
  }
  await p.click(p.one("link", String(day)));
}

/** Types the start of an entry, and clicks the first suggestion that `suits`. */
export async function pickSuggestion(p, field, start, suits) {
  await p.type(field, start);
  await p.look();
  await p.click(need(p.all(/clickable|option|menuitem/).find(({ name }) => suits(name)), `a suggestion for "${start}"`));
}

/** Moves each slider with the arrow keys, going by the number that follows it. */
async function slide(p, values) {
  for (const [at, slider] of p.all(/clickable|slider/, /slider/).entries()) {
    await p.click(slider);
    await p.look();
    const steps = values[at] - need(p.text.match(/(?<=^|\s)-?\d+$/gm)?.[at], "the slider's number");
    await p.press(steps > 0 ? "ArrowRight" : "ArrowLeft", null, Math.abs(steps));
  }
}

export default {
  ...each(["click-checkboxes", "click-checkboxes-large", "click-checkboxes-transfer"], async (p) => {
    const names = p.asked(/Select (.*) and click/)[0].split(", ");
    await p.fill(p.all("checkbox").map((box) => [box, names.includes(box.name)]));
    await p.push();
  }),
  async "click-option"(p) {
    await p.click(p.one("radio", p.asked(/Select (.*) and click/)[0]));
    await p.push();
  },
  async "choose-list"(p) {
    await p.choose(p.one("combobox"), p.asked(/Select (.*) from the list/));
    await p.push();
  },
  async "click-scroll-list"(p) {
    await p.choose(p.one("listbox"), p.asked(/Select (.*) from the scroll list/)[0].split(", "));
    await p.push();
  },
  ...each(["choose-date", "choose-date-easy", "choose-date-medium", "choose-date-nodelay"], async (p) => {
    await pickDate(p, p.one("textbox"), p.asked(/Select (\S+)/)[0]);
    await p.push();
  }),
  ...each(["use-autocomplete", "use-autocomplete-nodelay"], async (p) => {
    const [start, end = ""] = p.asked(/starts with "(.*?)"(?: and ends with "(.*)")?/);
    await pickSuggestion(p, p.one(/textbox|combobox/), start, (name) => name.startsWith(start) && name.endsWith(end));
    await p.push();
  }),
  async "use-slider"(p) {
    await slide(p, p.asked(/Select (\S+)/));
    await p.push();
  },
  async "use-slider-2"(p) {
    await slide(p, p.asked(/(\d+),(\d+),(\d+)/));
    await p.push();
  },
  async "use-spinner"(p) {
    const wanted = Number(p.asked(/Select (\S+)/)[0]);
    const [up, down] = p.all("button");
    for (let step = 0; step < Math.abs(wanted); step++) await p.click(wanted > 0 ? up : down);
    await p.push();
  },
  async "form-sequence"(p) {
    const [value, box] = p.asked(/Select (\S+) .* the (\d)/);
    await slide(p, [value]);
    await p.click(p.all("checkbox")[place(box)]);
    await p.push();
  },
  async "form-sequence-2"(p) {
    const [radio, number, field] = p.asked(/the (\d).*"(.*)" into the (\d)/);
    await p.fill([[p.all("radio")[place(radio)], true], [p.all("textbox")[place(field)], number]]);
    await p.push();
  },
  async "form-sequence-3"(p) {
    const [option, button] = p.asked(/Choose (.*) from .*"(.*)"/);
    await p.click(p.one(/combobox|clickable/));
    await p.look();
    await p.click(p.one(/option|clickable/, option));
    await p.push(button);
  },
};
