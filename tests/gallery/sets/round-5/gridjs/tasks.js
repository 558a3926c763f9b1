export default [
  {
    name: "search and read a cell",
    async solve(p) {
      await p.sees("Amsterdam");
      await p.type("Type a keyword", "Riga");
      return p.cell("web-118", "Port");
    },
    expect: { answer: /\b8015\b/ },
  },
  {
    name: "sort downwards and read the highest",
    async solve(p) {
      await p.sees("Amsterdam");
      await p.click({ name: "Sort column ascending", after: "Port" });
      await p.click({ name: "Sort column descending", after: "Port" });
      return p.cell("8025", "Location");
    },
    expect: { answer: /\bLjubljana\b/ },
  },
  {
    name: "press a row's button on the third page",
    async solve(p) {
      await p.click("Page 3");
      await p.click({ name: "Restart", row: "Oslo" });
    },
    expect: { restarted: "web-115" },
  },
  {
    name: "open a row of the next page",
    async solve(p) {
      await p.sees("Amsterdam");
      await p.click("Next");
      await p.click({ row: "Dublin", column: "Name" });
    },
    expect: { opened: "web-109" },
  },
];
