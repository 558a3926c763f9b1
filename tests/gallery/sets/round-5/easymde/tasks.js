const EDITOR = { role: "textbox" };

export default [
  {
    name: "write a post",
    async solve(p) {
      await p.type(EDITOR, "# Hello\n\nWe open on Monday.");
      await p.click("Publish");
    },
    expect: { sent: "# Hello\n\nWe open on Monday." },
  },
  {
    name: "replace a draft",
    page: "draft",
    async solve(p) {
      await p.type(EDITOR, "Meeting cancelled", { clear: true });
      await p.click("Publish");
    },
    expect: { sent: "Meeting cancelled" },
  },
  {
    name: "make everything bold",
    page: "draft",
    async solve(p) {
      await p.press("Control+a", EDITOR);
      await p.click("Bold");
      await p.click("Publish");
    },
    expect: { sent: "**Meeting at noon**" },
  },
  {
    name: "number the lines",
    page: "list",
    async solve(p) {
      await p.press("Control+a", EDITOR);
      await p.click("Numbered List");
      await p.click("Publish");
    },
    expect: { sent: "1. Milk\n2. Bread\n3. Eggs" },
  },
  {
    name: "make a link through a prompt",
    page: "draft",
    async solve(p) {
      await p.press("Control+a", EDITOR);
      await p.click("Create Link");
      await p.dialog(true, "https://example.com/agenda");
      await p.click("Publish");
    },
    expect: { sent: "[Meeting at noon](https://example.com/agenda)" },
  },
  {
    name: "read the preview",
    page: "notes",
    async solve(p) {
      await p.click("Toggle Preview");
      return p.text();
    },
    expect: { answer: /© 2031 Heron Ltd/ },
  },
];
