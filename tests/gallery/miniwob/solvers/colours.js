// Swatches, colour pickers and styled text.
import { need } from "../page.js";
import { least } from "./common.js";

/** As CSS names them. */
const NAMED = {
  aqua: "00ffff", black: "000000", blue: "0000ff", cyan: "00ffff", gold: "ffd700", gray: "808080", green: "008000",
  grey: "808080", lime: "00ff00", magenta: "ff00ff", maroon: "800000", navy: "000080", olive: "808000", orange: "ffa500",
  pink: "ffc0cb", purple: "800080", red: "ff0000", silver: "c0c0c0", teal: "008080", white: "ffffff", yellow: "ffff00",
};

const hexIn = (text) => /#([0-9a-f]{6})/.exec(text)?.[1];
const channels = (hex) => hex.match(/../g).map((pair) => parseInt(pair, 16));
const swatches = (p) => p.all(/./, /#[0-9a-f]{6}/).filter(({ role }) => role !== "canvas");

/** The colour that the instruction shows or names. */
function askedColour(p) {
  const named = p.instruction.split(" ").find((word) => Object.hasOwn(NAMED, word));
  return need(hexIn(p.lines[0].source) ?? NAMED[named], "the colour in the instruction");
}

function nearestSwatch(p, hex) {
  const wanted = channels(hex);
  const distance = ({ name }) => Math.hypot(...channels(hexIn(name)).map((value, at) => value - wanted[at]));
  return need(least(swatches(p), distance), "any swatch's colour");
}

async function enterColour(p) {
  await p.type(p.one("textbox"), askedColour(p), { clear: true });
  // Leaving the field closes the picker, which covers the button.
  await p.press("Tab");
  await p.push();
}

async function select(p, editor, word) {
  if (!word) return p.press("Control+A", editor);
  await p.press("Control+Home", editor);
  await p.press("ArrowRight", null, ` ${editor.value} `.indexOf(` ${word} `));
  await p.press("Shift+ArrowRight", null, word.length);
}

export default {
  "click-color": (p) => p.click(nearestSwatch(p, askedColour(p))),
  async "click-shades"(p) {
    const strongest = ["red", "green", "blue"].indexOf(p.asked(/shades of (\w+)/)[0]);
    for (const swatch of swatches(p)) {
      const values = channels(hexIn(swatch.name));
      if (values[strongest] === Math.max(...values)) await p.click(swatch);
    }
    await p.push();
  },
  "use-colorwheel": enterColour,
  async "text-editor"(p) {
    const [word, style, colour] = p.asked(/(?:the text (\S+)|everything) the (?:style (bold|italic|underline)|color (\w+))/);
    await select(p, p.one("textbox"), word);
    if (style) await p.push(new RegExp(style));
    else {
      await p.click(p.one(/clickable|button/, /picker|color/));
      await p.look();
      await p.click(nearestSwatch(p, NAMED[colour]));
    }
    await p.push();
  },
};
