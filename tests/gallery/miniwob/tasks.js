// Every task has a solver, or a reason why it can have none.
import choosing from "./solvers/choosing.js";
import clicking from "./solvers/clicking.js";
import colours from "./solvers/colours.js";
import dragging from "./solvers/dragging.js";
import games from "./solvers/games.js";
import mail from "./solvers/mail.js";
import sites from "./solvers/sites.js";
import typing from "./solvers/typing.js";

export const SOLVERS = { ...choosing, ...clicking, ...colours, ...dragging, ...games, ...mail, ...sites, ...typing };

export const NOT_ATTEMPTED = {
  "bisect-angle": "Needs the positions of three points.",
  "chase-circle": "Needs the pointer to be on a moving circle from the first millisecond.",
  "circle-center": "Needs the position of a circle in a drawing.",
  "click-checkboxes-soft": "Needs a thesaurus, which in a script would be the page's own table of answers.",
  "click-menu-2": "Needs to see an icon in the instruction, which a snapshot leaves out.",
  "click-shape": "Needs the sizes of shapes, and the sizes and colours of letters.",
  "count-shape": "Needs the sizes of shapes, and the sizes and colours of letters.",
  "count-sides": "Needs the pixels of a canvas.",
  "drag-cube": "Needs to see which side of a cube faces front.",
  "drag-shapes": "Needs the position of a box that is only an outline in a drawing.",
  "drag-shapes-2": "Needs the positions of boxes that are only outlines in a drawing.",
  "draw-circle": "Needs the position of a dot, and a curved stroke.",
  "draw-line": "Needs the position of a dot.",
  "find-midpoint": "Needs the positions of two points.",
  "grid-coordinate": "Needs the positions of dots that are otherwise alike.",
  "hover-shape": "Gives no reward: only the time limit ends its episode.",
  "moving-items": "Needs the positions of moving circles.",
  "number-checkboxes": "Needs the pixels of a picture.",
  "right-angle": "Needs the positions of two points.",
  "simon-says": "Needs to watch buttons flash.",
  "use-colorwheel-2": "Needs to see a patch of colour in the instruction, which a snapshot leaves out.",
  "visual-addition": "Needs to count blocks that are only painted.",
};
