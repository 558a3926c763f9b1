export default [
  {
    name: "fill in masked and currency fields",
    page: "supplier",
    async solve(p) {
      await p.fill({ Company: "Nordic Tools", Phone: "(415) 555-0134", "Credit limit": 2500, Active: true });
      await p.click("Save");
    },
    expect: { sent: { company: "Nordic Tools", phone: "(415) 555-0134", limit: 2500, active: true } },
  },
  {
    name: "choose a city and two teams",
    page: "office",
    async solve(p) {
      await p.choose("City", "Valencia");
      await p.choose("Teams", ["Finance", "Sales"]);
      await p.press("Escape");
      await p.click("Save");
    },
    expect: { sent: { city: "Valencia", teams: ["Finance", "Sales"] } },
  },
  {
    name: "pick a day next month",
    page: "delivery",
    async solve(p) {
      await p.click("Choose Date");
      await p.click("Next Month");
      await p.click("17");
      await p.click("Save");
    },
    expect: { sent: { day: "Thu Apr 17 2031" } },
  },
  {
    name: "sort and read from the second page",
    page: "invoices",
    async solve(p) {
      await p.click("Amount");
      await p.click("Next Page");
      return p.cell("INV-126", "Amount");
    },
    expect: { answer: /\b1352\b/ },
  },
  {
    name: "edit a row",
    page: "invoices",
    async solve(p) {
      await p.click({ name: "Edit Row", row: "INV-103" });
      await p.type({ role: "textbox", row: "INV-103", column: "City" }, "Ghent", { clear: true });
      await p.click("Save Edit");
    },
    expect: { edited: ["INV-103", "Bruno Alves", "Ghent"] },
  },
  {
    name: "delete a row from its context menu",
    page: "invoices",
    async solve(p) {
      await p.click({ row: "INV-105", column: "Client" }, { button: "right" });
      await p.click("Delete");
      await p.click("Yes");
    },
    expect: { deleted: "INV-105" },
  },
  {
    name: "move two people across a pick list",
    page: "guests",
    async solve(p) {
      await p.click("Bruno Alves");
      await p.click("Mei Tanaka", { modifiers: ["Control"] });
      await p.click("Move to Target");
    },
    expect: { invited: ["Bruno Alves", "Mei Tanaka"] },
  },
];
