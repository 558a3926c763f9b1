const day = (date) => ({ role: "cell", name: `May ${date}, 2030` });

export default [
  { name: "move an event to another day", solve: (p) => p.drag("Audit", day(16)), expect: { moved: ["Audit", "2030-05-16"] } },
  { name: "select three days", solve: (p) => p.drag(day(20), day(22)), expect: { range: ["2030-05-20", "2030-05-23"] } },
  {
    name: "open an event that a full day hides",
    async solve(p) {
      await p.click("more");
      await p.click("Retro");
    },
    expect: { opened: "Retro" },
  },
  {
    name: "open an event in the next month's list",
    async solve(p) {
      for (const target of ["Next Month", "List", "Dentist"]) await p.click(target);
      await p.sees("3:30");
    },
    expect: { opened: "Dentist" },
  },
];
