export default [
  {
    name: "plan a trip with two pickers",
    page: "trip",
    async solve(p) {
      await p.fill({ Title: "Sales visit" });
      await p.choose("Destination", "Tallinn");
      await p.choose("Travellers", ["Bruno Lima", "Greta Lund"]);
      await p.click("Save");
    },
    expect: { sent: { title: "Sales visit", city: "Tallinn", people: ["Bruno Lima", "Greta Lund"] } },
  },
  {
    name: "go down a cascader",
    page: "product",
    async solve(p) {
      for (const target of [{ role: "combobox" }, "Kitchen", "Cookware", "Pots", "Save"]) await p.click(target);
    },
    expect: { sent: { category: "Pots" } },
  },
  {
    name: "tick leaves in a tree picker",
    page: "discount",
    async solve(p) {
      for (const target of [{ role: "combobox" }, "Pans", "Seeds"]) await p.click(target);
      await p.press("Escape");
      await p.click("Save");
    },
    expect: { sent: ["Pans", "Seeds"] },
  },
  {
    name: "pick a day of the next month",
    page: "delivery",
    async solve(p) {
      for (const target of [{ role: "textbox" }, "Next month", "17 Apr 2031", "OK", "Save"]) await p.click(target);
    },
    expect: { sent: "2031-04-17" },
  },
  {
    name: "pick a range over two months",
    page: "leave",
    async solve(p) {
      for (const target of [{ role: "textbox" }, "18 Mar 2031", "16 Apr 2031", "OK", "Save"]) await p.click(target);
    },
    expect: { sent: ["2031-03-18", "2031-04-16"] },
  },
  {
    name: "scroll a virtual table and open a row",
    page: "servers",
    async solve(p) {
      await p.scrollUntil("Zagreb", "Berlin");
      await p.click("Warsaw");
    },
    expect: { opened: "web-125" },
  },
];
