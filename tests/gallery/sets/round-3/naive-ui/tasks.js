export default [
  {
    name: "book a room",
    page: "booking",
    async solve(p) {
      await p.fill([["Full name", "Ivan Petrov"], [{ role: "field", after: "Nights" }, 4]]);
      await p.click("Double");
      await p.click({ role: "switch" });
      await p.click("Save");
    },
    expect: { sent: { guest: "Ivan Petrov", nights: 4, room: "double", breakfast: true } },
  },
  {
    name: "choose a city and two teams",
    page: "office",
    async solve(p) {
      await p.choose("Select a city", "Warsaw");
      await p.choose("Select teams", ["Design", "Research"]);
      await p.press("Escape");
      await p.click("Save");
    },
    expect: { sent: { city: "Warsaw", teams: ["Design", "Research"] } },
  },
  {
    name: "choose in a cascader",
    page: "product",
    async solve(p) {
      for (const name of ["Pick a category", "Home", "Kitchen", "Kettles", "Save"]) await p.click(name);
    },
    expect: { sent: { category: "Kettles" } },
  },
  {
    name: "type one date and pick another",
    page: "dates",
    async solve(p) {
      await p.click({ role: "textbox", name: "2031-03-10" });
      await p.click("21");
      await p.type("Start date", "2031-03-03", { submit: true });
      await p.click("Save");
    },
    expect: { sent: { start: "2031-03-03", end: "2031-03-21" } },
  },
  {
    name: "sort a table and tick its largest invoice",
    page: "invoices",
    async solve(p) {
      await p.click("Amount");
      await p.click({ role: "checkbox", row: "INV-109" });
    },
    expect: { checked: ["INV-109"] },
  },
  {
    name: "select a leaf of a tree",
    page: "tree",
    async solve(p) {
      for (const name of ["Home", "Bedroom", "Pillows"]) await p.click(name);
    },
    expect: { selected: ["Pillows"] },
  },
  {
    name: "archive through a submenu and confirm",
    page: "project",
    async solve(p) {
      await p.hover("Actions");
      await p.hover("Move to");
      await p.click("Archive");
      await p.click("Confirm");
    },
    expect: { action: "Archive" },
  },
];
