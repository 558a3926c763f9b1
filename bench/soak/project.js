// A local agent's project: a file that Berth replaces again and again, and a page that reads it.
/** @import {Agent} from "./agent.js" */
/** @import {Findings} from "./findings.js" */
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { Failed, tolerate } from "./client.js";

/** With so many the file travels in three pieces, and a kill can fall between them. */
const LINES = 150_000;
const [NOTES, PAGE] = ["notes.txt", "index.html"];

const READER = `<!doctype html><title>Notes</title><body><script>
fetch("${NOTES}", { cache: "no-store" }).then((reply) => reply.text()).then((text) => {
  document.body.append("Read " + text.length + " letters of " + text.split("\\n", 1));
});
</script>`;

/** @param {string} folder */
export async function makeProject(folder) {
  await mkdir(folder, { recursive: true });
  await writeFile(`${folder}/${PAGE}`, READER);
  return folder;
}

/**
 * The file must be whole whatever becomes of the call, and be the new one if the call succeeded.
 * @param {Agent} agent
 * @param {string} folder
 */
export async function writeNotes(agent, folder) {
  const { findings } = agent.world;
  const line = `note ${(await agent.visit("catalogue")).id}\n`;
  const expression = `${JSON.stringify(line)}.repeat(${LINES})`;
  const reply = await agent.call("evaluate", { expression, path: NOTES }).catch(tolerate);

  const text = await readFile(`${folder}/${NOTES}`, "utf8").catch(() => undefined);
  const first = text?.slice(0, text.indexOf("\n") + 1);
  findings.count("checked project files");
  if (text !== undefined && (!first || text !== first.repeat(LINES))) findings.fault("badFile", `${agent.user}'s file is not whole`);
  if (reply instanceof Failed) throw reply;
  if (first !== line) return findings.fault("badFile", `${agent.user}'s file has "${first}", and not "${line}"`);

  await agent.call("navigate", { url: `./${PAGE}` });
  await agent.call("wait_for", { text: `Read ${line.length * LINES} letters of ${line.trim()}`, timeout: 10_000 });
  findings.count("checked local pages");
}

/**
 * @param {string} folder
 * @param {Findings} findings
 */
export async function judgeProject(folder, findings) {
  const others = (await readdir(folder)).filter((name) => name !== NOTES && name !== PAGE);
  for (const name of others) findings.fault("leftFiles", `${folder}/${name} was never asked for`);
}
