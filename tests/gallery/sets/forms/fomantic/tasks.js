export default [
  {
    name: "search for a country",
    page: "country",
    async solve(p) {
      await p.choose("Country", "Niger");
      await p.click("Save");
    },
    expect: { sent: { country: "Niger" } },
  },
  {
    name: "choose two toppings",
    page: "toppings",
    async solve(p) {
      await p.choose({ name: "Choose", after: "Toppings" }, ["Garlic", "Olives"]);
      await p.click("Save");
    },
    expect: { sent: { toppings: ["Garlic", "Olives"] } },
  },
  {
    name: "pick a day in the calendar",
    page: "date",
    async solve(p) {
      await p.click({ role: "field", after: "Arrival" });
      await p.click("19");
      await p.click("Save");
    },
    expect: { sent: { arrival: "2030-03-19" } },
  },
  {
    name: "set a toggle and a radio button",
    page: "boxes",
    async solve(p) {
      for (const target of ["Newsletter", "Monthly", "Save"]) await p.click(target);
    },
    expect: { sent: { newsletter: "on", pace: "Monthly" } },
  },
  {
    name: "give four stars",
    page: "boxes",
    solve: (p) => p.click({ role: "clickable", after: "Rating", nth: 3 }),
    expect: { rating: 4 },
  },
  {
    name: "confirm from a hover menu",
    page: "menu",
    async solve(p) {
      await p.hover("Account");
      await p.click("Close account");
      await p.click("Yes");
    },
    expect: { closed: true },
  },
];
