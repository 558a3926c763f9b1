// Playwright MCP, over stdio. Where it has no tool for an action, this makes the calls that a model would.
import { writeFile } from "node:fs/promises";
import { MODULES } from "../../../bench/lib/machine.js";
import { Server } from "../../../bench/lib/mcp.js";
import { find, NotFound } from "../lib/finding.js";

const NODE = /^( *)- '?([\w/-]+)(?: ("(?:[^"\\]|\\.)*"))?((?: \[[^\]]*\])*)'?(?:: ?(.*))?$/;
const FIELD = /^(?:textbox|searchbox|combobox|spinbutton|slider)$/;
const CELL = /^(?:cell|gridcell|columnheader|rowheader)$/;

function unquoted(text = "") {
  try {
    return text.startsWith('"') ? JSON.parse(text.replace(/\\x/g, "\\u00")) : text;
  } catch {
    return text;
  }
}

function treeOf(snapshot) {
  const stack = [{ indent: -1, children: [], states: [] }];
  for (const source of snapshot.split("\n")) {
    const [, spaces, role, name, flags, text] = NODE.exec(source) ?? [];
    if (!role || role.startsWith("/")) continue;
    while (stack.at(-1).indent >= spaces.length) stack.pop();
    const states = [...flags.matchAll(/\[([^\]]*)\]/g)].map(([, flag]) => flag.replace("level=", "level "));
    const flag = (key) => states.find((it) => it.startsWith(`${key}=`))?.slice(key.length + 1);
    const node = { indent: spaces.length, role, name: unquoted(name).replaceAll("''", "'"), own: unquoted(text), states, children: [] };
    Object.assign(node, { ref: flag("ref"), box: flag("box")?.split(",").map(Number) });
    stack.at(-1).children.push(node);
    stack.push(node);
  }
  return stack[0];
}

const wordsOf = (node) => node.name || [node.own, ...node.children.map(wordsOf)].filter(Boolean).join(" ");
const descendants = (node) => node.children.flatMap((child) => [child, ...descendants(child)]);

function controlOf(node, holder) {
  const isField = FIELD.test(node.role);
  const isPressed = node.states.includes("cursor=pointer") || /^(?:button|link|tab|option|treeitem|menuitem.*)$/.test(node.role) || CELL.test(node.role);
  const content = [node.own, ...(isField || isPressed ? node.children.map(wordsOf) : [])].filter(Boolean).join(" ");
  const [name, value] = isField || node.name ? [node.name, content] : [content, ""];
  const { ref, box } = node.role === "text" ? holder : node;
  const isNative = node.children.some((child) => child.role === "option" && !child.ref);
  return ref ? [{ ref, box, role: node.role, name, value, states: node.states, isNative }] : [];
}

function linesOf(node, holder, inDialog) {
  inDialog ||= /dialog$/.test(node.role);
  const cells = node.role === "row" ? descendants(node).filter((it) => CELL.test(it.role)) : [];
  if (cells.length && !descendants(node).some((it) => it.role === "row")) {
    const parts = cells.map((cell) => ({ text: wordsOf(cell), controls: [cell, ...descendants(cell)].flatMap((it) => controlOf(it, cell)) }));
    const text = parts.map((part) => part.text).join(" ");
    return [{ text, cells: parts, controls: [...parts.flatMap((part) => part.controls), ...controlOf(node, holder)], inDialog }];
  }
  const line = { text: `${node.name} ${node.own}`.trim(), controls: controlOf(node, holder), inDialog };
  const isWrapper = node.role === "generic" && !line.text && !node.states.includes("cursor=pointer");
  return [...(isWrapper ? [] : [line]), ...node.children.flatMap((child) => linesOf(child, node.ref ? node : holder, inDialog))];
}

export const parse = (snapshot) => treeOf(snapshot).children.flatMap((node) => linesOf(node, {}, false));

export async function start(launch, log) {
  const args = ["--headless", "--isolated", "--caps=vision", "--executable-path", launch.chrome, "--viewport-size=1280x800"];
  const server = await Server.start(`${MODULES}/.bin/playwright-mcp`, args, launch);
  const call = async (tool, args) => log(tool, args, await server.attempt(`browser_${tool}`, args));
  const click = ({ ref }, { button, count, modifiers } = {}) => call("click", { target: ref, button, doubleClick: count === 2, modifiers });

  async function pointOf({ ref }, at) {
    const [left, top, width, height] = descendants(treeOf(await call("snapshot", { boxes: true }))).find((it) => it.ref === ref).box;
    return { x: left + (at?.[0] ?? width / 2), y: top + (at?.[1] ?? height / 2) };
  }

  async function dragByHand(from, to, { hold = 0, fromAt, toAt }) {
    await call("hover", { target: from.ref });
    const [start, end] = [await pointOf(from, fromAt), await pointOf(to, toAt)];
    await call("mouse_move_xy", start);
    await call("mouse_down", {});
    if (hold) await call("wait_for", { time: hold / 1000 });
    for (const share of [0.1, 0.5, 1]) await call("mouse_move_xy", { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share });
    await call("mouse_up", {});
  }

  async function pressKeys(text) {
    for (const key of text) await call("press_key", { key: key === "\n" ? "Enter" : key });
  }

  async function choose(control, values, page) {
    if (control.isNative) return call("select_option", { target: control.ref, values });
    for (const [index, name] of values.entries()) {
      const option = (patience, role) => page.look((lines) => find(lines, { name, role }), patience);
      const orNone = (error) => (error instanceof NotFound ? null : Promise.reject(error));
      let shown = index || control.role === "listbox" ? await option(0, "option").catch(orNone) : null;
      if (!shown) await click(control);
      shown ??= await option(500, "option").catch(orNone);
      if (!shown && !(await option(0).catch(orNone))) await pressKeys(name);
      await click(shown ?? (await option(1000, "option").catch(() => option())));
    }
    const isOpen = ({ ref, states }) => ref === control.ref && states.includes("expanded");
    if (await page.look((lines) => lines.some((line) => line.controls.some(isOpen)))) await call("press_key", { key: "Escape" });
  }

  async function fill(fields, page) {
    for (const { control, value } of fields) {
      const type = { switch: "checkbox", checkbox: "checkbox", radio: "radio", slider: "slider" }[control.role] ?? "textbox";
      if (/^(?:combobox|listbox|button)$/.test(control.role)) await choose(control, [value].flat(), page);
      else await call("fill_form", { fields: [{ target: control.ref, name: control.name, type, value: String(value) }] });
    }
  }

  async function wheelAt(control) {
    if (control) await call("hover", { target: control.ref });
    return (deltaY, deltaX) => call("mouse_wheel", { deltaX, deltaY });
  }

  return {
    stop: () => server.close(),
    snapshot: async () => parse(await call("snapshot", {})),
    async open(url) {
      await server.attempt("browser_handle_dialog", { accept: true });
      await server.attempt("browser_file_upload", {});
      await call("navigate", { url });
    },
    click: (control, options) => (options.hold ? dragByHand(control, control, options) : click(control, options)),
    hover: ({ ref }) => call("hover", { target: ref }),
    async type(control, text, { clear, submit }) {
      if (control && FIELD.test(control.role)) return call("type", { target: control.ref, text, submit, slowly: !clear });
      if (control) await click(control);
      if (clear) await call("press_key", { key: "Control+a" });
      await pressKeys(submit ? `${text}\n` : text);
    },
    async press(key, control) {
      if (control && !control.states.includes("active")) await call("evaluate", { target: control.ref, function: "(it) => it.focus()" });
      await call("press_key", { key });
    },
    choose,
    fill,
    drag: (from, to, options) =>
      options.hold || options.fromAt || options.toAt ? dragByHand(from, to, options) : call("drag", { startTarget: from.ref, endTarget: to.ref }),
    scroll: async (control, deltaY, deltaX) => (await wheelAt(control))(deltaY, deltaX),
    wheelAt,
    async upload(control, name, content) {
      const paths = [`${launch.dir}/${name}`];
      await writeFile(paths[0], content);
      const opensChooser = /file chooser/i.test(await click(control));
      await (opensChooser ? call("file_upload", { paths }) : call("drop", { target: control.ref, paths }));
    },
    dialog: (accept, promptText) => call("handle_dialog", { accept, promptText }),
  };
}
