import { GridStack } from "gridstack";
import "gridstack/dist/gridstack.min.css";
import { main } from "../shared.js";

const STYLE = `<style>
  .grid-stack { min-height: 240px; background: #f1f5f9; }
  .grid-stack-item-content, .offer { border: 1px solid #94a3b8; background: white; }
  .grid-stack-item h3 { margin: 0; padding: 10px; background: #dbeafe; font-size: 16px; cursor: move; }
  .grid-stack-item p { margin: 10px; }
  .offer, #trash { width: 200px; margin-bottom: 16px; padding: 20px; }
  .offer { cursor: grab; }
  #trash { background: #fee2e2; }
</style>`;
const FIGURES = { Revenue: "$48,200", Orders: "312", Visitors: "9,870", Refunds: "14", Weather: "Sunny" };
const widget = (id, x, y) => ({ id, x, y, w: 4, h: 2 });
const WIDGETS = [widget("Revenue", 0, 0), widget("Orders", 4, 0), widget("Visitors", 8, 0)];

GridStack.renderCB = (element, { id }) => {
  element.innerHTML = `<h3>${id}</h3><p>${FIGURES[id]}</p><p><button>Remove</button></p>`;
  element.querySelector("button").onclick = () => element.parentElement.gridstackNode.grid.removeWidget(element.parentElement);
};

function board(id, children, options) {
  const grid = GridStack.init({ cellHeight: 80, minRow: 2, handle: "h3", children, ...options }, `#${id}`);
  const names = () => grid.save(false).toSorted((a, b) => a.y - b.y || a.x - b.x).map((it) => it.id);
  grid.on("change added removed", () => report({ [id]: names(), [`${id}Sorted`]: names().sort() }));
}

const PAGES = {
  dashboard() {
    main(`${STYLE}<div id="trash">Drop here to delete</div><div id="board" class="grid-stack"></div>`, 960);
    board("board", WIDGETS, { removable: "#trash" });
  },
  catalogue() {
    main(`${STYLE}<div class="offer">Weather</div><div id="board" class="grid-stack"></div>`, 960);
    board("board", WIDGETS, { acceptWidgets: ".offer" });
    GridStack.setupDragIn(".offer", { helper: "clone" }, [{ id: "Weather", w: 4, h: 2 }]);
  },
  boards() {
    main(`${STYLE}<h2>Personal</h2><div id="personal" class="grid-stack"></div><h2>Team</h2><div id="team" class="grid-stack"></div>`, 960);
    board("personal", WIDGETS, { acceptWidgets: true });
    board("team", [widget("Refunds", 0, 0)], { acceptWidgets: true });
  },
};

PAGES[location.search.slice(1)]();
