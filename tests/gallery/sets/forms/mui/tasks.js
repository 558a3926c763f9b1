export default [
  {
    name: "choose a country and two toppings",
    page: "selects",
    async solve(p) {
      await p.choose("Country", "Uruguay");
      await p.choose("Toppings", ["Garlic", "Olives"]);
      await p.click("Save");
    },
    expect: { sent: { country: "Uruguay", toppings: "Garlic,Olives" } },
  },
  {
    name: "search for markets and a reviewer",
    page: "search",
    async solve(p) {
      await p.choose("Markets", ["Guinea", "Peru"]);
      await p.choose("Reviewer", "Marian Holt");
    },
    expect: { markets: ["Guinea", "Peru"], reviewer: "Marian Holt" },
  },
  {
    name: "pick a day of the next month",
    page: "date",
    async solve(p) {
      await p.click("Choose date");
      await p.click("Next month");
      await p.sees("April 2030");
      await p.click("17");
      await p.click("Save");
    },
    expect: { sent: { arrival: "04/17/2030" } },
  },
  {
    name: "type a time in its sections",
    page: "time",
    async solve(p) {
      await p.fill({ Hours: "02", Minutes: "45", Meridiem: "PM" });
      await p.click("Save");
    },
    expect: { sent: { start: "02:45 PM" } },
  },
  {
    name: "set a slider, a rating and a switch",
    page: "numbers",
    async solve(p) {
      await p.fill({ Volume: 65, Newsletter: true });
      await p.click("4 Stars");
      await p.click("Save");
    },
    expect: { sent: { volume: "65", rating: "4", newsletter: "on" } },
  },
  {
    name: "rename through a menu and a dialog",
    page: "project",
    async solve(p) {
      await p.click("Project");
      await p.click("Rename");
      await p.fill({ Name: "Apollo", "Tell the team": true });
      await p.click("Save");
    },
    expect: { sent: { name: "Apollo", notify: "on" } },
  },
];
