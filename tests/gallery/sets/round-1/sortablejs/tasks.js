export default [
  {
    name: "drag a song down a list",
    page: "playlist",
    solve: (p) => p.drag("Aurora", "Driftwood"),
    expect: { Playlist: "Blue Hour, Cascade, Driftwood, Aurora, Ember" },
  },
  {
    name: "drag a song to the top by its handle",
    page: "handles",
    solve: (p) => p.drag({ name: "☰", after: "Ember" }, { name: "☰", after: "Aurora" }),
    expect: { Playlist: "Ember, Aurora, Blue Hour, Cascade, Driftwood" },
  },
  {
    name: "drag a card to another list",
    page: "board",
    solve: (p) => p.drag("Update prices", "Pack orders"),
    expect: { Backlog: "Fix checkout, Call supplier", Today: /^(?:Update prices, Pack orders|Pack orders, Update prices)$/ },
  },
  {
    name: "copy a block from a palette",
    page: "builder",
    solve: (p) => p.drag("Quote", "Signature"),
    expect: { Blocks: "Picture, Quote, Video", Newsletter: /^Greeting, (?:Quote, Signature|Signature, Quote)$/ },
  },
];
