export default [
  {
    name: "plan an event in a form",
    page: "event",
    async solve(p) {
      await p.fill({ Title: "Summer party", Guests: 40, Catering: true });
      await p.choose("City", "Prague");
      await p.click("Outdoors");
      await p.click("Save");
    },
    expect: { sent: { title: "Summer party", city: "Prague", guests: 40, catering: true, setting: "out" } },
  },
  {
    name: "search for a reviewer and choose two languages",
    page: "review",
    async solve(p) {
      await p.type("Reviewer", "anna");
      await p.click({ role: "option", name: "Joanna Diaz" });
      await p.choose("Languages", ["Dutch", "German"]);
      await p.click("Save");
    },
    expect: { sent: { reviewer: "Joanna Diaz", languages: ["Dutch", "German"] } },
  },
  {
    name: "choose a category in a cascader",
    page: "category",
    async solve(p) {
      await p.click({ role: "field", name: "Category" });
      for (const target of ["Home", "Garden", "Spades", "Save"]) await p.click(target);
    },
    expect: { sent: { category: ["Home", "Garden", "Spades"] } },
  },
  {
    name: "pick a day in the next month and a time slot",
    page: "delivery",
    async solve(p) {
      await p.click({ role: "field", name: "Date" });
      await p.click("Next Month");
      await p.click("17");
      await p.choose("Slot", "15:30");
      await p.click("Save");
    },
    expect: { sent: { date: "2031-04-17", slot: "15:30" } },
  },
  {
    name: "sort a table, select two rows and read an amount",
    page: "invoices",
    async solve(p) {
      await p.click({ role: "columnheader", name: "Amount" });
      for (const row of ["Borealis", "Dynamo"]) await p.click({ row, name: "Select this row" });
      await p.click("Send reminders");
      return p.cell("Dynamo", "Amount");
    },
    expect: { sort: ["amount", "ascending"], reminded: ["Borealis", "Dynamo"], answer: /\b960\b/ },
  },
  {
    name: "transfer two languages",
    page: "transfer",
    async solve(p) {
      for (const target of ["French", "Spanish", "Add"]) await p.click(target);
    },
    expect: { offered: ["French", "Spanish"] },
  },
  {
    name: "rename from a hover menu in a message box",
    page: "report",
    async solve(p) {
      await p.hover("More");
      await p.click("Rename");
      await p.type("New name", "Annual figures", { clear: true });
      await p.click("OK");
    },
    expect: { rename: "Annual figures" },
  },
  {
    name: "upload a receipt",
    page: "upload",
    solve: (p) => p.upload("Drop a receipt here", "taxi.txt", "Fare 18.50"),
    expect: { file: ["taxi.txt", "Fare 18.50"] },
  },
];
