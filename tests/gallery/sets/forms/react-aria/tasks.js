export default [
  {
    name: "choose a country and a topping",
    page: "selects",
    async solve(p) {
      await p.choose("Country", "Niger");
      await p.choose("Topping", "Olives");
      await p.click("Save");
    },
    expect: { sent: { country: "Niger", topping: "Olives" } },
  },
  {
    name: "type a date in its segments",
    page: "date",
    async solve(p) {
      await p.type("month", "7");
      await p.type("day", "23");
      await p.type("year", "1988");
      await p.click("Save");
    },
    expect: { sent: { born: "1988-07-23" } },
  },
  {
    name: "set a price and a slider",
    page: "numbers",
    async solve(p) {
      await p.fill({ Price: "1249.5", Opacity: 72 });
      await p.click("Save");
    },
    expect: { sent: { price: "1249.5", opacity: "72" } },
  },
  {
    name: "select a file deep in a tree",
    page: "tree",
    async solve(p) {
      for (const target of ["Expand Documents", "Expand Taxes", "2030.pdf"]) await p.click(target);
    },
    expect: { selected: ["2030.pdf"] },
  },
  {
    name: "drag the last step to the top",
    page: "steps",
    solve: (p) => p.drag({ role: "row", name: "Ship" }, { role: "row", name: "Plan" }, { toAt: [60, 3] }),
    expect: { order: ["Ship", "Plan", "Build", "Test"] },
  },
  {
    name: "give a file to a drop zone",
    page: "drop",
    solve: (p) => p.upload("Browse", "notes.txt", "Buy milk"),
    expect: { file: ["notes.txt", "Buy milk"] },
  },
];
