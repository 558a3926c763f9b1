export default [
  {
    name: "choose a city from a long list",
    page: "city",
    async solve(p) {
      await p.choose("Destination", "Tallinn");
      await p.click("Save");
    },
    expect: { sent: { city: "Tallinn" } },
  },
  {
    name: "change a choice in a grouped list",
    page: "zone",
    async solve(p) {
      await p.click({ role: "combobox", name: "Lisbon" });
      await p.click({ role: "option", name: "Seoul" });
      await p.click("Save");
    },
    expect: { sent: { zone: "Seoul" } },
  },
  {
    name: "add two languages to one",
    page: "languages",
    async solve(p) {
      for (const name of ["German", "Spanish"]) await p.type({ role: "searchbox" }, name, { submit: true });
      await p.click("Save");
    },
    expect: { sent: { languages: ["English", "German", "Spanish"] } },
  },
  {
    name: "search a server for a new owner",
    page: "owner",
    async solve(p) {
      await p.click({ role: "combobox", name: "Peter Lund" });
      await p.type({ role: "searchbox" }, "anna");
      await p.click({ role: "option", name: "Hannah Cole" });
      await p.click("Save");
    },
    expect: { sent: { owner: "Hannah Cole" } },
  },
  {
    name: "replace a label with a new one",
    page: "labels",
    async solve(p) {
      await p.click("×");
      await p.type({ role: "searchbox" }, "urgent", { submit: true });
      await p.click("Save");
    },
    expect: { sent: { labels: ["urgent"] } },
  },
];
