const LINE = "Opening hours";

export default [
  {
    name: "add a paragraph",
    async solve(p) {
      await p.click(LINE);
      await p.press("End");
      await p.press("Enter");
      await p.type(null, "Daily from nine.");
      await p.click("Publish");
    },
    expect: { html: "<p>Opening hours</p><p>Daily from nine.</p>" },
  },
  {
    name: "make the text bold",
    async solve(p) {
      await p.click(LINE);
      await p.press("Control+a");
      await p.click({ role: "button", name: "Bold" });
      await p.click("Publish");
    },
    expect: { html: "<p><strong>Opening hours</strong></p>" },
  },
  {
    name: "turn a line into a heading",
    async solve(p) {
      await p.click(LINE);
      await p.click({ role: "button", name: "Insert format block" });
      await p.click("Heading 2");
      await p.click("Publish");
    },
    expect: { html: /^<h2>Opening hours<\/h2>(?:<p><\/p>)?$/ },
  },
  {
    name: "make a bulleted list",
    async solve(p) {
      await p.click(LINE);
      await p.click({ role: "button", name: "Insert Unordered List" });
      await p.press("End");
      await p.press("Enter");
      await p.type(null, "Prices");
      await p.click("Publish");
    },
    expect: { html: /^<ul[^>]*><li>Opening hours<\/li><li>Prices<\/li><\/ul>(?:<p><\/p>)?$/ },
  },
  {
    name: "insert a link on a new line",
    async solve(p) {
      await p.click(LINE);
      await p.press("End");
      await p.press("Enter");
      await p.click({ role: "button", name: "Insert link" });
      await p.fill({ URL: "https://example.com/menu", Text: "Our menu" });
      await p.click({ role: "button", name: "Insert" });
      await p.click("Publish");
    },
    expect: { html: /^<p>Opening hours<\/p><p><a href="https:\/\/example\.com\/menu">Our menu<\/a> ?<\/p>$/ },
  },
  {
    name: "replace the text",
    async solve(p) {
      await p.type(LINE, "Closed on Mondays", { clear: true });
      await p.click("Publish");
    },
    expect: { html: "<p>Closed on Mondays</p>" },
  },
];
