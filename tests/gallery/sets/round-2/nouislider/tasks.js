export default [
  {
    name: "set a distance",
    page: "single",
    async solve(p) {
      await p.fill([[{ role: "slider" }, 45]]);
      await p.click("Apply");
    },
    expect: { applied: 45 },
  },
  {
    name: "narrow a range of prices",
    page: "range",
    async solve(p) {
      await p.fill({ "Lowest price": 120, "Highest price": 300 });
      await p.click("Apply");
    },
    expect: { applied: [120, 300] },
  },
  {
    name: "raise a vertical slider by two with the keys",
    page: "vertical",
    async solve(p) {
      await p.press("ArrowUp", { role: "slider" });
      await p.press("ArrowUp");
      await p.click("Apply");
    },
    expect: { applied: 20 },
  },
  {
    name: "click a size on the scale",
    page: "pips",
    async solve(p) {
      await p.click("XL");
      await p.click("Apply");
    },
    expect: { applied: "XL" },
  },
  {
    name: "type an amount into a slider's field",
    page: "linked",
    async solve(p) {
      await p.fill({ Amount: 24000 });
      await p.click("Apply");
    },
    expect: { applied: 24000 },
  },
];
