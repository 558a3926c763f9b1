export default [
  {
    name: "type over a number",
    async solve(p) {
      await p.click({ row: "P-104", column: "Stock" });
      await p.type(null, "250", { submit: true });
    },
    expect: { edits: [["P-104", "stock", 250]] },
  },
  {
    name: "choose from a cell's list",
    async solve(p) {
      await p.click({ row: "P-103", column: "Depot" }, { count: 2 });
      await p.click("York");
    },
    expect: { edits: [["P-103", "depot", "York"]] },
  },
  {
    name: "check a box in a row",
    solve: (p) => p.click({ role: "checkbox", row: "P-106" }),
    expect: { edits: [["P-106", "active", true]] },
  },
  {
    name: "remove a row by its context menu",
    async solve(p) {
      await p.click({ row: "P-105", column: "Stock" }, { button: "right" });
      await p.click("Remove row");
    },
    expect: { removed: ["P-105"] },
  },
  {
    name: "read a cell far down",
    async solve(p) {
      await p.scrollUntil("P-171", { row: "P-103", column: "Stock" });
      return p.cell("P-171", "Stock");
    },
    expect: { answer: "112" },
  },
];
