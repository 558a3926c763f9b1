// Berth, over stdio.
import { writeFile } from "node:fs/promises";
import { berth } from "../../../bench/contestants/berth.js";

const QUOTED = String.raw`"((?:[^"\\]|\\.)*)"`;
const STATE = String.raw` (?:checked|mixed|pressed|selected|current|expanded|collapsed|disabled|readonly|required|invalid|level \d+)\b`;
const CONTROL = new RegExp(
  String.raw`(?<!\\)\[(e\d+)\] ((?:scrollable )?\w+)(?: ${QUOTED}| \(([^)]*)\))?(?: = (?:${QUOTED}|\(hidden\)))?((?:${STATE})*)(:?)` +
    String.raw`|(?<!\\)\[((?:[^[\]\\]|\\.)*)\]\((e\d+)\)`,
  "g",
);
/** A result with these words does not claim that the action did what was asked. */
const DOUBT = /did not keep|nothing moved|was not sent|but it (?:shows|holds)|does not show/;

const unquoted = (text = "") => text.replace(/\\(.)/g, (_, sign) => ({ n: "\n", t: "\t" })[sign] ?? sign);

/** A line's or a cell's words and controls. `next` is the line below, with which a container's content may begin. */
function parsePart(source, next = "") {
  const controls = [];
  const text = source.replace(CONTROL, (all, ref, role, name, hint, value, states, colon, linked, linkRef, at) => {
    const control = linkRef
      ? { ref: linkRef, role: "link", name: unquoted(linked), value: "", states: [] }
      : { ref, role, name: unquoted(name ?? hint), value: unquoted(value), states: states.match(/level \d+|\w+/g) ?? [] };
    controls.push(control);
    const words = `${control.name} ${control.value}`.trim();
    if (colon && !control.name && !role.startsWith("scrollable")) control.name = parsePart(source.slice(at + all.length) || next).text;
    return words;
  });
  return { text: text.replaceAll(" · ", " ").trim(), controls };
}

export function parse(snapshot) {
  const sources = snapshot.split("\n").slice(1);
  const behind = sources.indexOf("behind the dialog:");
  return sources.map((source, at) => {
    const row = /^(.*?)\|(.*)\|(.*)$/.exec(source);
    const inDialog = at < behind;
    if (!row || !/^(?:\[e\d+\] [\w ]+: )?$/.test(row[1])) return { ...parsePart(source, sources[at + 1]), inDialog };
    const cells = row[2].split(/(?<!\\)\|/).map((cell) => parsePart(cell));
    const text = cells.map((cell) => cell.text).join(" ");
    const own = parsePart(row[1] + row[3], " ").controls.map((control) => ({ ...control, name: control.name || text }));
    return { text, cells, controls: [...cells.flatMap((cell) => cell.controls), ...own], inDialog };
  });
}

export async function start(launch, log) {
  const { installation, stop } = await berth.start(launch);
  let sessionId = installation.firstSession;
  const call = async (tool, args) => log(tool, args, await installation.server.attempt(tool, { sessionId, ...args }), DOUBT);
  const point = ({ ref }, [x, y] = []) => ({ ref, x, y });

  async function snapshot() {
    let [text, cursor] = [""];
    do {
      const part = await call("take_snapshot", { cursor, maxChars: 45_000 });
      cursor = part.match(/^\[more: cursor=(\w+)/m)?.[1];
      text += `${part}\n`;
    } while (cursor);
    return parse(text);
  }

  return {
    stop,
    snapshot,
    async open(url) {
      await installation.server.call("close_browser_session", { sessionId });
      sessionId = await installation.open("about:blank");
      await call("navigate", { url });
    },
    click: ({ ref }, { button, count, modifiers, hold }) => call("click", { ref, button, count, modifiers, hold }),
    hover: ({ ref }) => call("move_mouse", { ref }),
    type: (control, text, { clear, submit }) => call("type", { ref: control?.ref, text, clear, submit }),
    press: (key, control) => call("press_key", { key, ref: control?.ref }),
    choose: ({ ref }, values) => call("select_option", { ref, values }),
    fill: (fields) => call("fill_form", { fields: fields.map(({ control, value }) => ({ ref: control.ref, value })) }),
    drag: (from, to, { hold, fromAt, toAt }) => call("drag", { from: point(from, fromAt), to: point(to, toAt), hold }),
    scroll: (control, deltaY, deltaX) => call("scroll", { ref: control?.ref, deltaY, deltaX }),
    async wheelAt(control) {
      // A row is soon gone, so the wheel turns over the box that it is in, or else over whatever has its place in the snapshot.
      const controls = async () => (await snapshot()).flatMap((line) => line.controls);
      const before = await controls();
      const at = before.findIndex(({ ref }) => ref === control?.ref);
      const box = before.slice(0, at + 1).findLast(({ role }) => role.startsWith("scrollable"));
      return async (deltaY, deltaX) => call("scroll", { ref: (box ?? (await controls())[at])?.ref, deltaY, deltaX });
    },
    async upload({ ref }, name, content) {
      await writeFile(`${launch.dir}/${name}`, content);
      await installation.run(["files", "put", `${launch.dir}/${name}`]);
      await call("upload_file", { ref, files: [name] });
    },
    dialog: (accept, text) => call("handle_dialog", { accept, text }),
  };
}
