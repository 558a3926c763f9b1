export default [
  {
    name: "choose a city from a long list",
    page: "single",
    async solve(p) {
      await p.choose("Destination", "Valencia");
      await p.click("Save");
    },
    expect: { sent: { value: "Valencia" } },
  },
  {
    name: "choose three languages",
    page: "multiple",
    async solve(p) {
      await p.choose("Languages", ["Dutch", "German", "Spanish"]);
      await p.click("Save");
    },
    expect: { sent: { value: ["Dutch", "German", "Spanish"] } },
  },
  {
    name: "remove one stop",
    page: "remove",
    async solve(p) {
      await p.click({ name: "×", near: "Prague" });
      await p.click("Save");
    },
    expect: { sent: { value: ["Berlin", "Vienna"] } },
  },
  {
    name: "add two new tags",
    page: "tags",
    async solve(p) {
      for (const tag of ["rail", "budget"]) await p.type("Tags", tag, { submit: true });
      await p.click("Save");
    },
    expect: { sent: { value: "travel,rail,budget" } },
  },
  {
    name: "find a person on the server",
    page: "remote",
    async solve(p) {
      await p.type("Assignee", "Greta");
      await p.click({ role: "option", name: "Greta Fontaine" });
      await p.click("Save");
    },
    expect: { sent: { value: "Greta Fontaine" } },
  },
];
