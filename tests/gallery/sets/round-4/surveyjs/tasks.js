export default [
  {
    name: "answer two pages with a follow-up question",
    page: "feedback",
    async solve(p) {
      await p.click("6");
      await p.type("What should we improve?", "Faster delivery");
      await p.click("Next");
      await p.type("Your email", "dana@example.com");
      await p.click("Complete");
    },
    expect: { data: { score: 6, reason: "Faster delivery", email: "dana@example.com" } },
  },
  {
    name: "tick choices, describe another and say yes",
    page: "commute",
    async solve(p) {
      await p.click("Train");
      await p.click("Other (describe)");
      await p.type({ role: "textbox", after: "Other (describe)" }, "Ferry");
      await p.click("Yes");
      await p.click("Complete");
    },
    expect: { data: { ways: ["Train", "other"], "ways-Comment": "Ferry", remote: true } },
  },
  {
    name: "choose in a dropdown and a tag box",
    page: "places",
    async solve(p) {
      await p.choose("Where do you live?", "Prague");
      await p.choose("Which languages do you speak?", ["English", "Polish"]);
      await p.click("Complete");
    },
    expect: { data: { home: "Prague", languages: ["English", "Polish"] } },
  },
  {
    name: "answer a matrix",
    page: "hotel",
    async solve(p) {
      for (const [row, column] of [["Breakfast", "Fair"], ["Cleanliness", "Good"], ["Staff", "Poor"]]) await p.click(`row ${row}, column ${column}`);
      await p.click("Complete");
    },
    expect: { data: { stay: { Breakfast: "Fair", Cleanliness: "Good", Staff: "Poor" } } },
  },
  {
    name: "drag a choice to the top of a ranking",
    page: "priorities",
    async solve(p) {
      await p.drag("Price", "Battery", { toAt: [40, 4] });
      await p.click("Complete");
    },
    expect: { data: { ranks: ["Price", "Battery", "Camera", "Screen"] } },
  },
  {
    name: "add a row to a dynamic matrix",
    page: "expenses",
    async solve(p) {
      await p.click("Add an expense");
      await p.fill([[{ role: "field", name: "row 2, column Item" }, "Taxi"], [{ role: "field", name: "row 2, column Amount" }, 35]]);
      await p.click("Complete");
    },
    expect: { data: { expenses: [{ item: "Hotel", amount: 240 }, { item: "Taxi", amount: 35 }] } },
  },
];
