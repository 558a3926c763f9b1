export default [
  {
    name: "fill in a room's form",
    page: "room",
    async solve(p) {
      await p.fill({ "Room name": "Aurora", Seats: 12, Brightness: 80, "Open for booking": true, Projector: false });
      await p.click({ role: "radio", name: "Classroom" });
      await p.click("Save");
    },
    expect: { sent: { name: "Aurora", seats: 12, layout: "Classroom", brightness: "80", bookable: "on" } },
  },
  {
    name: "choose a city and two extras",
    page: "trip",
    async solve(p) {
      await p.choose("Destination", "Vilnius");
      await p.choose("Extras", ["Breakfast", "Parking"]);
      await p.click("Save");
    },
    expect: { sent: { city: "Vilnius", extras: ["Breakfast", "Parking"] } },
  },
  {
    name: "replace an attendee in a tag picker",
    page: "attendees",
    async solve(p) {
      await p.click("Ada Novak");
      await p.choose({ role: "combobox", name: "Attendees" }, "Femi Okoro");
    },
    expect: { attendees: ["Chen Wei", "Femi Okoro"] },
  },
  {
    name: "pick a day in another month",
    page: "deadline",
    async solve(p) {
      await p.click({ role: "combobox", name: "Deadline" });
      await p.click("June");
      await p.click("18, June, 2031");
      await p.click("Save");
    },
    expect: { sent: { deadline: "2031-06-18" } },
  },
  {
    name: "sort files, select two and read a size",
    page: "files",
    async solve(p) {
      await p.click("Size");
      await p.click({ role: "checkbox", row: "Budget" });
      await p.click({ role: "checkbox", row: "Minutes" });
      return p.cell("Contract", "Size");
    },
    expect: { sort: { sortColumn: "Size", sortDirection: "ascending" }, selected: ["Budget", "Minutes"], answer: /\b375\b/ },
  },
  {
    name: "export through a submenu and a dialog",
    page: "export",
    async solve(p) {
      for (const target of ["Document", "Export as", "PDF"]) await p.click(target);
      await p.fill({ "File name": "Annual report" });
      await p.click("Download");
    },
    expect: { sent: { name: "Annual report", format: "PDF" } },
  },
];
