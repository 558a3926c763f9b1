const CODE = 'def greet(names):\n    for name in names:\n        print(f"Hi {name}")\n\n    return len(names)';

export default [
  {
    name: "replace a script with indented code",
    page: "short",
    async solve(p) {
      await p.type("Editor content", CODE, { clear: true });
      await p.click("Save");
    },
    expect: { saved: CODE },
  },
  {
    name: "replace a word in the find widget",
    page: "short",
    async solve(p) {
      await p.press("Control+h", "Editor content");
      await p.fill({ Find: "rate", Replace: "speed" });
      await p.click("Replace All");
      await p.click("Save");
    },
    expect: { saved: "speed = 2\nprint(speed * speed)" },
  },
  {
    name: "go to a line and read it",
    page: "long",
    async solve(p) {
      await p.press("Control+g", "Editor content");
      await p.type(null, "250", { submit: true });
      await p.sees("limit_250");
      return (await p.text()).match(/limit_250\s=\s(\d+)/)?.[1];
    },
    expect: { answer: "1750" },
  },
];
