export default [
  { name: "drag a step down", page: "list", solve: (p) => p.drag("Plan", "Test"), expect: { order: ["Build", "Test", "Plan", "Ship"] } },
  {
    name: "drag a step that lifts after a hold",
    page: "hold",
    solve: (p) => p.drag("Ship", "Build", { hold: 400 }),
    expect: { order: ["Plan", "Ship", "Build", "Test"] },
  },
  {
    name: "drag a step by its handle",
    page: "handles",
    solve: (p) => p.drag({ role: "button", near: "Test" }, { role: "button", near: "Plan" }),
    expect: { order: ["Test", "Plan", "Build", "Ship"] },
  },
  {
    name: "move a step with the keyboard",
    page: "list",
    async solve(p) {
      await p.press("Space", { role: "button", name: "Build" });
      await p.press("ArrowDown");
      await p.press("Space");
    },
    expect: { order: ["Plan", "Test", "Build", "Ship"] },
  },
  {
    name: "drag a card to an empty lane",
    page: "board",
    solve: (p) => p.drag("Write docs", "Done"),
    expect: { lanes: { "Fix login": "To do", "Write docs": "Done", "Add search": "Doing" } },
  },
];
