export default [
  {
    name: "confirm a deletion",
    async solve(p) {
      for (const target of ["Delete album", "Yes, delete it", "OK"]) await p.click(target);
    },
    expect: { deleted: true, acknowledged: true },
  },
  {
    name: "give another address when the first is refused",
    async solve(p) {
      await p.click("Subscribe");
      await p.type("Your email address", "ida@example.com", { submit: true });
      await p.sees("already subscribed");
      await p.fill({ "Your email address": "novak@example.org" });
      await p.click("OK");
    },
    expect: { email: "novak@example.org" },
  },
  {
    name: "order through three steps",
    async solve(p) {
      await p.click("Order prints");
      await p.choose({ role: "combobox" }, "Poster");
      for (const target of ["Next", "Matte", "Next", "Wrap as a gift", "Place order"]) await p.click(target);
    },
    expect: { order: ["l", "matte", 1] },
  },
  {
    name: "upload a file in a dialog",
    async solve(p) {
      await p.click("Add captions");
      await p.upload({ role: "button", after: "Captions file" }, "captions.txt", "At the lake");
      await p.click("Upload");
    },
    expect: { file: ["captions.txt", "At the lake"] },
  },
  {
    name: "read a code in a toast",
    async solve(p) {
      await p.click("Share");
      await p.sees("Shared with code");
      return p.text();
    },
    expect: { answer: /\bK7-4821\b/ },
  },
];
