export default [
  {
    name: "sign in above a long table",
    page: "orders",
    async solve(p) {
      await p.fill({ Email: "ada@example.org", Team: "Engines" });
      await p.click("Continue");
    },
    expect: { sent: { email: "ada@example.org", team: "Engines" } },
  },
  {
    name: "choose a country and two toppings",
    page: "selects",
    async solve(p) {
      await p.choose("Country", "Niger");
      await p.choose("Toppings", ["Garlic", "Olives"]);
      await p.click("Save");
    },
    expect: { sent: { country: "Niger", toppings: ["Garlic", "Olives"] } },
  },
  {
    name: "type a day and a time",
    page: "pickers",
    async solve(p) {
      await p.fill({ Day: "2030-05-17", Time: "14:30" });
      await p.click("Save");
    },
    expect: { sent: { day: "2030-05-17", time: "14:30" } },
  },
  {
    name: "choose an office in a cascader",
    page: "cascader",
    async solve(p) {
      for (const target of ["Office", "Europe", "Italy", "Turin", "Save"]) await p.click(target);
    },
    expect: { sent: { office: ["Europe", "Italy", "Turin"] } },
  },
  {
    name: "set a number, a slider, a switch and a rating",
    page: "numbers",
    async solve(p) {
      await p.fill({ Guests: 12, Volume: 45, Newsletter: true });
      await p.click({ role: "radio", after: "Rating", nth: 3 });
      await p.click("Save");
    },
    expect: { sent: { guests: 12, volume: 45, newsletter: true, rating: 4 } },
  },
  {
    name: "type a code into its boxes",
    page: "code",
    async solve(p) {
      await p.type({ role: "textbox" }, "4071");
      await p.click("Save");
    },
    expect: { sent: { code: "4071" } },
  },
  {
    name: "check a city in a tree",
    page: "tree",
    async solve(p) {
      for (const near of ["Europe", "France"]) await p.click({ role: "clickable", name: "caret-down", near });
      await p.click({ role: "checkbox", name: "Paris" });
    },
    expect: { checked: ["Paris"] },
  },
  {
    name: "export from a hover menu",
    page: "files",
    async solve(p) {
      await p.hover("Actions");
      await p.hover("Export");
      await p.click("As PDF");
    },
    expect: { action: "As PDF" },
  },
  {
    name: "upload a file and confirm a deletion",
    page: "files",
    async solve(p) {
      await p.upload("Click or drag a file here", "notes.txt", "Buy milk");
      await p.click("Delete");
      await p.click("OK");
    },
    expect: { file: ["notes.txt", "Buy milk"], deleted: true },
  },
];
