// Text: reading it, typing it, copying it, selecting it and scrolling it.
import { need } from "../page.js";
import { each, place } from "./common.js";

const quoted = (p) => p.asked(/"(.*?)"/)[0];
const letters = (word) => word.replace(/[^a-z]/gi, "");

/** A solver that types an answer into the last field, and submits it. */
const answering = (answer) => async (p) => {
  await p.type(p.all(/textbox|date|time/).at(-1), answer(p));
  await p.push();
};

const valueOf = (p, key) => need(p.lines.find(({ cells }) => cells?.[0].text === key), `the row ${key}`).cells[1].text;

async function copy(p, from) {
  await p.press("Control+A", from);
  await p.press("Control+C", from);
  await p.press("Control+V", need(p.all("textbox").find(({ value }) => !value), "an empty field"));
  await p.push();
}

async function highlight(p, at) {
  const paragraph = p.lines.slice(1).filter(({ controls }) => !controls.some(({ role }) => role === "button"))[at];
  await p.click(await p.refOfText(paragraph.text), { count: 3 });
  await p.push();
}

async function logIn(p) {
  const values = p.asked(/"(.*?)".*"(.*?)"/);
  await p.fill(p.all("textbox").map((field, at) => [field, values[at]]));
}

export default {
  ...each(["enter-text", "enter-text-dynamic"], answering(quoted)),
  "enter-text-2": answering((p) => (p.instruction.includes("upper case") ? quoted(p).toUpperCase() : quoted(p).toLowerCase())),
  "enter-date": answering((p) => {
    const [month, day, year] = p.asked(/(\d+)\/(\d+)\/(\d+)/);
    return `${year}-${month}-${day}`;
  }),
  "enter-time": answering((p) => {
    const [hour, minute, half] = p.asked(/(\d+):(\d+)\s([AP])M/);
    return `${String((hour % 12) + (half === "P" ? 12 : 0)).padStart(2, "0")}:${minute}`;
  }),
  "text-transform": answering((p) => p.lines[1].text.replaceAll(" ", "")),
  "find-word": answering((p) => letters(p.lines[1].text.split(" ")[place(p.asked(/the (\d+)/)[0])])),
  "scroll-text": answering((p) => letters(p.one("textbox").value.split(" ").at(-1))),
  "read-table": answering((p) => valueOf(p, p.asked(/value of (.*) into/)[0])),
  async "read-table-2"(p) {
    await p.fill(p.all("textbox").map((field) => [field, valueOf(p, p.lineOf(field).text.split(":")[0])]));
    await p.push();
  },
  "simple-arithmetic": answering((p) => {
    const [, a, sign, b] = need(/(\d+) ([-+x]) (\d+) =/.exec(p.text), "the sum");
    return { "+": Number(a) + Number(b), "-": a - b, x: a * b }[sign];
  }),
  "simple-algebra": answering((p) => {
    const [, a, sign, b, total] = need(/(\w+) ([-+]) (\w+) = (\d+)/.exec(p.text), "the equation");
    if (sign === "+") return total - (a === "x" ? b : a);
    return a === "x" ? Number(total) + Number(b) : a - total;
  }),

  async "enter-password"(p) {
    await p.fill(p.all("textbox").map((field) => [field, quoted(p)]));
    await p.push();
  },
  async "login-user"(p) {
    await logIn(p);
    await p.push("Login");
  },
  async "login-user-popup"(p) {
    await logIn(p).catch(async () => {
      await p.look();
      await p.push("Cancel");
      await logIn(p);
    });
    await p.push("OK");
  },
  ...each(["multi-layouts", "multi-orderings"], async (p) => {
    const [Genre, Director, Year] = p.asked(/for (\w+) movies directed by (.*) from year (\d+)/);
    const values = { Genre, Director, Year, Date: Year };
    // A label is before its field or after it, but they come in the same order.
    const labels = p.text.match(/Genre|Director|Year|Date/g);
    await p.fill(p.all("textbox").map((field, at) => [field, values[labels[at]]]));
    await p.click(p.one(/button|clickable/, /Submit|Search|Go!/));
  }),

  "copy-paste": (p) => copy(p, p.all("textbox").find(({ value }) => value)),
  "copy-paste-2": (p) => copy(p, p.all("textbox")[place(p.asked(/the (\d)/)[0])]),
  "highlight-text": (p) => highlight(p, 0),
  "highlight-text-2": (p) => highlight(p, place(p.asked(/the (\d)/)[0])),
  async "scroll-text-2"(p) {
    await p.scroll(p.one("textbox"), p.instruction.includes("bottom") ? 5000 : -5000);
    await p.push();
  },
  async "sign-agreement"(p) {
    if (!p.instruction.startsWith("Scroll")) return p.push("Cancel");
    const [name, button] = p.asked(/"(.*?)".*"(.*?)"/);
    await p.scroll(p.one("textbox"), 5000);
    await p.type(p.one("textbox", "Name"), name);
    await p.push(button);
  },
  async terminal(p) {
    const [extension] = p.asked(/extension (\.\S+)|no file extension/);
    await p.type(p.one("textbox"), "ls", { submit: true });
    await p.look();
    const files = need(/user\$\s+ls\s+([^]*?)\s+user\$/.exec(p.text), "the list of files")[1].split(/\s+/);
    const file = files.find((name) => (extension ? name.endsWith(extension) : !name.includes(".")));
    await p.type(p.one("textbox"), `rm ${file}`, { submit: true });
  },
};
