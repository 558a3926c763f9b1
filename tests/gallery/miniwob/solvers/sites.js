// Small sites: flights, a menu, a calendar, contacts, a search engine and a feed.
import { need } from "../page.js";
import { pickDate, pickSuggestion } from "./choosing.js";
import { each, least, place } from "./common.js";

async function buyTicket(p) {
  const [kind] = p.asked(/(cheapest|expensive|shortest|longest)/);
  const minutes = [...p.text.matchAll(/(\d+)h (\d+)m/g)].map(([, hours, rest]) => hours * 60 + Number(rest));
  const buttons = p.all("button", /\$\d/);
  const score = (button) => {
    const [price, duration] = [Number(button.name.split("$")[1]), minutes[buttons.indexOf(button)]];
    return { cheapest: price, expensive: -price, shortest: duration, longest: -duration }[kind];
  };
  await p.click(need(least(buttons, score), "any ticket"));
}

const postsBy = (p, user) => p.lines.slice(1).filter(({ text }) => text.split(" ").includes(user));
const iconOf = (post, action) => post.controls.find(({ name }) => name === action.toLowerCase());

export default {
  "buy-ticket": buyTicket,
  ...each(["book-flight", "book-flight-nodelay"], async (p) => {
    const [from, to, date] = p.asked(/from: (.*) to: (.*) on (\S+)\./);
    const fields = p.all("textbox");
    for (const [at, where] of [from, to].entries()) await pickSuggestion(p, fields[at], where, (name) => name.includes(where));
    await pickDate(p, fields[2], date);
    await p.push("Search");
    await buyTicket(await p.look());
  }),
  async "order-food"(p) {
    // Each dish's words and pictures come before its own plus sign.
    const [dishes, plusses] = [p.text.split("+"), p.all("clickable", "+")];
    const add = (words) => p.click(need(plusses[dishes.findIndex((dish) => dish.includes(words))], words));
    const [names, count, kind] = p.asked(/each item: (.*)|Order (\d+) items that are (.*)/);
    for (const words of names?.split(", ") ?? Array(Number(count)).fill(`![${kind}]`)) await add(words);
    await p.push("Order!");
  },
  async "daily-calendar"(p) {
    const [length, unit, name, from] = p.asked(/a ([\d.]+) (min|hour).*"(.*)", between (\w+)/);
    const count = unit === "min" ? length / 30 : length * 2;
    const hour = p.lines.findIndex(({ text }) => text.split(" ")[0] === from.toLowerCase());
    const slots = p.lines.slice(hour, hour + 4).flatMap(({ controls }) => controls);
    for (let at = 0; ; at++) {
      try {
        await p.drag(slots[at], slots[at + count - 1], { fromAt: [20, 5], toAt: [40, 12], timeout: 1000 });
        break;
      } catch (error) {
        // A slot that is taken is covered by its event.
        if (!/cover/.test(error.message) || at + count === slots.length) throw error;
      }
    }
    await p.look();
    await p.type(p.one("textbox", "Event name"), name);
    await p.push("Create");
  },
  async "phone-book"(p) {
    const [name, detail] = p.asked(/Find (.*) in the contact book and click on their (\w+)/);
    while (!p.lines.some(({ text }) => text === `## ${name}`)) {
      await p.click(p.one("link", ">"));
      await p.look();
    }
    await p.click(need(p.lines.find(({ text }) => text.toLowerCase().startsWith(`${detail}:`))?.controls[0], `the ${detail}`));
  },
  async "search-engine"(p) {
    const [words, ordinal] = p.asked(/enter "(.*?)".* the (\d+)/);
    const results = () => p.all("link", /^[A-Z][a-z]/).filter(({ name }) => !/^(?:First|Last)$/.test(name));
    await p.type(p.one("textbox"), words);
    await p.push("Search");
    await p.look();
    let at = place(ordinal);
    while (at >= results().length) {
      at -= need(results().length, "any result");
      await p.click(p.one("link", ">"));
      await p.look();
    }
    await p.click(results()[at]);
  },
  async "social-media"(p) {
    const [user, action] = p.asked(/user (\S+), .*"(.*)"/);
    const post = need(postsBy(p, user)[0], `a post by ${user}`);
    if (iconOf(post, action)) return p.click(iconOf(post, action));
    await p.click(need(iconOf(post, "more"), "the post's menu"));
    await p.look();
    await p.click(p.one("clickable", new RegExp(`^${action}`)));
  },
  ...each(["social-media-all", "social-media-some"], async (p) => {
    const [action, count, user] = p.asked(/"(.*)" button on (?:all|(\d+)) posts? by (\S+)/);
    for (const post of postsBy(p, user).slice(0, count)) await p.click(need(iconOf(post, action), `a ${action} icon`));
    await p.push();
  }),
};
