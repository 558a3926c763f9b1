// The headline rows as an SVG: a panel of bars for each, in the reader's light or dark colours.
import { describeMachine } from "./machine.js";
import { figure, mediansOf } from "./report.js";

const [COLUMNS, PANEL_WIDTH, NAME_WIDTH, LONGEST_BAR, LINE, MARGIN] = [2, 400, 150, 175, 21, 16];

const STYLE = `text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.title, text.berth { font-weight: 600 } .small { font-size: 11px; fill: #59636e }
.paper { fill: #fff } rect.peer { fill: #afb8c1 } rect.berth { fill: #0969da }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .small { fill: #9198a1 }
  .paper { fill: #0d1117 } rect.peer { fill: #484f58 } rect.berth { fill: #4493f8 }
}`;

/** @param {string} text */
const escaped = (text) => text.replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/**
 * @param {string} title
 * @param {[import("../types.js").Contestant, number][]} bars
 */
function panel(title, bars) {
  const most = Math.max(...bars.map(([, value]) => value));
  const lines = bars.map(([{ kind, title: name }, value], index) => {
    const [y, width] = [(index + 1) * LINE, Math.max(1, Math.round((value / most) * LONGEST_BAR))];
    return (
      `<text class="${kind}" y="${y}">${escaped(name)}</text>` +
      `<rect class="${kind}" x="${NAME_WIDTH}" y="${y - 12}" width="${width}" height="15" rx="2"/>` +
      `<text class="${kind}" x="${NAME_WIDTH + width + 6}" y="${y}">${figure(value)}</text>`
    );
  });
  return [`<text class="title">${escaped(title)}</text>`, ...lines].join("\n");
}

/** @param {import("./arena.js").Arena} arena */
export function chart(arena) {
  const isServer = (/** @type {import("../types.js").Contestant} */ { kind }) => kind === "peer" || kind === "berth";
  const servers = arena.contestants.filter(isServer).length;
  const panels = [...arena.rows.values()].flatMap(({ measure: { headline }, samples }) => {
    const bars = [...mediansOf(samples, arena.failed)].filter(([one]) => isServer(one));
    return headline ? panel(headline, bars.toSorted(([, a], [, b]) => a - b)) : [];
  });
  if (!panels.length) throw new Error("Nothing is there to chart. Run job, start, crowd or snapshots.");

  const panelHeight = (servers + 2) * LINE;
  const [width, height] = [COLUMNS * PANEL_WIDTH + MARGIN, Math.ceil(panels.length / COLUMNS) * panelHeight + 2 * LINE];
  const placed = panels.map((content, index) => {
    const [x, y] = [(index % COLUMNS) * PANEL_WIDTH + MARGIN, Math.floor(index / COLUMNS) * panelHeight + LINE + 6];
    return `<g transform="translate(${x} ${y})">\n${content}\n</g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}">
<style>${STYLE}</style>
<rect class="paper" width="${width}" height="${height}" rx="6"/>
${placed.join("\n")}
<text class="small" x="${MARGIN}" y="${height - MARGIN}">Medians; less is better. ${escaped(describeMachine())}.</text>
</svg>
`;
}
