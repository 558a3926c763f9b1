const field = (name) => ({ role: "field", name });

export default [
  {
    name: "move a due date within its month",
    page: "due",
    async solve(p) {
      for (const target of [field("Due date"), "March 21, 2031", "Save"]) await p.click(target);
    },
    expect: { sent: { date: "2031-03-21" } },
  },
  {
    name: "pick a day in another year and month",
    page: "birth",
    async solve(p) {
      await p.click(field("Date of birth"));
      await p.type("Year", "1987", { clear: true });
      await p.choose("Month", "September");
      await p.click("September 14, 1987");
      await p.click("Save");
    },
    expect: { sent: { date: "1987-09-14" } },
  },
  {
    name: "pick a range over two months",
    page: "holiday",
    async solve(p) {
      for (const target of [field("Holiday"), "July 21, 2031", "August 15, 2031", "Save"]) await p.click(target);
    },
    expect: { sent: { date: "2031-07-21 to 2031-08-15" } },
  },
  {
    name: "pick a day and an afternoon time",
    page: "visit",
    async solve(p) {
      await p.click(field("Appointment"));
      await p.click("March 19, 2031");
      await p.fill({ Hour: "3", Minute: "45" });
      await p.click("AM");
      await p.click("Save");
    },
    expect: { sent: { date: "2031-03-19 15:45" } },
  },
  {
    name: "type a date",
    page: "invoice",
    async solve(p) {
      await p.fill({ "Invoice date": "24/11/2031" });
      await p.click("Save");
    },
    expect: { sent: { date: "24/11/2031" }, picked: ["2031-11-24"] },
  },
];
