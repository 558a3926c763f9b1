export default [
  {
    name: "type a date",
    page: "day",
    async solve(p) {
      await p.fill({ "Delivery date": "11/03/2031" });
      await p.click("Save");
    },
    expect: { saved: /^2031-11-03 / },
  },
  {
    name: "pick a day of the next month",
    page: "day",
    async solve(p) {
      await p.click({ role: "textbox", name: "Delivery date" });
      await p.click("Next Month");
      await p.click("June 18th, 2031");
      await p.click("Save");
    },
    expect: { saved: /^2031-06-18 / },
  },
  {
    name: "pick a stay across two months",
    page: "range",
    async solve(p) {
      await p.click({ role: "textbox", name: "Stay" });
      await p.click("May 22nd, 2031");
      await p.click("June 10th, 2031");
      await p.click("Save");
    },
    expect: { saved: /^2031-05-22 \S+ to 2031-06-10 / },
  },
  {
    name: "pick a birthday by year and month",
    page: "birth",
    async solve(p) {
      await p.click({ role: "textbox", name: "Date of birth" });
      await p.choose({ role: "combobox", name: "2031" }, "1987");
      await p.choose({ role: "combobox", name: "May" }, "September");
      await p.click("September 15th, 1987");
      await p.click("Save");
    },
    expect: { saved: /^1987-09-15 / },
  },
  {
    name: "pick a day and a time",
    page: "time",
    async solve(p) {
      await p.click({ role: "textbox", name: "Appointment" });
      await p.click("May 20th, 2031");
      await p.click({ role: "option", name: "3:30 PM" });
      await p.click("Save");
    },
    expect: { saved: "2031-05-20 15:30:00" },
  },
  {
    name: "pick a month of the year before",
    page: "month",
    async solve(p) {
      await p.click({ role: "textbox", name: "Billing month" });
      await p.click("Previous Year");
      await p.click("October 2030");
      await p.click("Save");
    },
    expect: { saved: /^2030-10-/ },
  },
];
