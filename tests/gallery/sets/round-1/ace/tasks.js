const EDITOR = { role: "textbox" };
const CODE = 'def mean(values):\n    if not values:\n        return None\n    return sum(values) / len(values)\n\nprint(mean([1, 2]))';

export default [
  {
    name: "replace a script with indented code",
    page: "script",
    async solve(p) {
      await p.type(EDITOR, CODE, { clear: true });
      await p.click("Save");
    },
    expect: { saved: CODE },
  },
  {
    name: "add a line to a query",
    page: "query",
    async solve(p) {
      await p.press("Control+End", EDITOR);
      await p.type(null, "\nWHERE city IN ('Oslo', 'Riga')");
      await p.click("Save");
    },
    expect: { saved: "SELECT name\nFROM customers\nWHERE city IN ('Oslo', 'Riga')" },
  },
  {
    name: "rename a variable in the search box",
    page: "rename",
    async solve(p) {
      await p.press("Control+h", EDITOR);
      await p.fill({ "Search for": "total", "Replace with": "sum" });
      await p.click({ name: "All", nth: -1 });
      await p.click("Save");
    },
    expect: { saved: "let sum = 0;\nfor (const price of prices) sum += price;\nconsole.log(sum);" },
  },
  {
    name: "find a setting in a long file and read it",
    page: "settings",
    async solve(p) {
      await p.press("Control+f", EDITOR);
      await p.type("Search for", "port_312", { clear: true });
      await p.sees("5177");
      return p.text();
    },
    expect: { answer: /port_312\s*=\s*5177/ },
  },
];
