export default [
  {
    name: "swap two widgets",
    page: "dashboard",
    async solve(p) {
      await p.drag("Revenue", "Orders");
    },
    expect: { board: ["Orders", "Revenue", "Visitors"] },
  },
  {
    name: "drag a widget to the bin",
    page: "dashboard",
    async solve(p) {
      await p.drag("Orders", "Drop here to delete");
    },
    expect: { boardSorted: ["Revenue", "Visitors"] },
  },
  {
    name: "remove a widget by its button",
    page: "dashboard",
    async solve(p) {
      await p.click({ name: "Remove", after: "Visitors" });
    },
    expect: { board: ["Revenue", "Orders"] },
  },
  {
    name: "drag a new widget in",
    page: "catalogue",
    async solve(p) {
      await p.drag("Weather", "Orders");
    },
    expect: { boardSorted: ["Orders", "Revenue", "Visitors", "Weather"] },
  },
  {
    name: "move a widget to another board",
    page: "boards",
    async solve(p) {
      await p.drag("Visitors", "Refunds");
    },
    expect: { personalSorted: ["Orders", "Revenue"], teamSorted: ["Refunds", "Visitors"] },
  },
];
