export default [
  {
    name: "sort to find the heaviest shipment",
    async solve(p) {
      await p.click("Weight");
      await p.click("Weight");
      await p.sees("986");
      return p.cell("986", "Shipment");
    },
    expect: { sort: ["weight", "descending"], answer: /\bS-2228\b/ },
  },
  {
    name: "read a cell far down",
    async solve(p) {
      await p.scrollUntil("S-2090", { row: "S-2004", column: "City" }, 360);
      return p.cell("S-2090", "City");
    },
    expect: { answer: /\bLjubljana\b/ },
  },
  {
    name: "edit a number",
    async solve(p) {
      await p.click({ row: "S-2005", column: "Weight" }, { count: 2 });
      await p.type(null, "640", { clear: true, submit: true });
    },
    expect: { edit: ["S-2005", "weight", 640] },
  },
  {
    name: "write a note in the large editor",
    async solve(p) {
      await p.click({ row: "S-2003", column: "Note" }, { count: 2 });
      await p.type(null, "Leave at the back door", { clear: true });
      await p.click("Save");
    },
    expect: { edit: ["S-2003", "note", "Leave at the back door"] },
  },
  {
    name: "search and tick two rows",
    async solve(p) {
      await p.type("Search", "Oslo");
      await p.click({ role: "checkbox", row: "S-2041" });
      await p.click({ role: "checkbox", row: "S-2119" });
    },
    expect: { selected: ["S-2041", "S-2119"] },
  },
  {
    name: "hold a shipment from its context menu",
    async solve(p) {
      await p.click({ row: "S-2007", column: "City" }, { button: "right" });
      await p.click("Put on hold");
    },
    expect: { command: ["hold", "S-2007"] },
  },
];
