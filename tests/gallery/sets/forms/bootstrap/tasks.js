export default [
  {
    name: "fill in an order",
    page: "order",
    async solve(p) {
      await p.fill({ Email: "ada@example.com", Size: "Large", Express: true, "Gift wrap": true, Tip: 15 });
      await p.click("Order");
    },
    expect: { sent: { email: "ada@example.com", size: "l", speed: "express", gift: "on", tip: "15" } },
  },
  {
    name: "invite through a menu and a modal",
    page: "invite",
    async solve(p) {
      await p.click("Team");
      await p.click("Invite");
      await p.type("Message", "Hello,\njoin us on Monday.");
      await p.click("Send");
    },
    expect: { sent: { message: "Hello,\njoin us on Monday." } },
  },
  {
    name: "read a tooltip in an accordion",
    page: "help",
    async solve(p) {
      await p.click("Returns");
      await p.hover("Return period");
      await p.sees("Within");
      return (await p.text()).match(/Within (\d+) days/)[1];
    },
    expect: { answer: "45" },
  },
  {
    name: "set a date in a tab of a drawer",
    page: "filters",
    async solve(p) {
      await p.click("Filters");
      await p.click("Dates");
      await p.fill({ Since: "2030-05-17" });
      await p.click("Apply");
    },
    expect: { sent: { since: "2030-05-17" } },
  },
  {
    name: "choose the third plan of a carousel",
    page: "plans",
    async solve(p) {
      for (const target of ["Next", "Next", "Choose Premium"]) await p.click(target);
    },
    expect: { button: "Premium" },
  },
];
