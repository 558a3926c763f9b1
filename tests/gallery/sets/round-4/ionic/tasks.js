export default [
  {
    name: "fill in a profile",
    page: "profile",
    async solve(p) {
      await p.fill({ "Full name": "Greta Lund", "About you": "I bake on Sundays.", "Push notifications": true, Newsletter: false, Distance: 35 });
      await p.click("Save");
    },
    expect: { sent: { name: "Greta Lund", bio: "I bake on Sundays.", push: "on", newsletter: "", distance: "35" } },
  },
  {
    name: "choose in a popover and an action sheet",
    page: "pizza",
    async solve(p) {
      await p.choose("Size", "Large");
      await p.choose("Crust", "Thin");
      await p.click("Save");
    },
    expect: { sent: { size: "Large", crust: "Thin" } },
  },
  {
    name: "tick two toppings in a select's alert",
    page: "toppings",
    async solve(p) {
      for (const target of ["Toppings", { role: "checkbox", name: "Basil" }, { role: "checkbox", name: "Olives" }, "OK", "Save"]) await p.click(target);
    },
    expect: { sent: { toppings: "Basil,Olives" } },
  },
  {
    name: "pick a day of the next month",
    page: "delivery",
    async solve(p) {
      await p.click("Next month");
      await p.sees("April 2031");
      await p.click("Thursday, April 17");
      await p.click("Save");
    },
    expect: { sent: { day: "2031-04-17" } },
  },
  { name: "drag a stop down the list", page: "stops", solve: (p) => p.drag("Bakery", "Pharmacy"), expect: { stops: ["Library", "Pharmacy", "Bakery", "Station"] } },
  {
    name: "read a past order in an accordion",
    page: "orders",
    async solve(p) {
      await p.click("Past");
      await p.click("Order 2042");
      await p.sees("Signed for by");
      return p.text();
    },
    expect: { answer: /Signed for by Femi Okoro/ },
  },
  {
    name: "rename through an action sheet and a prompt",
    page: "playlist",
    async solve(p) {
      await p.click("Manage");
      await p.click("Rename");
      await p.fill([[{ role: "textbox", name: "Title" }, "Summer 31"]]);
      await p.click("OK");
    },
    expect: { title: "Summer 31" },
  },
];
