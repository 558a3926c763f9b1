export default [
  {
    name: "choose a country and two toppings",
    page: "selects",
    async solve(p) {
      await p.choose("Country", "Uruguay");
      await p.choose("Toppings", ["Garlic", "Olives"]);
      await p.click("Save");
    },
    expect: { sent: { country: "Uruguay", toppings: ["Garlic", "Olives"] } },
  },
  {
    name: "fill in a profile",
    page: "profile",
    async solve(p) {
      await p.fill({ Name: "Ada", Born: "1988-07-23", Volume: 40, Team: true, Newsletter: true });
      await p.click("Save");
    },
    expect: { sent: { name: "Ada", born: "1988-07-23", volume: "40", plan: "team", newsletter: "on" } },
  },
  {
    name: "type a colour",
    page: "colour",
    async solve(p) {
      await p.click("Accent");
      await p.type({ role: "textbox" }, "#ff8800", { clear: true, submit: true });
      await p.press("Escape");
      await p.click("Save");
    },
    expect: { sent: { accent: "#ff8800" } },
  },
  {
    name: "share through a submenu and a dialog",
    page: "menu",
    async solve(p) {
      await p.click("File");
      await p.hover("Share");
      await p.click("By mail");
      await p.type("Address", "ada@example.com", { submit: true });
    },
    expect: { sent: { address: "ada@example.com" } },
  },
  {
    name: "select a file deep in a tree",
    page: "tree",
    async solve(p) {
      for (const name of ["Documents", "Taxes"]) await p.press("ArrowRight", { role: "treeitem", name });
      await p.click("2030.pdf");
    },
    expect: { selected: ["2030.pdf"] },
  },
];
