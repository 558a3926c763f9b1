export default [
  {
    name: "sort to find the largest order",
    async solve(p) {
      await p.click("Total");
      await p.click("Total");
      await p.sees("998");
      return (await p.text()).match(/A-\d+/)[0];
    },
    expect: { sort: ["total desc"], answer: "A-1389" },
  },
  {
    name: "read a cell far down and to the right",
    async solve(p) {
      await p.scrollUntil("A-1060", { row: "A-1003", column: "Customer" }, 600);
      await p.scrollUntil("Week 20", { row: "A-1060", column: "Order" }, 0, 600);
      return p.cell("A-1060", "Week 20");
    },
    expect: { answer: "5920" },
  },
  {
    name: "edit a pinned cell",
    async solve(p) {
      await p.click({ row: "A-1004", column: "Total" }, { count: 2 });
      await p.type({ role: "field", row: "A-1004", column: "Total" }, "725", { clear: true, submit: true });
    },
    expect: { edit: ["A-1004", "total", 725] },
  },
  {
    name: "filter and select a row",
    async solve(p) {
      await p.click({ role: "columnheader", name: "Order" });
      await p.press("Control+Enter");
      await p.type("Filter Value", "1377");
      await p.sees("A-1377");
      await p.press("Escape");
      await p.click({ role: "checkbox", row: "A-1377" });
    },
    expect: { selected: ["A-1377"] },
  },
  {
    name: "move a column and read from it",
    async solve(p) {
      await p.drag("Week 1", "Customer", { toAt: [5, 8] });
      return p.cell("A-1003", "Week 1");
    },
    expect: { columns: ["week1", "customer", "status"], answer: "201" },
  },
];
