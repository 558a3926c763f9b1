const NUMBER = { role: "textbox", name: "Mobile number" };

export default [
  {
    name: "type a number with its country's code",
    page: "whole",
    async solve(p) {
      await p.type(NUMBER, "+49 1512 3456789");
      await p.click("Send code");
    },
    expect: { number: "+4915123456789", country: "de" },
  },
  {
    name: "choose a country and fill in a number",
    async solve(p) {
      await p.choose("Change country", "Portugal");
      await p.fill([[NUMBER, "912345678"]]);
      await p.click("Send code");
    },
    expect: { number: "+351912345678", country: "pt" },
  },
  {
    name: "search for a country",
    async solve(p) {
      await p.click("Change country");
      await p.type("Search", "new");
      await p.click({ role: "option", name: "New Zealand" });
      await p.type(NUMBER, "211234567", { submit: true });
    },
    expect: { number: "+64211234567", country: "nz" },
  },
  {
    name: "read a saved number's country and replace the number",
    page: "saved",
    async solve(p) {
      const { name, value } = await p.control("Change country");
      await p.fill([[NUMBER, "6 98 76 54 32"]]);
      await p.click("Send code");
      return `${name} ${value}`;
    },
    expect: { number: "+33698765432", answer: /France/ },
  },
];
