export default [
  {
    name: "sort by stock, largest first, and read a depot",
    page: "paged",
    async solve(p) {
      await p.click({ role: "columnheader", name: "Stock" });
      await p.click({ role: "columnheader", name: "Stock" });
      return p.cell("Mallet 131", "Depot");
    },
    expect: { sort: ["stock desc"], answer: /\bAthens\b/ },
  },
  {
    name: "scroll to a distant row and read it",
    page: "long",
    async solve(p) {
      await p.scrollUntil("Drill 215", "Chisel 102");
      return p.cell("Drill 215", "Stock");
    },
    expect: { answer: /\b146\b/ },
  },
  {
    name: "filter by a header and select a row",
    page: "filter",
    async solve(p) {
      await p.type({ role: "field" }, "Ladder 33");
      await p.click("Ladder 330");
    },
    expect: { selected: ["Ladder 330"] },
  },
  {
    name: "edit a number",
    page: "edit",
    async solve(p) {
      await p.click({ row: "Drill", column: "Stock" });
      await p.type(null, "64", { clear: true, submit: true });
    },
    expect: { edits: { "Drill stock": 64 } },
  },
  {
    name: "change a cell from its list",
    page: "edit",
    async solve(p) {
      await p.click({ row: "Bucket", column: "Depot" });
      await p.click("Dublin");
    },
    expect: { edits: { "Bucket depot": "Dublin" } },
  },
  {
    name: "delete a row from its context menu",
    page: "menu",
    async solve(p) {
      await p.click("Funnel", { button: "right" });
      await p.click("Delete row");
    },
    expect: { products: ["Anvil", "Bucket", "Chisel", "Drill", "Hammer", "Ladder", "Mallet"] },
  },
];
