export default [
  {
    name: "create a database from a file",
    page: "database",
    async solve(p) {
      await p.fill({ "Database name": "orders", "Nightly backups": true });
      await p.click({ role: "radio", name: "PostgreSQL" });
      await p.upload("Choose file", "schema.sql", "create table t();");
      await p.click("Save");
    },
    expect: { sent: { name: "orders", engine: "PostgreSQL", backups: true, schema: "create table t();" } },
  },
  {
    name: "choose in three kinds of list",
    page: "access",
    async solve(p) {
      await p.choose("Region", "Stockholm");
      await p.choose("Owners", ["Chen Wei", "Elif Aydin"]);
      await p.choose("Team", "Platform");
      await p.click("Save");
    },
    expect: { sent: { region: "Stockholm", owners: ["Chen Wei", "Elif Aydin"], team: "Platform" } },
  },
  {
    name: "pick a day of the next month",
    page: "renewal",
    async solve(p) {
      for (const target of ["Open calendar", "Next month", { name: "17", after: "April 2031" }, "Save"]) await p.click(target);
    },
    expect: { sent: { day: "2031-04-17" } },
  },
  {
    name: "sort a table and read from its second page",
    page: "servers",
    async solve(p) {
      await p.click({ role: "button", name: "Port" });
      await p.click("Next page");
      return p.cell("web-106", "Location");
    },
    expect: { answer: /\bBrussels\b/ },
  },
  {
    name: "filter by a property and stop a server",
    page: "servers",
    async solve(p) {
      await p.type("Find servers", "Location = Vienna", { submit: true });
      await p.click({ role: "checkbox", row: "web-123" });
      for (const target of ["Actions", "Stop", "Confirm"]) await p.click(target);
    },
    expect: { stopped: ["web-123"] },
  },
];
