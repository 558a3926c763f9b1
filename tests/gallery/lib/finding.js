// Finds a control in a snapshot by the words that a person sees, as a model would.
//
// A driver parses its snapshot into lines: `{text, controls, cells?, inDialog}`. A control is
// `{ref, role, name, value, states}`, and a table's cell is `{text, controls}`.

const FAMILIES = {
  field: /^(?:textbox|searchbox|combobox|spinbutton|slider|date|time|datetime|month|week|color|file|listbox|checkbox|radio|switch)$/,
  textbox: /^(?:textbox|searchbox|date|time|datetime|month|week|color)$/,
  clickable: /^(?:clickable|draggable|hoverable|generic|image|img|listitem|paragraph|text)$/,
  cell: /^(?:cell|gridcell)$/,
  menuitem: /^menuitem/,
};
/** These hold words or other controls, and are taken only when nothing better has the name. */
const CONTAINERS = /^(?:generic|text|paragraph|heading|listitem|row|cell|gridcell|columnheader|group|region|list|tabpanel|dialog|scrollable.*)$/;

export class NotFound extends Error {}

export const plain = (text) => String(text).normalize("NFKC").replace(/\p{Cf}/gu, "").replace(/\s+/g, " ").trim().toLowerCase();
const hasRole = (control, role) => (FAMILIES[role] ?? new RegExp(`(?:^| )${role}$`)).test(control.role);

function hasWords(text, words) {
  const escaped = plain(words).replace(/[^\p{L}\p{N} ]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`);
  return new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, "u").test(plain(text));
}

/** How well a control answers to `words`; 0 is not at all. */
function fit(control, words) {
  const bare = (text) => plain(text).replace(/^[\s*:]+|[\s*:]+$/g, "");
  if (bare(control.name) === bare(words)) return 6;
  if (bare(control.value) === bare(words)) return 5;
  if (hasWords(control.name, words)) return 3;
  return hasWords(control.value, words) ? 2 : 0;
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
  const header = rows.slice(0, Math.max(rows.indexOf(line), 0)).find(({ cells }) => find(cells, column) >= 0);
  const cell = header && line.cells[find(header.cells, column)];
  if (!cell) throw new NotFound(`No cell in the row "${row}" under "${column}".`);
  return cell;
}

/** The places of the lines that show `words`: those that say nothing else, if there are any. */
function placesOf(lines, words) {
  const places = (test) => lines.flatMap((line, at) => (test(line.text) ? at : []));
  const exact = places((text) => plain(text).replace(/^[\s*#]+|[\s*:]+$/g, "") === plain(words));
  return exact.length ? exact : places((text) => hasWords(text, words));
}

/**
 * The control that a target means. The gallery's README lists what a target can say.
 * `wanted` is the role or family that the action suits best.
 */
export function find(lines, target, wanted) {
  const { name, role, after, near, row, column, nth = 0 } = typeof target === "string" ? { name: target } : target;
  let all = lines.flatMap((line, at) => line.controls.map((control) => ({ control, at, line, score: 1 })));
  if (column) {
    const { controls } = cellOf(lines, row, column);
    all = all.filter(({ control }) => controls.includes(control));
  } else if (row) all = all.filter(({ line }) => line.cells?.some((cell) => hasWords(cell.text, row)));
  if (role) all = all.filter(({ control }) => hasRole(control, role));
  if (after) all = all.filter(({ at }) => at >= (placesOf(lines, after)[0] ?? Infinity));

  const suits = (control) => (wanted ? hasRole(control, wanted) : !CONTAINERS.test(control.role));
  let found = name === undefined ? all : all.map((it) => ({ ...it, score: fit(it.control, name) })).filter((it) => it.score);
  if (name !== undefined && wanted === "field" && !found.some(({ control }) => suits(control))) {
    // A field that its label is not tied to is the first after it.
    const [label] = placesOf(lines, name);
    const next = all.find(({ control, at }) => at >= label && at <= label + 6 && suits(control));
    if (next) found = [next];
  } else if (name !== undefined && !found.length) {
    // A box without a name goes by the words beside it.
    found = all.filter(({ control, line }) => !control.name && hasWords(line.text, name));
  }

  const anchors = near ? placesOf(lines, near) : [];
  if (near && !anchors.length) found = [];
  // Of two that are as far, a row's controls more often follow its words.
  const distance = ({ at }) => (near ? Math.min(...anchors.map((anchor) => Math.abs(at - anchor - 0.1))) : 0);
  const rank = ({ control, line, score }) =>
    score + (suits(control) ? 3.5 : 0) + (line.inDialog ? 0.25 : 0) - (control.states.includes("disabled") ? 0.5 : 0);
  const best = Math.max(...found.map(rank));
  const chosen = found.filter((it) => rank(it) >= best - (nth || near ? 0.75 : 0)).toSorted((a, b) => distance(a) - distance(b)).at(nth);
  if (!chosen) throw new NotFound(`No ref for ${JSON.stringify(target)}.`);
  return chosen.control;
}
