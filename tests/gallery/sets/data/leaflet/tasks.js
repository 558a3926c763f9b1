export default [
  {
    name: "choose a depot in its popup",
    async solve(p) {
      await p.click("Airport");
      await p.click("Collect here");
    },
    expect: { depot: "Airport" },
  },
  { name: "drag a marker onto another", solve: (p) => p.drag("Van", "Market"), expect: { vanAt: "Market" } },
  {
    name: "show a layer",
    async solve(p) {
      await p.hover("Layers");
      await p.fill({ Routes: true });
    },
    expect: { layer: "Routes" },
  },
  {
    name: "zoom in twice",
    async solve(p) {
      await p.click("Zoom in");
      await p.click("Zoom in");
    },
    expect: { zoom: 15 },
  },
];
