const clicks = (name, page, targets, sent) => ({
  name,
  page,
  async solve(p) {
    for (const target of [...targets, "Save"]) await p.click(target);
  },
  expect: { sent },
});
const day = (name) => ({ role: "button", name });

export default [
  clicks("pick a day of the next month", "visit", ["Go to the Next Month", day("April 17th, 2031")], "2031-04-17"),
  clicks("pick a range over two months", "stay", [day("March 27th, 2031"), day("April 4th, 2031")], ["2031-03-27", "2031-04-04"]),
  clicks("pick three days", "shifts", ["March 4th", "March 12th", "March 20th"].map(day), ["2031-03-04", "2031-03-12", "2031-03-20"]),
  clicks("pick a day in a dialog", "deadline", ["Open calendar", day("March 21st, 2031")], "2031-03-21"),
  {
    name: "pick a birthday with the dropdowns",
    page: "birthday",
    async solve(p) {
      await p.choose("Choose the Year", "1987");
      await p.choose("Choose the Month", "September");
      await p.click(day("September 23rd, 1987"));
      await p.click("Save");
    },
    expect: { sent: "1987-09-23" },
  },
];
