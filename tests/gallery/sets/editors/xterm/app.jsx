import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";

const ANSWERS = { status: "3 jobs waiting, ticket 8841", "tail -f log": "Waiting for lines" };
const commands = [];
let line = "";

const terminal = new Terminal();
terminal.open(document.getElementById("app"));
terminal.write("$ ");

async function run(command) {
  commands.push(command);
  report({ commands });
  terminal.write("\r\n");
  await fetch("/slow");
  terminal.writeln(ANSWERS[command] ?? "done");
  if (!command.startsWith("tail")) terminal.write("$ ");
}

terminal.onData((data) => {
  for (const key of data) {
    if (key === "\r") run(line);
    else if (key === "\x03") {
      report({ interrupted: commands.at(-1) });
      terminal.write("^C\r\n$ ");
    } else terminal.write(key);
    line = key === "\r" || key === "\x03" ? "" : line + key;
  }
});
