const INPUT = "Terminal input";

export default [
  {
    name: "run a command once",
    async solve(p) {
      await p.type(INPUT, 'deploy --tag "v1.2" | tee out.log', { submit: true });
      await p.sees("done");
    },
    expect: { commands: ['deploy --tag "v1.2" | tee out.log'] },
  },
  {
    name: "use one command's output in the next",
    async solve(p) {
      await p.type(INPUT, "status", { submit: true });
      await p.sees("ticket");
      await p.type(INPUT, `close ${(await p.text()).match(/ticket\s(\d+)/)[1]}`, { submit: true });
    },
    expect: { commands: ["status", "close 8841"] },
  },
  {
    name: "interrupt a command",
    async solve(p) {
      await p.type(INPUT, "tail -f log", { submit: true });
      await p.sees("Waiting for lines");
      await p.press("Control+c", INPUT);
    },
    expect: { commands: ["tail -f log"], interrupted: "tail -f log" },
  },
];
