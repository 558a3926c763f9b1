const FIELD = "Tags input field";

export default [
  {
    name: "add two tags",
    page: "keywords",
    async solve(p) {
      await p.type(FIELD, "museums", { submit: true });
      await p.type(FIELD, "night trains", { submit: true });
      await p.click("Save");
    },
    expect: { sent: { keywords: "travel,budjet,food,museums,night trains" } },
  },
  {
    name: "remove a tag and correct another",
    page: "keywords",
    async solve(p) {
      await p.click({ name: "remove tag", near: "food" });
      await p.click("budjet", { count: 2 });
      await p.press("Control+a");
      await p.type(null, "budget", { submit: true });
      await p.click("Save");
    },
    expect: { sent: { keywords: "travel,budget" } },
  },
  {
    name: "pick a city from the suggestions",
    page: "cities",
    async solve(p) {
      await p.click(FIELD);
      await p.click({ role: "option", name: "Prague" });
      await p.press("Escape");
      await p.click("Save");
    },
    expect: { sent: { cities: "Prague" } },
  },
  {
    name: "search a server for a recipient",
    page: "recipients",
    async solve(p) {
      await p.type(FIELD, "ann");
      await p.click("Annika Lund");
      await p.click("Save");
    },
    expect: { sent: { recipients: "Annika Lund" } },
  },
  {
    name: "mention someone in a comment",
    page: "comment",
    async solve(p) {
      await p.type(FIELD, "Thanks @Bru");
      await p.click("Bruno Alves");
      await p.type(null, " for the review");
      await p.click("Save");
    },
    expect: { comment: /^Thanks\s\[\[\{[^}]*"value":"Bruno Alves"[^}]*\}\]\][\s\u200b]+for the review\s*$/ },
  },
];
