export default [
  {
    name: "write a review",
    page: "review",
    async solve(p) {
      await p.fill({ Headline: "Quiet rooms", Comment: "We slept well.", Holiday: true, Nights: 5, "Post anonymously": true });
      await p.click("Save");
    },
    expect: { sent: { headline: "Quiet rooms", comment: "We slept well.", trip: "holiday", nights: 5, anonymous: true } },
  },
  {
    name: "choose an office and two languages",
    page: "selects",
    async solve(p) {
      await p.choose("Office", "Vienna");
      await p.choose("Languages", ["French", "Polish"]);
      await p.click("Save");
    },
    expect: { sent: { office: "Vienna", languages: ["French", "Polish"] } },
  },
  {
    name: "pick a day of the next month",
    page: "date",
    async solve(p) {
      await p.click("Next month");
      await p.click({ role: "button", name: "April 17" });
    },
    expect: { day: "Thu Apr 17 2031" },
  },
  {
    name: "select rows on two pages of a table",
    page: "table",
    async solve(p) {
      await p.click({ role: "checkbox", row: "Clara Abbott" });
      await p.click("Next page");
      await p.click({ role: "checkbox", row: "Hugo Brandt" });
      await p.click("Invite");
    },
    expect: { invited: ["Clara Abbott", "Hugo Brandt"] },
  },
  {
    name: "open a file deep in a tree",
    page: "tree",
    async solve(p) {
      for (const name of ["Contracts", "Suppliers", "timber.pdf"]) await p.click(name);
    },
    expect: { opened: ["timber.pdf"] },
  },
  {
    name: "rename through a menu and a dialog",
    page: "folder",
    async solve(p) {
      await p.click("Manage");
      await p.click({ name: "Rename", after: "Share" });
      await p.fill({ "Folder name": "Published" });
      await p.click("Save");
    },
    expect: { sent: { name: "Published" } },
  },
];
