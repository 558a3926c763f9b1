export default [
  {
    name: "replace a draft with two paragraphs",
    page: "draft",
    async solve(p) {
      await p.type("Opening hours", "We open at nine.\nWe close at five.", { clear: true });
      await p.click("Save");
    },
    expect: { saved: "<p>We open at nine.</p>\n<p>We close at five.</p>" },
  },
  {
    name: "make a heading from the toolbar",
    page: "draft",
    async solve(p) {
      for (const target of [{ role: "button", name: "Paragraph" }, "Heading 2", "Save"]) await p.click(target);
    },
    expect: { saved: "<h2>Opening hours</h2>" },
  },
  {
    name: "insert a link through a dialog",
    async solve(p) {
      await p.click("Insert/edit link");
      await p.fill({ URL: "https://example.com/map", "Text to display": "Find us" });
      await p.click("Save");
      await p.click({ name: "Save", nth: -1 });
    },
    expect: { saved: '<p><a href="https://example.com/map">Find us</a></p>' },
  },
];
