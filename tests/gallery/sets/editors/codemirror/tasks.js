const CODE = 'def greet(names):\n    for name in names:\n        print(f"Hi {name}")\n\n    return len(names)';

export default [
  {
    name: "replace a script with indented code",
    page: "short",
    async solve(p) {
      await p.type({ role: "textbox" }, CODE, { clear: true });
      await p.click("Save");
    },
    expect: { saved: CODE },
  },
  {
    name: "replace a word in the search panel",
    page: "short",
    async solve(p) {
      await p.press("Control+f", { role: "textbox" });
      await p.fill({ Find: "rate", Replace: "speed" });
      await p.click("replace all");
      await p.click("Save");
    },
    expect: { saved: "speed = 2\nprint(speed * speed)" },
  },
  {
    name: "add a line to the end of a long script",
    page: "long",
    async solve(p) {
      await p.type({ role: "textbox" }, "\nprint(limit_400)");
      await p.click("Save");
    },
    expect: { saved: /^(?:limit_\d+ = \d+\n){400}print\(limit_400\)$/ },
  },
];
