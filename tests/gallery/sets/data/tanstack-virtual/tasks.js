const close = (ticket) => async (p) => {
  await p.scrollUntil(ticket, { name: "Close", near: "Ticket 3" }, 400);
  await p.click({ name: "Close", near: ticket });
};

export default [
  { name: "close a ticket far down a list", page: "tickets", solve: close("Ticket 73"), expect: { closed: 73 } },
  { name: "close a ticket that is not yet loaded", page: "endless", solve: close("Ticket 52"), expect: { closed: 52 } },
  {
    name: "check two members screens apart",
    page: "members",
    async solve(p) {
      await p.click("Member 4");
      await p.scrollUntil("Member 61", null, 700);
      await p.click("Member 61");
    },
    expect: { chosen: [4, 61] },
  },
  {
    name: "pick a day far to the right",
    page: "days",
    async solve(p) {
      await p.scrollUntil("Day 27", "Day 2", 0, 450);
      await p.click("Day 27");
    },
    expect: { day: 27 },
  },
];
