const ZONE = "Drop files here to upload";

export default [
  {
    name: "upload a receipt",
    page: "empty",
    solve: (p) => p.upload(ZONE, "train.txt", "Fare 42.50"),
    expect: { uploaded: { "train.txt": "Fare 42.50" } },
  },
  {
    name: "queue a file and send it with a purpose",
    page: "queue",
    async solve(p) {
      await p.fill({ Purpose: "Trade fair" });
      await p.upload(ZONE, "costs.csv", "stand,900");
      await p.click("Send claim");
    },
    expect: { uploaded: { "costs.csv": "stand,900" }, purpose: "Trade fair" },
  },
  {
    name: "read why a file was refused",
    page: "empty",
    async solve(p) {
      await p.upload(ZONE, "notes.md", "# Notes");
      await p.hover("notes.md");
      await p.sees("can't upload");
      return p.text();
    },
    expect: { refused: "notes.md", answer: /can'+t upload files of this type/ },
  },
  {
    name: "remove a stored file and confirm",
    page: "stored",
    async solve(p) {
      await p.click({ name: "Remove file", after: "hotel.txt" });
      await p.dialog(true);
    },
    expect: { removed: "hotel.txt" },
  },
];
