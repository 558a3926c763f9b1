const [TITLE, FERRY, CLOTHES, PLANTS] = ["header: Trip notes", "paragraph: Book the ferry.", "paragraph: Pack warm clothes.", "paragraph: Water the plants."];

export default [
  {
    name: "write two paragraphs",
    page: "empty",
    async solve(p) {
      await p.type("Write your story", "We left at dawn.", { submit: true });
      await p.type(null, "The sea was calm.");
      await p.click("Save");
    },
    expect: { blocks: ["paragraph: We left at dawn.", "paragraph: The sea was calm."] },
  },
  {
    name: "rewrite a paragraph",
    page: "notes",
    async solve(p) {
      await p.type("Pack warm clothes.", "Pack a raincoat.", { clear: true });
      await p.click("Save");
    },
    expect: { blocks: [TITLE, FERRY, "paragraph: Pack a raincoat.", PLANTS] },
  },
  {
    name: "add a list from the slash menu",
    page: "notes",
    async solve(p) {
      await p.click("Water the plants.");
      await p.press("End");
      await p.press("Enter");
      await p.press("/");
      await p.click("Unordered List");
      await p.type(null, "Passport", { submit: true });
      await p.type(null, "Tickets");
      await p.click("Save");
    },
    expect: { blocks: [TITLE, FERRY, CLOTHES, PLANTS, "list: Passport / Tickets"] },
  },
  {
    name: "convert a paragraph to a heading",
    page: "notes",
    async solve(p) {
      await p.click("Pack warm clothes.");
      await p.press("Control+/");
      await p.click("Convert to");
      await p.click("Heading");
      await p.click("Save");
    },
    expect: { blocks: [TITLE, FERRY, "header: Pack warm clothes.", PLANTS] },
  },
  {
    name: "make a line bold",
    page: "notes",
    async solve(p) {
      await p.click("Book the ferry.");
      await p.press("Home");
      await p.press("Shift+End");
      await p.press("Control+b");
      await p.click("Save");
    },
    expect: { blocks: [TITLE, "paragraph: <b>Book the ferry.</b>", CLOTHES, PLANTS] },
  },
  {
    name: "change a cell of a table",
    page: "prices",
    async solve(p) {
      await p.type("4.10", "4.50", { clear: true });
      await p.click("Save");
    },
    expect: { blocks: ["table: Item,Price / Tea,3.20 / Coffee,4.50"] },
  },
];
