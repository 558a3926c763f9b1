const CLIENTS = ["Clients/Northwind/contract.pdf", "Clients/Northwind/quote.xlsx", "Clients/Tailspin/brief.docx"];

export default [
  {
    name: "open a file two folders down",
    async solve(p) {
      for (const target of ["Clients", "Northwind", "quote.xlsx"]) await p.click(target);
    },
    expect: { opened: "quote.xlsx" },
  },
  {
    name: "scroll to a file in a long folder",
    async solve(p) {
      await p.click("Receipts");
      await p.scrollUntil("receipt-170.pdf", "receipt-102.pdf", 300);
      await p.click("receipt-170.pdf");
    },
    expect: { opened: "receipt-170.pdf" },
  },
  {
    name: "search for a file and rename it",
    async solve(p) {
      await p.type("Search files", "docx");
      await p.click("brief.docx");
      await p.click("Rename");
      await p.type(null, "scope.docx", { clear: true, submit: true });
    },
    expect: { files: [...CLIENTS.slice(0, 2), "Clients/Tailspin/scope.docx", "Drafts/ideas.txt", "Drafts/letter.docx", "Drafts/poster.png"] },
  },
  {
    name: "drag a file into a folder",
    solve: (p) => p.drag("letter.docx", "Clients"),
    expect: { files: [...CLIENTS, "Clients/letter.docx", "Drafts/ideas.txt", "Drafts/poster.png"] },
  },
  {
    name: "select a range of files and delete them",
    async solve(p) {
      await p.click("ideas.txt");
      await p.click("letter.docx", { modifiers: ["Shift"] });
      await p.click("Delete");
    },
    expect: { files: [...CLIENTS, "Drafts/poster.png"] },
  },
];
