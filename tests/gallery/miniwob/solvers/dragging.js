// Shapes, sortable lists and handles.
import { need } from "../page.js";
import { each, place } from "./common.js";

const MOVABLE = /clickable|draggable/;

/** Drags the item that the instruction names to the place that `destination` gives for its present one. */
function reorder(p, destination) {
  const [name, how] = p.asked(/Drag (.*?) ((?:to the|up|down|left|right) .*)\./);
  const [items, item] = [p.all(MOVABLE), p.one(MOVABLE, name)];
  return p.drag(item, items[destination(how, items.indexOf(item), items.length)]);
}

export default {
  ...each(["drag-circle", "drag-single-shape"], async (p) => {
    const shape = p.one(MOVABLE);
    // The shape centres itself on the pointer. These points lie within it and off its centre, at any of its sizes.
    const far = /\bpolygon\b/.test(shape.name) ? { right: [15, 20], down: [15, 20] } : { right: [24, 13], down: [13, 24] };
    await p.drag(shape, shape, { toAt: { left: [8, 20], up: [14, 8], ...far }[p.asked(/(\w+) then/)[0]] });
    await p.push();
  }),
  async "drag-box"(p) {
    await p.drag(p.one(MOVABLE, "s"), p.one(MOVABLE, "L"));
    await p.push();
  },
  "drag-items": (p) =>
    reorder(p, (how, at, count) => {
      const [word] = /top|bottom|up|down|\d/.exec(how);
      return { top: 0, bottom: count - 1, up: at - 1, down: at + 1 }[word] ?? place(word);
    }),
  "drag-items-grid": (p) =>
    reorder(p, (how, at) => {
      if (how.includes("by one")) return at + { up: -3, down: 3, left: -1, right: 1 }[how.split(" ")[0]];
      const third = (first, last) => 1 - how.includes(first) + how.includes(last);
      return third("top", "bottom") * 3 + third("left", "right");
    }),
  async "drag-sort-numbers"(p) {
    for (const [at, item] of p.all(MOVABLE).toSorted((a, b) => a.name - b.name).entries()) {
      const there = (await p.look()).all(MOVABLE)[at];
      if (there.ref !== item.ref) await p.drag(item, there);
    }
    await p.push();
  },
  async "resize-textarea"(p) {
    const [side, change] = p.asked(/the (width|height) is (\w+)/);
    const corner = need(p.all(MOVABLE, /resiz|grip|handle/).at(-1), "a ref for the handle that resizes the field");
    if (change === "smaller") await p.drag(corner, p.one("textbox"));
    else await p.drag(corner, corner, { fromAt: [1, 1], toAt: side === "width" ? [11, 1] : [1, 11] });
    await p.push();
  },
};
