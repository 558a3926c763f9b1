// Berth, over stdio.
import { writeFile } from "node:fs/promises";
import { berth } from "../../../bench/contestants/berth.js";

const QUOTED = String.raw`"((?:[^"\\]|\\.)*)"`;
const STATES = String.raw`checked|mixed|pressed|selected|current|expanded|collapsed|disabled|readonly|required|invalid|level \d+`;
const CONTROL = new RegExp(
  String.raw`(?<!\\)\[(e\d+)\] ((?:scrollable )?\w+)(?: ${QUOTED}| \(([^)]*)\))?(?: = (?:${QUOTED}|\(hidden\)))?((?: (?:${STATES})\b)*)(:?)` +
    String.raw`|(?<!\\)\[((?:[^[\]\\]|\\.)*)\]\((e\d+)\)(?: \(((?:(?:${STATES})(?:, )?)+)\))?`,
  "g",
);
/** A result with these words does not claim that the action did what was asked. */
const DOUBT = new RegExp(
  [
    "did not keep|kept none of the text|(?:cannot|could not) be read back|Not every field kept|Enter was not pressed",
    "Clicked the option .*, but |is not checked|is still checked| stopped at |does not say where it is",
    "but nothing moved|only the press reached it|is open but cannot be seen",
    "form was not (?:sent|submitted)|may have sent itself|which did not load|could not be seen|was not looked at",
  ].join("|"),
);

const unquoted = (text = "") => text.replace(/\\(.)/g, (_, sign) => ({ n: "\n", t: "\t" })[sign] ?? sign);

function controlOf([, ref, role, name, hint, value, states, colon, linked, linkRef, linkStates = ""]) {
  if (linkRef) return { ref: linkRef, role: "link", name: unquoted(linked), value: "", states: linkStates.match(/\w+/g) ?? [] };
  const flags = { isHinted: hint !== undefined, isHolder: Boolean(colon) && name === undefined && !role.startsWith("scrollable") };
  return { ref, role, name: unquoted(name ?? hint), value: unquoted(value), states: states.match(/level \d+|\w+/g) ?? [], ...flags };
}

/** A line's or a cell's words and controls. `next` is the line below, with which a container's content may begin. */
function parsePart(source, next = "") {
  const prose = (text) => text.split(/(?:^| )·(?: |$)/).map((it) => ({ text: it.replace(/\\([[\]|:])/g, "$1").trim(), controls: [] }));
  let [pieces, end] = [[], 0];
  for (const match of source.matchAll(CONTROL)) {
    const control = controlOf(match);
    const text = `${control.isHinted ? "" : control.name} ${control.value}`.trim();
    pieces.push(...prose(source.slice(end, match.index)), { text, controls: [control] });
    end = match.index + match[0].length;
    if (control.isHolder) control.name = parsePart(source.slice(end) || next).text;
  }
  pieces = [...pieces, ...prose(source.slice(end))].filter((it) => it.text || it.controls.length);
  return { text: pieces.flatMap((it) => it.text || []).join(" "), controls: pieces.flatMap((it) => it.controls), pieces };
}

/** A table's row, which may follow its container's head, be followed by its own ref, or be a control's name. */
function parseRow(source) {
  const [, head, middle, tail] = /^(\[e\d+\] [\w ]+: )?\|(.*)\|(.*)$/.exec(source) ?? /^(\[e\d+\] \w+) "\|(.*)\|"(.*)$/.exec(source) ?? [];
  if (middle === undefined) return null;
  const cells = middle.split(/(?<!\\)\|/).map((cell) => parsePart(cell));
  const text = cells.map((cell) => cell.text).join(" ");
  const own = parsePart((head ?? "") + tail, " ").controls.map((control) => ({ ...control, name: control.name || text }));
  return { text, cells, controls: [...cells.flatMap((cell) => cell.controls), ...own] };
}

export function parse(snapshot) {
  const sources = snapshot.split("\n").slice(1);
  const behind = sources.indexOf("behind the dialog:");
  return sources.map((source, at) => ({
    ...(parseRow(source) ?? parsePart(source, sources[at + 1])),
    opens: /^#+ |^\[e\d+\] .*:$/.test(source),
    inDialog: at < behind,
  }));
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
    refsOfText: async (find) => parse(await call("take_snapshot", { find, controlsOnly: true })),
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
