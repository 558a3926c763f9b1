export default [
  {
    name: "search for a person and read the office",
    page: "plain",
    async solve(p) {
      await p.type("Search", "Ines Gupta");
      return p.cell("Ines Gupta", "Office");
    },
    expect: { answer: /London/, shown: 1 },
  },
  {
    name: "sort by salary, highest first",
    page: "plain",
    async solve(p) {
      await p.click({ role: "columnheader", name: "Salary" });
      await p.click({ role: "columnheader", name: "Salary" });
    },
    expect: { first: "Elif Abbott" },
  },
  {
    name: "show more rows and turn the page",
    page: "plain",
    async solve(p) {
      await p.choose("entries per page", "25");
      await p.click("Next");
    },
    expect: { shown: 25, page: 2 },
  },
  {
    name: "tick two rows",
    page: "select",
    async solve(p) {
      for (const row of ["Alma Dunn", "Boris Abbott"]) await p.click({ role: "checkbox", row });
    },
    expect: { selected: ["Alma Dunn", "Boris Abbott"] },
  },
  {
    name: "open a row's details and read them",
    page: "details",
    async solve(p) {
      await p.click({ name: "Details", row: "Alma Castro" });
      await p.sees("Extension");
      return p.text();
    },
    expect: { answer: /Extension 2120/ },
  },
];
