export default [
  {
    name: "choose a city and two teams",
    page: "office",
    async solve(p) {
      await p.choose("City", "Tallinn");
      await p.choose("Teams", ["Legal", "Support"]);
      await p.click("Save");
    },
    expect: { sent: { city: "Tallinn", "teams[0]": "Legal", "teams[1]": "Support" } },
  },
  {
    name: "search for another assignee",
    page: "assignee",
    async solve(p) {
      await p.type("Assignee", "ann", { clear: true });
      await p.click({ role: "option", name: "Hanna Weiss" });
      await p.click("Save");
    },
    expect: { sent: { assignee: "Hanna Weiss" } },
  },
  {
    name: "set a radio, a switch and a checkbox",
    page: "plan",
    async solve(p) {
      await p.fill({ Business: true, "Renew automatically": false, "I accept the terms": true });
      await p.click("Save");
    },
    expect: { sent: { plan: "Business", terms: "on" } },
  },
  {
    name: "rename through a menu and a dialog",
    page: "project",
    async solve(p) {
      await p.click("Options");
      await p.click("Rename");
      await p.fill({ "New name": "Spring launch" });
      await p.click("Save");
    },
    expect: { sent: { name: "Spring launch" } },
  },
  {
    name: "read an answer behind a tab and a disclosure",
    page: "help",
    async solve(p) {
      await p.click("Returns");
      await p.click("When do I get my refund?");
      return p.text();
    },
    expect: { answer: /paid within 12 days/ },
  },
];
