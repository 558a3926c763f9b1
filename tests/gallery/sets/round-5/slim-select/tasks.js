const LIST = { role: "combobox" };

export default [
  {
    name: "choose a city",
    page: "city",
    async solve(p) {
      await p.choose(LIST, "Tallinn");
      await p.click("Save");
    },
    expect: { sent: ["Tallinn"] },
  },
  {
    name: "choose guests from two groups",
    page: "guests",
    async solve(p) {
      await p.choose(LIST, ["Bruno Lima", "Femi Okoro"]);
      await p.click("Save");
    },
    expect: { sent: ["Bruno Lima", "Femi Okoro"] },
  },
  {
    name: "remove one of the chosen",
    page: "team",
    async solve(p) {
      await p.click("Remove Bruno Lima");
      await p.click("Save");
    },
    expect: { sent: ["Ada Novak", "Chen Wei"] },
  },
  {
    name: "add a new tag",
    page: "tags",
    async solve(p) {
      await p.click(LIST);
      await p.type("Search", "urgent", { submit: true });
      await p.click("Save");
    },
    expect: { sent: ["urgent"] },
  },
  {
    name: "search on a server",
    page: "airport",
    async solve(p) {
      await p.click(LIST);
      await p.type("Search", "Lis");
      await p.click({ role: "option", name: "Lisbon" });
      await p.click("Save");
    },
    expect: { sent: ["Lisbon"] },
  },
];
