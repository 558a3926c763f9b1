export default [
  {
    name: "pick a day",
    page: "delivery",
    async solve(p) {
      await p.click("Delivery date");
      await p.click("19");
      await p.click("Save");
    },
    expect: { sent: { when: "03/19/2031" } },
  },
  {
    name: "pick a birthday through years and months",
    page: "birthday",
    async solve(p) {
      await p.click("Date of birth");
      await p.click("January");
      await p.click("2000");
      await p.click("2004");
      await p.click("Aug");
      await p.click("14");
      await p.click("Save");
    },
    expect: { sent: { when: "08/14/2004" } },
  },
  {
    name: "pick a range",
    page: "stay",
    async solve(p) {
      await p.click("Dates of stay");
      await p.click("11");
      await p.click("18");
      await p.click("Save");
    },
    expect: { sent: { when: "03/11/2031 - 03/18/2031" } },
  },
  {
    name: "pick a day and an hour",
    page: "meeting",
    async solve(p) {
      await p.click("Meeting");
      await p.click("20");
      await p.fill([[{ role: "slider" }, 14]]);
      await p.click("Save");
    },
    expect: { sent: { when: "03/20/2031 14:00" } },
  },
  {
    name: "swap a day for two others in an inline calendar",
    page: "shifts",
    async solve(p) {
      for (const day of ["10", "12", "21"]) await p.click({ name: day, after: "March" });
      await p.click("Save");
    },
    expect: { sent: { when: "03/12/2031, 03/21/2031" } },
  },
];
