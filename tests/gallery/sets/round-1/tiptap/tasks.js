const EDITOR = { role: "textbox" };

export default [
  {
    name: "write a paragraph and a list",
    async solve(p) {
      await p.type(EDITOR, "Please bring:", { submit: true });
      await p.click("Bullet list");
      await p.type(null, "A towel\nSun cream");
      await p.click("Save");
    },
    expect: { saved: "<p>Please bring:</p><ul><li><p>A towel</p></li><li><p>Sun cream</p></li></ul>" },
  },
  {
    name: "replace a draft",
    page: "draft",
    async solve(p) {
      await p.type(EDITOR, "Version 2 is out.\nThanks for waiting!", { clear: true });
      await p.click("Save");
    },
    expect: { saved: "<p>Version 2 is out.</p><p>Thanks for waiting!</p>" },
  },
  {
    name: "make a notice bold from the bubble menu",
    page: "notice",
    async solve(p) {
      await p.click(EDITOR);
      await p.press("Control+a");
      await p.click("Bold");
      await p.click("Save");
    },
    expect: { saved: "<p><strong>The office is closed on Friday.</strong></p>" },
  },
  {
    name: "tick an item of a task list",
    page: "todo",
    async solve(p) {
      await p.click({ role: "checkbox", name: "Renew passport" });
      await p.click("Save");
    },
    expect: { done: ["Renew passport"] },
  },
  {
    name: "fill an empty cell of a table",
    page: "table",
    async solve(p) {
      await p.click("Treasurer");
      await p.press("Tab");
      await p.type(null, "Omar");
      await p.click("Save");
    },
    expect: { cells: ["Chair", "Ida", "Treasurer", "Omar"] },
  },
];
