export default [
  {
    name: "book a table",
    page: "booking",
    async solve(p) {
      await p.fill({ "Full name": "Nora Lind", Guests: 4, Terrace: true, "I accept the terms": true });
      await p.click("Save");
    },
    expect: { sent: { name: "Nora Lind", guests: "4", seating: "Terrace", terms: "on" } },
  },
  {
    name: "choose a language and a city",
    page: "tour",
    async solve(p) {
      await p.choose("Language", "Polish");
      await p.choose("City", "Tallinn");
      await p.click("Save");
    },
    expect: { sent: { language: "Polish" }, city: ["Tallinn"] },
  },
  {
    name: "enter a verification code",
    page: "code",
    async solve(p) {
      for (const [index, digit] of [..."4817"].entries()) await p.type(`pin code ${index + 1} of 4`, digit);
      await p.click("Save");
    },
    expect: { sent: { code: "4817" } },
  },
  {
    name: "rename a project in place",
    page: "project",
    async solve(p) {
      await p.click("Untitled project");
      await p.type({ role: "textbox" }, "Spring launch", { clear: true, submit: true });
    },
    expect: { title: "Spring launch" },
  },
  {
    name: "archive through a menu and a dialog",
    page: "project",
    async solve(p) {
      await p.click("Actions");
      await p.click("Archive");
      await p.click("Confirm");
    },
    expect: { action: "Archive" },
  },
  {
    name: "set switches in another tab",
    page: "settings",
    async solve(p) {
      await p.click("Notifications");
      await p.fill({ "Special offers": false, "Weekly digest": true });
      await p.click("Save");
    },
    expect: { sent: { digest: "on" } },
  },
];
