// The inbox, whose instructions in some tasks are free text.
import { need } from "../page.js";
import { each } from "./common.js";

/** What the instruction asks, going by its words and by which of them names a sender. */
function understand(instruction, senders) {
  const message = /"+([^"]{2,}?\.)"/.exec(instruction)?.[1];
  const rest = instruction.replace(message ?? "", "");
  const words = [...rest.matchAll(/(?<=(^|[.?!] +)|\b)[A-Z][a-z][\w-]*/g)];
  const named = senders.filter((name) => new RegExp(`${name}s?\\b`).test(rest));
  const isAuthor = (name) => new RegExp(`(?:from|by) ${name}\\b|${name}(?:'?s (?!inbox)| sent)`).test(rest);
  const sender = need(named.find(isAuthor) ?? named[0], "the sender's email");
  if (message) return { sender, action: "reply", message };
  if (/delet|trash|remove|rid of|erase|discard|throw|recycl|out of|don't want/i.test(rest)) return { sender, action: "delete" };
  if (/import|\b(?:star|mark)(?:red|ed)?\b|priorit|urgent|flag/i.test(rest)) return { sender, action: "star" };
  // A capital at the start of a sentence is a name only when there is no other.
  const others = words.filter(([word]) => ![sender, `${sender}s`, "Email"].includes(word));
  const [recipient] = need(others.findLast(([, start]) => start === undefined) ?? others[0], "the recipient");
  return { sender, action: "forward", recipient };
}

async function handleEmail(p) {
  // An email is a control with lines of its own, of which the first is its sender.
  const starts = p.lines.flatMap(({ source }, at) => (source.endsWith("clickable:") ? at : []));
  const senders = starts.map((at) => p.lines[at + 1].text);
  const { sender, action, message, recipient } = understand(p.instruction, senders);
  const [email, ...controls] = p.lines.slice(starts[senders.indexOf(sender)]).flatMap((line) => line.controls);
  if (action === "star" || action === "delete") return p.click(need(controls.find(({ name }) => name === action), `a ${action} icon`));
  await p.click(email);
  await p.look();
  await p.click(p.one("clickable", action === "reply" ? "Reply" : "Forward"));
  await p.look();
  await p.type(p.one("textbox"), message ?? recipient);
  await p.click(p.one("clickable", /send/));
}

const VARIANTS = ["delete", "forward", "forward-nl", "forward-nl-turk", "important", "nl-turk", "noscroll", "reply", "star-reply"];

export default each(["email-inbox", ...VARIANTS.map((variant) => `email-inbox-${variant}`)], handleEmail);
