export default [
  {
    name: "fill in an order",
    page: "order",
    async solve(p) {
      await p.fill({ Recipient: "Nora Lind", "Gift wrap": true });
      await p.choose("Shipping", "Express");
      await p.click("Save");
    },
    expect: { sent: { recipient: "Nora Lind", shipping: "Express", gift: true } },
  },
  {
    name: "choose a city and two languages",
    page: "combos",
    async solve(p) {
      await p.choose("City", "Warsaw");
      await p.choose("Languages", ["English", "Polish"]);
      await p.click("Save");
    },
    expect: { sent: { city: "Warsaw", languages: ["English", "Polish"] } },
  },
  {
    name: "type a date and a time",
    page: "meeting",
    async solve(p) {
      await p.type("Meeting date", "9/24/2031", { clear: true, submit: true });
      await p.type("Start time", "14:30", { submit: true });
      await p.click("Save");
    },
    expect: { sent: { date: "2031-09-24", time: "14:30" } },
  },
  {
    name: "pick a day in the calendar",
    page: "meeting",
    async solve(p) {
      await p.click({ role: "combobox", name: "Meeting date" });
      await p.click("19 March 2031");
      await p.click("Save");
    },
    expect: { sent: { date: "2031-03-19", time: "" } },
  },
  {
    name: "sort a grid and read the lowest salary",
    page: "grid",
    async solve(p) {
      await p.click("Salary");
      return p.cell("Hugo Brandt", "Salary");
    },
    expect: { sorted: "salary asc", answer: /40000/ },
  },
  {
    name: "scroll a grid and select a row",
    page: "grid",
    async solve(p) {
      await p.scrollUntil("Hugo Eriksen", "Elif Abbott");
      await p.click({ role: "checkbox", row: "Hugo Eriksen" });
    },
    expect: { selected: ["Hugo Eriksen"] },
  },
  {
    name: "move a report through a submenu and confirm",
    page: "menu",
    async solve(p) {
      await p.click("Organise");
      await p.hover("Move to");
      await p.click("Archive");
      await p.click("Move it");
    },
    expect: { movedTo: "Archive" },
  },
];
