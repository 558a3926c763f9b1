const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><circle cx="40" cy="40" r="30"/></svg>';

export default [
  {
    name: "add a paragraph to a draft",
    page: "draft",
    async solve(p) {
      await p.click("Everything must go.");
      await p.press("End");
      await p.type(null, "\nDoors open at nine.");
      await p.click("Publish");
    },
    expect: { html: /^<p>Spring sale<\/p><p>Everything must go\.<\/p><p>Doors open at nine\.(?:<br>)?<\/p>$/ },
  },
  {
    name: "make a heading from the toolbar",
    page: "draft",
    async solve(p) {
      for (const target of ["Spring sale", "Formats", "Header 2", "Publish"]) await p.click(target);
    },
    expect: { html: "<h2>Spring sale</h2><p>Everything must go.</p>" },
  },
  {
    name: "make everything bold",
    page: "draft",
    async solve(p) {
      await p.click("Spring sale");
      await p.press("Control+a");
      await p.click("Bold");
      await p.click("Publish");
    },
    expect: { html: "<p><strong>Spring sale</strong></p><p><strong>Everything must go.</strong></p>" },
  },
  {
    name: "insert a link through its dialog",
    async solve(p) {
      await p.click("Link");
      await p.fill({ "URL to link": "https://example.com/sale", "Text to display": "Our offers" });
      await p.click("Submit");
      await p.click("Publish");
    },
    expect: { html: /^<p><a [^>]*href="https:\/\/example\.com\/sale"[^>]*>Our offers<\/a>(?:<br>)?<\/p>$/ },
  },
  {
    name: "upload an image with its description",
    async solve(p) {
      await p.click("Image");
      await p.upload({ role: "button", after: "Select from files" }, "logo.svg", LOGO);
      await p.fill({ "Alternative text": "Our logo" });
      await p.click("Submit");
      await p.click("Publish");
    },
    expect: { html: /<img (?=[^>]*src="data:image\/svg\+xml)(?=[^>]*alt="Our logo")/ },
  },
];
