export default [
  {
    name: "go through a wizard",
    page: "deploy",
    async solve(p) {
      await p.fill({ "Service name": "billing", Runtime: "Python" });
      await p.click("Next");
      await p.fill({ Replicas: 4, "Public route": true, "I accept the terms": true });
      await p.click("Deploy");
    },
    expect: { sent: { name: "billing", runtime: "Python", replicas: 4, public: true, terms: true } },
  },
  {
    name: "tick two people in a select",
    page: "reviewers",
    async solve(p) {
      await p.choose("Reviewers", ["Bruno Lima", "Dana Katz"]);
      await p.click("Save");
    },
    expect: { sent: ["Bruno Lima", "Dana Katz"] },
  },
  {
    name: "pick a day and a time",
    page: "maintenance",
    async solve(p) {
      for (const target of ["Toggle date picker", "Next month", "17 April 2031", "Time picker", "14:30", "Save"]) await p.click(target);
    },
    expect: { sent: { day: "2031-04-17", time: "14:30" } },
  },
  {
    name: "sort a table and use a row's menu",
    page: "servers",
    async solve(p) {
      for (const target of [{ role: "button", name: "Port" }, { name: "Kebab toggle", row: "Paris" }, "Restart"]) await p.click(target);
    },
    expect: { done: ["Restart", "web-116"] },
  },
  {
    name: "expand a row and read its details",
    page: "servers",
    async solve(p) {
      await p.click({ name: "Details", row: "Berlin" });
      await p.sees("Serial number");
      return p.text();
    },
    expect: { answer: /\bSN24042\b/ },
  },
  {
    name: "open a leaf of a tree",
    page: "resources",
    async solve(p) {
      for (const name of ["Production", "Storage", "Snapshots"]) await p.click(name);
    },
    expect: { opened: "Snapshots" },
  },
];
