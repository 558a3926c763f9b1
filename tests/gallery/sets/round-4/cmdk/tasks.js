export default [
  {
    name: "run a command from the keyboard",
    page: "palette",
    async solve(p) {
      await p.sees("Login fails on Safari");
      await p.press("Control+k");
      await p.type({ role: "combobox" }, "billing", { submit: true });
    },
    expect: { ran: "Go to billing" },
  },
  {
    name: "assign through a nested page",
    page: "palette",
    async solve(p) {
      for (const target of ["Commands", "Assign to…", "Elif Aydin"]) await p.click(target);
    },
    expect: { ran: "Assign to Elif Aydin" },
  },
  { name: "choose far down an open list", page: "zones", solve: (p) => p.choose({ role: "combobox", name: "Time zone" }, "Warsaw"), expect: { zone: "Warsaw" } },
  {
    name: "open a result that a server finds",
    page: "help",
    async solve(p) {
      await p.type("Search help", "invoice");
      await p.click("Pay an invoice by card");
    },
    expect: { article: "Pay an invoice by card" },
  },
];
