export default [
  {
    name: "drag a topic down the agenda",
    page: "list",
    solve: (p) => p.drag("Budget", "Roadmap"),
    expect: { Agenda: "Welcome, Hiring, Roadmap, Budget, Questions" },
  },
  {
    name: "drag a slide to the left",
    page: "row",
    solve: (p) => p.drag("Pricing", "Problem"),
    expect: { Slides: "Cover, Pricing, Problem, Market" },
  },
  {
    name: "drag a card to another lane",
    page: "board",
    solve: (p) => p.drag("Book caterer", "Rent hall"),
    expect: { Backlog: "Order chairs, Print badges", Started: /Book caterer/ },
  },
  {
    name: "drag a card to an empty lane",
    page: "board",
    solve: (p) => p.drag("Rent hall", "Finished"),
    expect: { Started: "Invite speakers", Finished: "Rent hall" },
  },
  {
    name: "move a card across with the keyboard",
    page: "board",
    async solve(p) {
      await p.press("Space", { role: "button", name: "Order chairs" });
      await p.press("ArrowRight");
      await p.press("Space");
    },
    expect: { Backlog: "Print badges, Book caterer", Started: /Order chairs/ },
  },
];
