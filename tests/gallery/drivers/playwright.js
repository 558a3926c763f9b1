// Playwright MCP, over stdio. Where it has no tool for an action, this makes the calls that a model would.
import { writeFile } from "node:fs/promises";
import { setTimeout as pause } from "node:timers/promises";
import { MODULES } from "../../../bench/lib/machine.js";
import { Server } from "../../../bench/lib/mcp.js";
import { find, NotFound, plain } from "../lib/finding.js";

const NODE = /^( *)- '?([\w/-]+)(?: ("(?:[^"\\]|\\.)*"))?((?: \[[^\]]*\])*)'?(?:: ?(.*))?$/;
const FIELD = /^(?:textbox|searchbox|combobox|spinbutton|slider)$/;
const TICKED = /^(?:checkbox|radio|switch)$/;
const CELL = /^(?:cell|gridcell|columnheader|rowheader)$/;
/** The wheel, the pointer and the keys do not wait for the page, but a model's next call is never sooner than this. */
const TURN_MS = 250;
const MOST_ARROW_KEYS = 300;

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

/** A submenu's words are not those of the item that holds it. */
const wordsOf = (node) => (node.role === "menu" ? "" : node.name || [node.own, ...node.children.map(wordsOf)].filter(Boolean).join(" "));
const descendants = (node) => node.children.flatMap((child) => [child, ...descendants(child)]);

function controlOf(node, holder) {
  const isField = FIELD.test(node.role);
  const isPressed = node.states.includes("cursor=pointer") || /^(?:button|link|tab|option|treeitem|menuitem.*)$/.test(node.role) || CELL.test(node.role);
  const content = [node.own, ...(isField || isPressed ? node.children.map(wordsOf) : [])].filter(Boolean).join(" ");
  const [name, value] = isField || node.name ? [node.name, content] : [content, ""];
  // A field that the page hides has no ref, and is reached through its label or what it is drawn in.
  const isDrawn = !node.ref && (isField || TICKED.test(node.role)) && Boolean(name);
  const label = isDrawn && descendants(holder).find((it) => it.ref && wordsOf(it) === name);
  const { ref } = label || (isDrawn || node.role === "text" ? holder : node);
  const isNative = node.children.some((child) => child.role === "option" && !child.ref);
  return ref ? [{ ref, role: node.role, name, value, states: node.states, isNative, isDrawn }] : [];
}

function linesOf(node, holder, inDialog) {
  inDialog ||= /dialog$/.test(node.role);
  const cells = node.role === "row" ? descendants(node).filter((it) => CELL.test(it.role)) : [];
  if (cells.length && !descendants(node).some((it) => it.role === "row")) {
    const parts = cells.map((cell) => ({ text: wordsOf(cell), controls: [cell, ...descendants(cell)].flatMap((it) => controlOf(it, cell)) }));
    const text = parts.map((part) => part.text).join(" ");
    return [{ text, cells: parts, controls: [...parts.flatMap((part) => part.controls), ...controlOf(node, holder)], inDialog }];
  }
  const line = { text: `${node.name} ${node.own}`.trim(), controls: controlOf(node, holder), opens: /^(?:heading|treeitem|listitem|article)$/.test(node.role), inDialog };
  const isWrapper = node.role === "generic" && !line.text && !node.states.includes("cursor=pointer");
  return [...(isWrapper ? [] : [line]), ...node.children.flatMap((child) => linesOf(child, node.ref ? node : holder, inDialog))];
}

export const parse = (snapshot) => treeOf(snapshot).children.flatMap((node) => linesOf(node, { children: [] }, false));

export async function start(launch, log) {
  const args = ["--headless", "--isolated", "--caps=vision", "--executable-path", launch.chrome, "--viewport-size=1280x800"];
  const server = await Server.start(`${MODULES}/.bin/playwright-mcp`, args, launch);
  const call = async (tool, args) => log(tool, args, await server.attempt(`browser_${tool}`, args));
  const isCovered = (error) => error.cause?.includes("intercepts pointer events");

  async function click(control, { button, count, modifiers } = {}) {
    try {
      return await call("click", { target: control.ref, button, doubleClick: count === 2, modifiers });
    } catch (error) {
      // What covers a field is most often the page's drawing of it.
      if (!isCovered(error) || !(TICKED.test(control.role) || FIELD.test(control.role))) throw error;
      if (TICKED.test(control.role)) return call("evaluate", { target: control.ref, function: "(it) => it.click()" });
      return call("mouse_click_xy", await pointOf(control));
    }
  }

  async function pointOf({ ref }, at) {
    const [left, top, width, height] = descendants(treeOf(await call("snapshot", { boxes: true }))).find((it) => it.ref === ref).box;
    return { x: left + (at?.[0] ?? width / 2), y: top + (at?.[1] ?? height / 2) };
  }

  /** Playwright's own drag makes too few moves for most libraries, so it serves only where the page must scroll. */
  async function drag(from, to, { hold = 0, fromAt, toAt }) {
    await hover(from);
    const [start, end] = [await pointOf(from, fromAt), await pointOf(to, toAt)];
    if (end.y < 0 || end.y > launch.viewport.height) return call("drag", { startTarget: from.ref, endTarget: to.ref });
    await call("mouse_move_xy", start);
    await call("mouse_down", {});
    if (hold) await call("wait_for", { time: hold / 1000 });
    for (const share of [0.1, 0.5, 0.9, 1]) {
      await call("mouse_move_xy", { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share });
      await pause(TURN_MS);
    }
    await call("mouse_up", {});
  }

  /** The hover has happened if what it brought up now covers the control. */
  async function hover({ ref }) {
    await call("hover", { target: ref }).catch((error) => isCovered(error) || Promise.reject(error));
    await pause(TURN_MS);
  }

  async function pressKeys(text) {
    for (const key of text) await call("press_key", { key: key === "\n" ? "Enter" : key });
  }

  async function type(control, text, { clear, submit }) {
    const isField = control && FIELD.test(control.role) && !control.isDrawn;
    if (isField && (clear || !control.value)) return call("type", { target: control.ref, text, submit, slowly: !clear });
    if (control) await (isField ? focus(control) : click(control));
    if (clear || control) await call("press_key", { key: clear ? "Control+a" : "Control+End" });
    await pressKeys(submit ? `${text}\n` : text);
  }

  async function focus(control) {
    if (control.states.includes("active")) return;
    await (control.isDrawn ? click(control) : call("evaluate", { target: control.ref, function: "(it) => it.focus()" }));
  }

  async function choose(control, values, page) {
    if (control.isNative) return call("select_option", { target: control.ref, values });
    const isOffer = (it) => it.ref !== control.ref && !FIELD.test(it.role);
    const offers = (lines) => lines.map((line) => ({ ...line, controls: line.controls.filter(isOffer), cells: undefined }));
    const orNone = (error) => (error instanceof NotFound ? null : Promise.reject(error));
    for (const [index, name] of values.entries()) {
      const option = (patience) => page.look((lines) => find(offers(lines), name, "option"), patience);
      const exact = (patience) => option(patience).then((it) => (plain(it.name) === plain(name) || !FIELD.test(control.role) ? it : null), orNone);
      let shown = index || /^(?:listbox|radio|radiogroup)$/.test(control.role) ? await exact(0) : null;
      if (!shown) await click(control);
      shown ??= await exact(500);
      if (!shown) await pressKeys(name);
      await click(shown ?? (await option()));
    }
    // A modal list hides its own field from the snapshot.
    const isOpen = (controls) => controls.find(({ ref }) => ref === control.ref)?.states.includes("expanded") ?? controls.some(({ role }) => role === "option");
    if (await page.look((lines) => isOpen(lines.flatMap((line) => line.controls)))) await press("Escape");
  }

  /** Sets a slider that the page draws. Its value is not in the snapshot. */
  async function slide(control, wanted) {
    const read = async () => Number((await call("evaluate", { target: control.ref, function: "(it) => Number(it.ariaValueNow)" })).split("\n")[1]);
    const first = await read();
    const key = first < wanted ? "ArrowRight" : "ArrowLeft";
    if (first === wanted) return;
    await press(key, control);
    const presses = Math.round((wanted - first) / ((await read()) - first));
    for (let done = 1; done < Math.min(presses, MOST_ARROW_KEYS); done++) await call("press_key", { key });
  }

  async function fillOne(control, value, page) {
    const fill = (type) => call("fill_form", { fields: [{ target: control.ref, name: control.name, type, value: String(value) }] });
    if (typeof value === "boolean") return control.states.includes("checked") === value || click(control);
    if (/^(?:listbox|button|radio|radiogroup|generic)$/.test(control.role) || control.isNative || Array.isArray(value)) return choose(control, [value].flat(), page);
    if (control.role === "slider") return fill("slider").catch(() => slide(control, Number(value)));
    if (control.isDrawn) return type(control, String(value), { clear: true });
    if (control.role !== "combobox") return fill("textbox");
    // A combobox may take any text, or only its options.
    await choose(control, [value], page).catch((error) => (error instanceof NotFound ? fill("textbox") : Promise.reject(error)));
  }

  async function press(key, control) {
    if (control) await focus(control);
    await call("press_key", { key });
    await pause(TURN_MS);
  }

  async function wheelAt(control) {
    if (control) await hover(control);
    return (deltaY, deltaX) => call("mouse_wheel", { deltaX, deltaY }).then(() => pause(TURN_MS));
  }

  return {
    stop: () => server.close(),
    snapshot: async () => parse(await call("snapshot", {})),
    async open(url) {
      await server.attempt("browser_handle_dialog", { accept: true });
      await server.attempt("browser_file_upload", {});
      await call("navigate", { url });
    },
    click: (control, options) => (options.hold ? drag(control, control, options) : click(control, options)),
    hover,
    type,
    press,
    choose,
    async fill(fields, page) {
      for (const { control, value } of fields) await fillOne(control, value, page);
    },
    drag,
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
