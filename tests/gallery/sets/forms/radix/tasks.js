export default [
  {
    name: "fill in the settings",
    page: "settings",
    async solve(p) {
      await p.fill({ Country: "Uruguay", Team: true, "I agree": true, Newsletter: false });
      await p.click("Save");
    },
    expect: { sent: { country: "Uruguay", plan: "team", terms: "on" } },
  },
  {
    name: "set both ends of a range",
    page: "range",
    async solve(p) {
      await p.fill({ Minimum: 35, Maximum: 60 });
      await p.click("Save");
    },
    expect: { sent: { "price[]": ["35", "60"] } },
  },
  {
    name: "type a code into its boxes",
    page: "code",
    async solve(p) {
      await p.type({ role: "textbox" }, "4071");
      await p.click("Save");
    },
    expect: { sent: { code: "4071" } },
  },
  {
    name: "move through a submenu",
    page: "menus",
    async solve(p) {
      for (const target of ["Options", "Move to", "Archive"]) await p.click(target);
    },
    expect: { folder: "Archive" },
  },
  {
    name: "share from a context menu",
    page: "menus",
    async solve(p) {
      await p.click("minutes.txt", { button: "right" });
      await p.click("Share");
    },
    expect: { shared: "minutes.txt" },
  },
  {
    name: "read a hover card and confirm in a dialog",
    page: "member",
    async solve(p) {
      await p.hover("@ada");
      await p.sees("Member since 2019");
      await p.click("Revoke");
      await p.sees("Her sessions will end");
      await p.click("Revoke");
    },
    expect: { revoked: true },
  },
];
