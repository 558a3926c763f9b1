const opens = (name, page, from, wanted, deltaY) => ({
  name,
  page,
  async solve(p) {
    await p.scrollUntil(wanted, from, deltaY);
    await p.click(wanted);
  },
  expect: { opened: wanted },
});

export default [
  opens("open a story that has yet to load", "feed", "Story 3", "Story 47"),
  opens("go back in a chat", "chat", "Message 197", "Message 162", -300),
  opens("open an item under a sticky group", "offices", "Amsterdam desk 3", "Dublin desk 2"),
  {
    name: "read a far row of a table",
    page: "orders",
    async solve(p) {
      await p.scrollUntil("A-1060", "A-1003");
      return p.cell("A-1060", "Total");
    },
    expect: { answer: /\b280\b/ },
  },
  {
    name: "tick a far tile of a grid",
    page: "photos",
    async solve(p) {
      await p.scrollUntil("Photo 70", { role: "checkbox", name: "Photo 6" });
      await p.fill({ "Photo 70": true });
    },
    expect: { ticked: [70, true] },
  },
];
