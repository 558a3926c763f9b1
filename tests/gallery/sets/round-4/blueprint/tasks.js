export default [
  {
    name: "set up a job",
    page: "job",
    async solve(p) {
      await p.fill({ "Job name": "Backup", Retries: 5, Enabled: true, "Email on failure": true });
      await p.choose("Schedule", "Weekly");
      await p.click("High");
      await p.click("Save");
    },
    expect: { sent: { name: "Backup", retries: "5", schedule: "Weekly", priority: "High", enabled: "on", mail: "on" } },
  },
  {
    name: "choose an office and two members",
    page: "team",
    async solve(p) {
      await p.choose("Select an office", "Tallinn");
      await p.choose("Add members", ["Bruno Lima", "Greta Lund"]);
      await p.click("Save");
    },
    expect: { sent: { office: "Tallinn", members: ["Bruno Lima", "Greta Lund"] } },
  },
  {
    name: "remove a label and add another",
    page: "labels",
    async solve(p) {
      await p.click({ name: "Remove tag", after: "stale" });
      await p.type("Labels", "urgent", { submit: true });
      await p.click("Save");
    },
    expect: { sent: { labels: ["backend", "urgent"] } },
  },
  {
    name: "type a range of dates",
    page: "period",
    async solve(p) {
      await p.fill({ "Start date": "2031-05-12", "End date": "2031-05-23" });
      await p.press("Escape");
      await p.click("Save");
    },
    expect: { sent: { range: ["2031-05-12", "2031-05-23"] } },
  },
  {
    name: "delete a tree's file from its context menu",
    page: "files",
    async solve(p) {
      await p.click("Datasets");
      await p.click("orders.csv", { button: "right" });
      await p.click("Delete");
      await p.click("Move to trash");
    },
    expect: { trashed: "orders.csv" },
  },
  {
    name: "edit a table's cell",
    page: "offices",
    async solve(p) {
      await p.click("4490", { count: 2 });
      await p.type(null, "5200", { clear: true, submit: true });
    },
    expect: { budget: ["Bern", "5200"] },
  },
];
