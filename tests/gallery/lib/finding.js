// Finds a control in a snapshot by the words that a person sees, as a model would.
//
// A driver parses its snapshot into lines: `{text, controls, cells?, pieces?, opens?, inDialog}`. A table's cells, and
// the pieces that stand side by side on a line, are each `{text, controls}`. A line `opens` a section or an item.
// A control is `{ref, role, name, value, states}`. Its name may be a hint from its markup (`isHinted`), or the first
// words of what it holds (`isHolder`).

const FIELDS = "textbox|searchbox|combobox|spinbutton|slider|date|time|datetime|month|week|color|file|listbox|checkbox|radio|radiogroup|switch";
/** Berth's words for what can be acted on and has no role that says so. */
const INFERRED = "clickable|draggable|hoverable|dropzone";
const FAMILIES = {
  field: FIELDS,
  textbox: "textbox|searchbox|date|time|datetime|month|week|color",
  button: "button|file",
  clickable: `${INFERRED}|generic|image|img|listitem|paragraph|text`,
  generic: `${INFERRED}|generic`,
  cell: "cell|gridcell",
  gridcell: "cell|gridcell",
  menuitem: "menuitem\\w*",
};
/** These hold words or other controls, and are taken only when nothing better has the name. */
const CONTAINERS = /^(?:generic|text|paragraph|heading|listitem|row|cell|gridcell|columnheader|group|region|list|tabpanel|dialog|scrollable.*)$/;
/** How many lines may lie between a label and its field, or a holder and its words. */
const REACH = 6;

export class NotFound extends Error {}

export const plain = (text) => String(text).normalize("NFKC").replace(/\p{Cf}/gu, "").replace(/\s+(?:· )?/g, " ").trim().toLowerCase();
const bare = (text) => plain(text).replace(/^(?:[\s*:#]|- )+|[\s*:]+$/g, "");
const hasRole = (control, role) => new RegExp(`(?:^| )(?:${FAMILIES[role] ?? role})$`).test(control.role);
const isInferred = (control) => hasRole(control, INFERRED) || (CONTAINERS.test(control.role) && control.states.includes("cursor=pointer"));
const isNameless = (control) => !control.name || control.isHinted;

function hasWords(text, words) {
  const escaped = plain(words).replace(/[^\p{L}\p{N} ]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`);
  return new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, "u").test(plain(text));
}

/** How well a control answers to `words`; 0 is not at all. */
function fit({ name, value }, words) {
  const same = (text) => (bare(words) ? bare(text).replaceAll(" ", "") === bare(words).replaceAll(" ", "") : plain(text) === plain(words));
  if (same(name)) return 6;
  if (same(value)) return 5;
  if (hasWords(name, words)) return 3;
  return hasWords(`${name} ${value}`, words) ? 2 : 0;
}

/** How well a control suits an action, whatever its name. */
function suitability(control, wanted) {
  if (wanted === "field") return hasRole(control, "field") ? 3.5 : 0;
  if (wanted === "list") return hasRole(control, "field") ? 4.5 : hasRole(control, "button") ? 3.5 : isInferred(control) ? 0.25 : 0;
  if (wanted && hasRole(control, wanted)) return 4.5;
  return isInferred(control) ? 2.4 : CONTAINERS.test(control.role) ? 0 : 3.5;
}

/** The cell under the header `column`, in the row that has a cell saying `row`. */
export function cellOf(lines, row, column) {
  const rows = lines.filter((line) => line.cells);
  const find = (cells, words) => {
    const exact = cells.findIndex((cell) => plain(cell.text) === plain(words));
    return exact >= 0 ? exact : cells.findIndex((cell) => hasWords(cell.text, words));
  };
  const isExact = (line) => line.cells.some((cell) => plain(cell.text) === plain(row));
  const line = rows.find(isExact) ?? rows.find(({ cells }) => find(cells, row) >= 0);
  const header = line && rows.find((it) => it !== line && find(it.cells, column) >= 0);
  // A header that is drawn apart from its rows, and so follows them, may begin with a corner that they lack.
  const corner = header && rows.indexOf(header) > rows.indexOf(line) ? header.cells.length - line.cells.length : 0;
  const cell = header && line.cells[find(header.cells, column) - corner];
  if (!cell) throw new NotFound(`No cell in the row "${row}" under "${column}".`);
  return cell;
}

/** Every piece, with its place `at`: the number of its line, and a fraction for how far along that it is. */
function piecesOf(lines) {
  return lines.flatMap((line, number) => {
    const pieces = (line.cells ?? [line]).flatMap((part) => part.pieces ?? part);
    const ofLine = line.controls.filter((control) => !pieces.some((piece) => piece.controls.includes(control)));
    return [...pieces, { text: "", controls: ofLine }].map((piece, index, all) => ({ ...piece, line, at: number + index / all.length / 2 }));
  });
}

/** The places that show `words`: those that say nothing else, if there are any. */
function placesOf(lines, words) {
  const [pieces, wholeLines] = [piecesOf(lines), lines.map(({ text }, at) => ({ text, at }))];
  const isExact = ({ text }) => bare(text) === bare(words);
  const has = ({ text }) => hasWords(text, words);
  const tries = [pieces.filter(isExact), wholeLines.filter(isExact), pieces.filter(has), wholeLines.filter(has)];
  return (tries.find((found) => found.length) ?? []).map(({ at }) => at);
}

/** Of two that are as far, a row's controls more often follow its words. What lies in another item is further. */
function distance(lines, anchor, at) {
  const between = lines.slice(Math.floor(Math.min(anchor, at)) + 1, Math.floor(Math.max(anchor, at)) + 1);
  return Math.abs(at - anchor - 0.001) + 2 * between.filter((line) => line.opens).length;
}

/** The controls that are where the target says. */
function controlsWithin(lines, { after, row, column }) {
  let all = piecesOf(lines).flatMap(({ controls, line, at }) => controls.map((control) => ({ control, line, at, score: 1 })));
  if (column) {
    const cell = cellOf(lines, row, column);
    const isOfRow = ({ control, line }) => line.cells?.includes(cell) && !line.cells.some((it) => it.controls.includes(control));
    all = all.filter((it) => (cell.controls.length ? cell.controls.includes(it.control) : isOfRow(it)));
  } else if (row) {
    const inCells = all.filter(({ line }) => line.cells?.some((cell) => hasWords(cell.text, row)));
    all = inCells.length ? inCells : all.filter(({ line }) => hasWords(line.text, row));
  }
  const start = after ? (placesOf(lines, after)[0] ?? Infinity) : 0;
  return all.filter(({ at }) => at >= start);
}

/** Those of `all` that go by `name`. */
function named(lines, all, name, wanted) {
  const found = all.map((it) => ({ ...it, score: fit(it.control, name) })).filter((it) => it.score);
  const takesValue = wanted === "field" || wanted === "list";
  if (takesValue && !found.some(({ control }) => suitability(control, wanted) >= 3.5)) {
    // A field that its label is not tied to is the first after it. Words that can be pressed are seldom a label.
    const [label] = placesOf(lines, name);
    const drawnOver = all.findLast(({ control, at }) => isInferred(control) && at < label && Math.floor(at) === Math.floor(label));
    if (wanted === "list" && drawnOver) return [drawnOver];
    const mayBeLabel = !found.some(({ control }) => isInferred(control));
    const following = all.filter(({ at }) => at >= label && at <= label + REACH);
    const field = following.find(({ control }) => hasRole(control, "field") && (mayBeLabel || isNameless(control)));
    const opener = wanted === "list" && mayBeLabel && following.find(({ control }) => suitability(control, wanted) > 0);
    const next = opener && !(field?.at < opener.at + 2) ? opener : field;
    if (next) return [next];
  }
  // A box without a name goes by the words beside it.
  return found.length ? found : all.filter(({ control, line }) => isNameless(control) && !isInferred(control) && hasWords(line.text, name));
}

/** What a model settles for when nothing is just as it was told: lists of controls, the likeliest first. */
function* guesses(lines, all, { name, role }, wanted) {
  // Snapshots differ in the roles that they give, above all to what is not a widget.
  if (name === undefined) return yield all.filter(({ control }) => isInferred(control) || (role === "textbox" && hasRole(control, "field")));
  const inferred = all.filter(({ control }) => isInferred(control));
  yield named(lines, inferred, name, wanted);
  yield named(lines, all, name, wanted);

  const [place] = placesOf(lines, name);
  const before = all.filter(({ at }) => at < Math.floor(place) + 1);
  if (wanted === "scrollable") {
    yield before.filter(({ control }) => control.role.startsWith("scrollable")).slice(-1);
    yield before.slice(-1);
  }
  yield before.filter(({ control, at }) => control.isHolder && at >= place - REACH).slice(-1);

  // One snapshot's name may have an icon's or a shortcut's words too.
  const isMostOfName = ({ control }) => control.name.length * 2 >= name.length && hasWords(name, control.name);
  yield all.filter((it) => isMostOfName(it) && (!role || hasRole(it.control, role) || isInferred(it.control)));
  const fields = all.filter(({ control }) => hasRole(control, "field"));
  if (fields.length === 1 && isNameless(fields[0].control) && (wanted === "field" || role === "textbox")) yield fields;
}

/**
 * The control that a target means. The gallery's README lists what a target can say.
 * `wanted` is the role or family that the action suits best. `mayGuess` is for the last look at a page.
 */
export function find(lines, target, wanted, mayGuess = false) {
  const wish = typeof target === "string" ? { name: target } : target;
  const { name, role, near, nth = 0 } = wish;
  const all = controlsWithin(lines, wish);
  const ofRole = all.filter(({ control }) => !role || hasRole(control, role));
  let found = name === undefined ? ofRole : named(lines, ofRole, name, wanted);
  if (!found.length && mayGuess) found = [...guesses(lines, all, wish, wanted)].find((it) => it.length) ?? [];

  const anchors = near ? placesOf(lines, near) : [];
  if (near && !anchors.length) found = [];
  const remoteness = ({ at }) => (near ? Math.min(...anchors.map((anchor) => distance(lines, anchor, at))) : 0);
  const rank = ({ control, line, score }) =>
    score + suitability(control, wanted) + (line.inDialog ? 0.25 : 0) - (control.states.includes("disabled") ? 0.5 : 0) - (control.isHolder ? 0.2 : 0);
  const best = Math.max(...found.map(rank));
  const equals = found.filter((it) => rank(it) >= best - (nth || near ? 0.75 : 0));
  const chosen = equals.toSorted((a, b) => remoteness(a) - remoteness(b)).at(nth);
  if (!chosen) throw new NotFound(`No ref for ${JSON.stringify(target)}.`);
  return chosen.control;
}
