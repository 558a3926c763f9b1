import Tagify from "@yaireo/tagify";
import "@yaireo/tagify/dist/tagify.css";
import { CITIES, findPeople, form, main, PEOPLE, send } from "../shared.js";

const field = (label, name, value = "") => `<label for="${name}">${label}</label><input id="${name}" name="${name}" value="${value}">`;
const originalInputValueFormat = (tags) => tags.map(({ value }) => value).join();

const PAGES = {
  keywords: [field("Keywords", "keywords", "travel,budjet,food"), { originalInputValueFormat }],
  cities: [field("Cities", "cities"), { originalInputValueFormat, whitelist: CITIES, enforceWhitelist: true, dropdown: { enabled: 0, maxItems: 30 } }],
  recipients: [field("Recipients", "recipients"), { originalInputValueFormat, whitelist: [] }],
  comment: [
    '<label for="comment">Comment</label><textarea id="comment" name="comment"></textarea>',
    { mode: "mix", pattern: /@/, whitelist: PEOPLE, dropdown: { enabled: 1, position: "text", highlightFirst: true } },
  ],
};

const name = location.search.slice(1);
const [html, settings] = PAGES[name];
main(form(html)).addEventListener("submit", send);
const tagify = new Tagify(document.getElementById(name), settings);

if (name === "recipients") {
  let latest;
  tagify.on("input", async ({ detail: { value } }) => {
    latest = value;
    tagify.whitelist = null;
    tagify.loading(true);
    const people = await findPeople(value);
    if (value !== latest) return;
    tagify.whitelist = people;
    tagify.loading(false).dropdown.show(value);
  });
}
if (name === "comment") addEventListener("submit", () => report({ comment: tagify.getMixedTagsAsString() }));
