// Buttons, links, tabs, dialogs and menus.
import { setTimeout as sleep } from "node:timers/promises";
import { need } from "../page.js";
import { each, place } from "./common.js";

const quoted = (p) => p.asked(/"(.*)"/)[0];

/** A button that the other covers can still be pressed with the keyboard. */
const pushUncovered = (p, name) => p.push(name).catch(() => p.press("Enter", p.one("button", name)));

/** Opens each tab or section in turn, until one shows the link. */
async function findLink(p) {
  const link = () => p.all("clickable", quoted(p))[0];
  for (const tab of p.all("tab").filter(({ states }) => !states.includes("selected"))) {
    if (link()) break;
    await p.click(tab);
    await p.look();
  }
  return link();
}

export default {
  ...each(["click-button", "unicode-test"], (p) => p.push(quoted(p))),
  "click-test": (p) => p.click(p.one("button")),
  ...each(["click-test-2", "click-test-transfer"], (p) => pushUncovered(p, p.asked(/button (\w+)/)[0])),
  async "click-button-sequence"(p) {
    for (const name of ["ONE", "TWO"]) await pushUncovered(p, name);
  },
  async "button-delay"(p) {
    await pushUncovered(p, "ONE");
    // About 100 ms go to the end of one call and the start of the next.
    await sleep(p.asked(/wait (\d+)/)[0] * 1000 - 100);
    await p.push("TWO");
  },
  "click-link": (p) => p.click(p.one("clickable", quoted(p))),
  "click-dialog": (p) => p.push("Close"),
  "click-dialog-2": (p) => p.push(quoted(p) === "x" ? "Close" : quoted(p)),
  "focus-text": (p) => p.click(p.one("textbox")),
  "focus-text-2": (p) => p.click(p.all("textbox")[place(p.asked(/the (\d)/)[0])]),
  "click-widget"(p) {
    const kind = quoted(p);
    if (!kind.startsWith("text")) return p.click(p.one(kind));
    const isArea = (field) => /multiline|textarea/.test(p.lineOf(field).source);
    return p.click(need(p.all("textbox").find((field) => isArea(field) === (kind === "textarea")), `which field is a ${kind}`));
  },

  "click-tab": (p) => p.click(p.one("link", p.asked(/(Tab #\d)/)[0])),
  ...each(
    ["click-tab-2", "click-tab-2-easy", "click-tab-2-hard", "click-collapsible-2", "click-collapsible-2-nodelay"],
    async (p) => p.click(need(await findLink(p), "the link")),
  ),
  // Here the episode ends when the right tab is opened.
  "click-tab-2-medium": (p) => p.click(p.all("clickable", quoted(p))[0] ?? p.all("tab")[1]),
  ...each(["click-collapsible", "click-collapsible-nodelay"], async (p) => {
    await p.click(p.one("tab", /Section/));
    await p.push();
  }),

  async "click-menu"(p) {
    const path = p.asked(/Select (.*)/)[0].split(">");
    for (const name of path.slice(0, -1)) {
      await p.hover(p.one("menuitem", name));
      await p.look();
    }
    await p.click(p.one("menuitem", path.at(-1)));
  },
  ...each(["click-pie", "click-pie-nodelay"], async (p) => {
    await p.click(p.one("clickable", "+"));
    await p.look();
    await p.click(p.one("clickable", quoted(p)));
  }),
  async "navigate-tree"(p) {
    const opened = new Set();
    // A folder is a line with a toggle before the name.
    const nextFolder = () => p.lines.find(({ controls }) => controls.length > 1 && !opened.has(controls.at(-1).ref));
    while (!p.all("clickable", quoted(p)).length) {
      const { controls } = need(nextFolder(), "the file, or another folder");
      opened.add(controls.at(-1).ref);
      await p.click(controls[0]);
      await p.look();
    }
    await p.click(p.one("clickable", quoted(p)));
  },

  "identify-shape"(p) {
    const KINDS = { Rectangle: /\brect\b/, Circle: /circle/, Triangle: /polygon/, Number: /^\d$/, Letter: /^[a-z]$/i };
    return p.push(need(Object.keys(KINDS).find((kind) => KINDS[kind].test(p.one("clickable").name)), "the figure's kind"));
  },
  async "odd-or-even"(p) {
    for (const { text, controls } of p.lines.filter((line) => line.controls[0]?.name === "Odd")) {
      await p.click(controls[/\d+/.exec(text)[0] % 2 ? 0 : 1]);
    }
    await p.push();
  },
};
