export default [
  {
    name: "book a room",
    page: "booking",
    async solve(p) {
      await p.fill({ "Full name": "Ada Novak", Phone: "5550142233", Suite: true, Breakfast: true });
      await p.fill([[{ role: "slider" }, 4]]);
      await p.click("Save");
    },
    expect: { sent: { name: "Ada Novak", phone: "(555) 014-2233", room: "Suite", breakfast: true, guests: 4 } },
  },
  {
    name: "choose a city and two people",
    page: "trip",
    async solve(p) {
      await p.choose("Destination", "Vilnius");
      await p.choose("Travellers", ["Chen Wei", "Femi Okoro"]);
      await p.click("Save");
    },
    expect: { sent: { city: "Vilnius", people: ["Chen Wei", "Femi Okoro"] } },
  },
  {
    name: "pick a day of the next month",
    page: "arrival",
    async solve(p) {
      await p.click("Next month");
      await p.click({ role: "button", name: "17 April 2031" });
      await p.click("Save");
    },
    expect: { sent: { day: "2031/04/17" } },
  },
  {
    name: "show more rows and read one",
    page: "servers",
    async solve(p) {
      await p.choose("Records per page", "20");
      return p.cell("Riga", "Port");
    },
    expect: { answer: /\b8015\b/ },
  },
  {
    name: "search a table and edit a cell",
    page: "servers",
    async solve(p) {
      await p.type({ role: "textbox", after: "Servers" }, "web-120");
      await p.click({ row: "web-120", column: "Location" });
      await p.type("New location", "Plovdiv", { clear: true });
      await p.click("Set");
    },
    expect: { edited: ["web-120", "Plovdiv"] },
  },
  {
    name: "rename through a menu and a prompt",
    page: "files",
    async solve(p) {
      await p.click("File");
      await p.click("Rename");
      await p.type("New name", "Budget", { clear: true });
      await p.click("OK");
    },
    expect: { renamed: "Budget" },
  },
];
