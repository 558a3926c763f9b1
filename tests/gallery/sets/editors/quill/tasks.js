export default [
  {
    name: "write two paragraphs",
    async solve(p) {
      await p.type("Write a note", "We open at nine.\nWe close at five.");
      await p.click("Save");
    },
    expect: { saved: "<p>We open at nine.</p><p>We close at five.</p>" },
  },
  {
    name: "make a heading from the toolbar",
    page: "draft",
    async solve(p) {
      for (const target of ["Opening hours", "Normal", "Heading 2", "Save"]) await p.click(target);
    },
    expect: { saved: "<h2>Opening hours</h2>" },
  },
  {
    name: "link the whole text",
    page: "draft",
    async solve(p) {
      await p.click("Opening hours");
      await p.press("Control+a");
      await p.click({ role: "button", name: "link" });
      await p.type(null, "https://example.com/hours", { clear: true, submit: true });
      await p.click({ role: "button", name: "Save" });
    },
    expect: { saved: /^<p><a href="https:\/\/example\.com\/hours"[^>]*>Opening hours<\/a><\/p>$/ },
  },
];
