export default [
  {
    name: "configure a cluster",
    page: "cluster",
    async solve(p) {
      await p.fill({ "Cluster name": "atlas", Workers: 6, "Nightly backups": true, "I accept the terms": true });
      await p.fill([[{ role: "slider", name: "Storage" }, 250]]);
      await p.click("Premium");
      await p.click("Save");
    },
    expect: { sent: { name: "atlas", workers: "6", plan: "Premium", storage: "250", backups: true, terms: "on" } },
  },
  {
    name: "choose in three kinds of list",
    page: "access",
    async solve(p) {
      await p.choose("Role", "Operator");
      await p.choose("Data centre", "Stockholm");
      await p.choose("Approvers", ["Chen Wei", "Elif Aydin"]);
      await p.click("Save");
    },
    expect: { sent: { role: "Operator", site: "Stockholm", approvers: ["Chen Wei", "Elif Aydin"] } },
  },
  {
    name: "pick a range in the calendar",
    page: "maintenance",
    async solve(p) {
      for (const target of [{ role: "textbox", name: "Start date" }, "March 17, 2031", "March 21, 2031", "Save"]) await p.click(target);
    },
    expect: { sent: { days: ["2031-03-17", "2031-03-21"] } },
  },
  {
    name: "sort a table and read from its second page",
    page: "servers",
    async solve(p) {
      await p.click({ role: "button", name: "Port" });
      await p.click("Next page");
      return p.cell("web-105", "Location");
    },
    expect: { answer: /\bBratislava\b/ },
  },
  {
    name: "search for a server and shut it down",
    page: "servers",
    async solve(p) {
      await p.type("Filter table", "Vi");
      await p.click({ role: "button", row: "Vilnius" });
      await p.click("Shut down");
      await p.click("Confirm");
    },
    expect: { stopped: "web-124" },
  },
  {
    name: "upload a file",
    page: "import",
    solve: (p) => p.upload("Add file", "hosts.csv", "name,port\nweb-200,8080\n"),
    expect: { file: ["hosts.csv", "name,port\nweb-200,8080\n"] },
  },
];
