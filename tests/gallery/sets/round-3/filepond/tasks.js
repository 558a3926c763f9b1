const UPLOAD_MS = 8000;

export default [
  {
    name: "attach a file to a form",
    page: "application",
    async solve(p) {
      await p.upload("Browse", "letter.txt", "Dear team");
      await p.sees("letter.txt");
      await p.click("Send");
    },
    expect: { sent: ["letter.txt: Dear team"] },
  },
  {
    name: "upload two files",
    page: "instant",
    async solve(p) {
      await p.upload("Browse", "march.csv", "rent,900");
      await p.sees("Upload complete", UPLOAD_MS);
      await p.upload("Browse", "april.csv", "rent,950");
      await p.sees("april.csv");
    },
    expect: { uploaded: { "march.csv": "rent,900", "april.csv": "rent,950" } },
  },
  {
    name: "replace a refused file and start the upload",
    page: "manual",
    async solve(p) {
      await p.upload("Browse", "notes.json", "{}");
      await p.sees("File is of invalid type");
      await p.click({ role: "button", name: "Remove" });
      await p.upload("Browse", "notes.txt", "Call Anna");
      await p.click({ role: "button", name: "Upload" });
      await p.sees("Upload complete", UPLOAD_MS);
    },
    expect: { uploaded: { "notes.txt": "Call Anna" } },
  },
  {
    name: "remove one of the stored files",
    page: "stored",
    async solve(p) {
      await p.click({ role: "button", name: "Remove", near: "draft.pdf" });
      await p.click("Send");
    },
    expect: { sent: ["contract.pdf", "invoice.pdf"] },
  },
];
