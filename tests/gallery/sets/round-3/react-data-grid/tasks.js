export default [
  {
    name: "sort to find the largest invoice",
    async solve(p) {
      await p.click("Amount");
      await p.click("Amount");
      return p.text();
    },
    expect: { answer: /^(?:(?!INV-)[^])*INV-387\b/ },
  },
  {
    name: "edit a text cell",
    async solve(p) {
      await p.click({ row: "INV-104", column: "Client" }, { count: 2 });
      await p.type({ role: "textbox" }, "Olga Nowak", { clear: true, submit: true });
    },
    expect: { edited: ["INV-104", "client", "Olga Nowak"] },
  },
  {
    name: "choose in a cell's list",
    async solve(p) {
      await p.click({ row: "INV-107", column: "Status" }, { count: 2 });
      await p.choose({ role: "combobox" }, "Paid");
    },
    expect: { edited: ["INV-107", "status", "Paid"] },
  },
  {
    name: "select a row at the top and one far down",
    async solve(p) {
      await p.click({ role: "checkbox", row: "INV-102" });
      await p.scrollUntil("INV-190", { row: "INV-105", column: "City" }, 400);
      await p.click({ role: "checkbox", row: "INV-190" });
      await p.click("Export selected");
    },
    expect: { exported: ["INV-102", "INV-190"] },
  },
  {
    name: "move a column",
    async solve(p) {
      await p.drag("Amount", "Client");
    },
    expect: { columns: ["id", "amount", "client", "city", "status"] },
  },
  {
    name: "open a group and read a cell",
    page: "groups",
    async solve(p) {
      await p.click("Paid");
      return p.cell("INV-109", "City");
    },
    expect: { answer: /\bLondon\b/ },
  },
];
