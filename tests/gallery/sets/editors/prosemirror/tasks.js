export default [
  {
    name: "replace a draft with two paragraphs",
    async solve(p) {
      await p.type("Opening hours", "We open at nine.\nWe close at five.", { clear: true });
      await p.click("Save");
    },
    expect: { saved: 'doc(paragraph("We open at nine."), paragraph("We close at five."))' },
  },
  {
    name: "add a word in bold",
    async solve(p) {
      await p.type("Opening hours", " are ");
      await p.click("Toggle strong style");
      await p.type(null, "new");
      await p.click("Save");
    },
    expect: { saved: 'doc(paragraph("Opening hours are ", strong("new")))' },
  },
  {
    name: "make a heading from a nested menu",
    async solve(p) {
      for (const target of ["Opening hours", "Type...", "Heading", "Level 2", "Save"]) await p.click(target);
    },
    expect: { saved: 'doc(heading("Opening hours"))' },
  },
];
