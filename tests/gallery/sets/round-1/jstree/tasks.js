const item = (name) => ({ role: "treeitem", name });

export default [
  {
    name: "open folders that load and select a file",
    page: "lazy",
    async solve(p) {
      for (const name of ["Finance", "Invoices"]) await p.click(item(name), { count: 2 });
      await p.click(item("February"));
    },
    expect: { selected: ["February"] },
  },
  {
    name: "check a folder but for one file",
    page: "access",
    async solve(p) {
      for (const name of ["Marketing", "Logo", "Payroll"]) await p.click(item(name));
    },
    expect: { selected: ["Brochure", "Payroll", "Slogans"] },
  },
  {
    name: "rename from the context menu",
    page: "manage",
    async solve(p) {
      await p.click(item("Budget"), { button: "right" });
      await p.click("Rename");
      await p.type(null, "Forecast", { clear: true, submit: true });
    },
    expect: { renamed: ["Budget", "Forecast"] },
  },
  { name: "drag a file into a folder", page: "manage", solve: (p) => p.drag(item("Brochure"), item("Archive")), expect: { moved: ["Brochure", "Archive"] } },
  {
    name: "search for a file and select it",
    page: "search",
    async solve(p) {
      await p.type("Search files", "jan");
      await p.click(item("January"));
    },
    expect: { selected: ["January"] },
  },
];
