export default [
  {
    name: "send a message",
    page: "contact",
    async solve(p) {
      await p.fill({ Name: "Mei Tanaka", Email: "mei@example.com", Message: "Please call me back.", "Send me a copy": true });
      await p.click("Save");
    },
    expect: { sent: { name: "Mei Tanaka", email: "mei@example.com", message: "Please call me back.", copy: "on" } },
  },
  {
    name: "choose a city and a speed",
    page: "shipping",
    async solve(p) {
      await p.choose("City", "Stockholm");
      await p.click({ role: "radio", name: "Express" });
      await p.click("Save");
    },
    expect: { sent: { city: "Stockholm", speed: "Express" } },
  },
  {
    name: "set a slider and a switch in a tab",
    page: "settings",
    async solve(p) {
      await p.click("Sound");
      await p.fill({ Volume: 65, Vibrate: true });
      await p.click("Save");
    },
    expect: { sent: { volume: "65", vibrate: "on" } },
  },
  {
    name: "toggle and remove chips",
    page: "chips",
    async solve(p) {
      await p.click("Design");
      await p.click("Research");
      await p.click("Remove Paris");
      await p.click("Apply");
    },
    expect: { departments: ["Research"], cities: ["Oslo", "Rome"] },
  },
  {
    name: "create a folder through a submenu",
    page: "note",
    async solve(p) {
      await p.click("Actions");
      await p.click("Move to");
      await p.click("New folder");
      await p.type("Folder name", "Receipts");
      await p.click({ role: "button", name: "Create" });
    },
    expect: { create: "Receipts" },
  },
];
