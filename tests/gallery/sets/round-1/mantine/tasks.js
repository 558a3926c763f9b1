export default [
  {
    name: "sign up for a team plan",
    page: "signup",
    async solve(p) {
      await p.fill({ "Full name": "Ida Novak", Password: "plum-tree-42", Seats: 12, Team: true, "I accept the terms": true });
      await p.click("Save");
    },
    expect: { sent: { name: "Ida Novak", password: "plum-tree-42", seats: 12, plan: "team", terms: true } },
  },
  {
    name: "choose a city and two languages",
    page: "selects",
    async solve(p) {
      await p.choose("City", "Vilnius");
      await p.choose("Languages", ["French", "Polish"]);
      await p.click("Save");
    },
    expect: { sent: { city: "Vilnius", languages: ["French", "Polish"] } },
  },
  {
    name: "add keywords and take a suggestion",
    page: "tags",
    async solve(p) {
      for (const word of ["jazz", "open air"]) await p.type("Keywords", word, { submit: true });
      await p.type("Venue", "Lj");
      await p.click({ role: "option", name: "Ljubljana" });
      await p.click("Save");
    },
    expect: { sent: { keywords: ["jazz", "open air"], venue: "Ljubljana" } },
  },
  {
    name: "pick a range of days",
    page: "stay",
    async solve(p) {
      for (const name of ["Stay", "12 March 2031", "18 March 2031", "Save"]) await p.click({ role: "button", name });
    },
    expect: { sent: { stay: ["2031-03-12", "2031-03-18"] } },
  },
  {
    name: "type a time and a day",
    page: "meeting",
    async solve(p) {
      await p.fill({ Hours: "14", Minutes: "45", Day: "June 9, 2031" });
      await p.click("Save");
    },
    expect: { sent: { start: "14:45", day: "2031-06-09" } },
  },
  {
    name: "set a segment, a slider, a switch and a chip",
    page: "settings",
    async solve(p) {
      await p.click("Dark");
      await p.fill({ Brightness: 70, "Reduce motion": true });
      await p.click("Replies");
      await p.click("Save");
    },
    expect: { sent: { theme: "Dark", brightness: 70, calm: true, alerts: ["Replies"] } },
  },
  {
    name: "invite a guest from a submenu",
    page: "project",
    async solve(p) {
      await p.click("Manage");
      await p.hover("Share");
      await p.click("Invite a guest");
      await p.type("Email", "ida@example.com");
      await p.choose("Access", "Editor");
      await p.click("Save");
    },
    expect: { sent: { email: "ida@example.com", access: "Editor" } },
  },
  {
    name: "upload a file in an accordion in a tab",
    page: "account",
    async solve(p) {
      await p.click("Documents");
      await p.click("Residence");
      await p.upload({ role: "button", name: "Scanned copy" }, "lease.txt", "12 Mill Lane");
    },
    expect: { file: ["Residence", "lease.txt", "12 Mill Lane"] },
  },
];
