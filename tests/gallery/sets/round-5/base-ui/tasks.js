export default [
  {
    name: "fill in settings",
    page: "settings",
    async solve(p) {
      await p.fill({ Project: "Atlas", Seats: 12, "Email alerts": true, "I accept the terms": true });
      await p.fill([[{ role: "slider" }, 65]]);
      await p.click("Save");
    },
    expect: { sent: { project: "Atlas", seats: "12", quota: "65", alerts: "on", terms: "on" } },
  },
  {
    name: "choose in a select and a combobox",
    page: "shipping",
    async solve(p) {
      await p.choose("Speed", "Overnight");
      await p.choose("City", "Sofia");
      await p.click("Save");
    },
    expect: { sent: { speed: "Overnight", city: "Sofia" } },
  },
  {
    name: "export through a submenu",
    page: "files",
    async solve(p) {
      for (const target of ["File", "Export as", "CSV"]) await p.click(target);
    },
    expect: { exported: "CSV" },
  },
  {
    name: "delete through a context menu",
    page: "files",
    async solve(p) {
      await p.click("Budget 2031", { button: "right" });
      await p.click("Delete");
      await p.click("Confirm");
    },
    expect: { deleted: true },
  },
];
