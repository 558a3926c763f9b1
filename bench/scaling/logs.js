// Reading a session's records.
/** @import {Installation} from "../lib/installation.js" */
/** @import {Site} from "../lib/site.js" */
/** @import {Growth} from "./growth.js" */
import { watchPeaks } from "../lib/processes.js";
import { SCALES } from "./growth.js";

/** Ten tabs of these stay within the bounds of the records and of a HAR. */
const [MESSAGES, REQUESTS] = [2000, 490];
/** The reads are quick, so each round has several. */
const READS_IN_A_ROUND = 3;

const FILL = `(async () => {
  for (let n = 0; n < ${MESSAGES}; n++) console.log("Loaded item", n, { of: "the catalogue" });
  for (let n = 0; n < ${REQUESTS}; n += 5) {
    await Promise.all([0, 1, 2, 3, 4].map(async (more) => (await fetch("item/" + (n + more))).text()));
  }
})()`;

/** What a filter looks for is the oldest entry, so it reads them all. */
const NEEDLES = `console.error("A needle"), fetch("/nowhere/needle").then((reply) => reply.text())`;

/** @type {[string, string, Record<string, unknown>, string][]} */
const READS = [
  ["the newest messages", "list_console_messages", {}, `item ${MESSAGES - 1}`],
  ["messages by `find`", "list_console_messages", { find: "needle" }, "A needle"],
  ["messages by `level`", "list_console_messages", { level: "error" }, "A needle"],
  ["the newest requests", "list_network_requests", {}, `item/${REQUESTS - 1}`],
  ["requests by `find`", "list_network_requests", { find: "needle" }, "/needle"],
  ["requests by `failedOnly`", "list_network_requests", { failedOnly: true }, "/needle"],
  ["a HAR", "save_page", { format: "har" }, "Saved"],
];

/**
 * @param {Installation} berth
 * @param {Site} site
 * @param {Growth} growth
 * @param {number} rounds
 */
export async function logs(berth, site, growth, rounds) {
  const { server } = berth;
  const url = site.route("talker", (path) => ({ body: path ? JSON.stringify({ path, text: "words ".repeat(50) }) : "<title>Talker</title>" }));
  const sessions = new Map();
  for (const scale of SCALES) {
    const sessionId = await berth.open(url);
    await berth.evaluate(sessionId, NEEDLES);
    for (let tab = 0; tab < scale; tab++) {
      if (tab) await server.call("new_page", { sessionId, url });
      await berth.evaluate(sessionId, FILL);
    }
    sessions.set(scale, sessionId);
  }
  for (let round = 0; round < rounds * READS_IN_A_ROUND; round++) {
    for (const [title, tool, args, wanted] of round < rounds ? READS : READS.slice(0, -1)) {
      for (const [scale, sessionId] of sessions) {
        await growth.time(`Records: ${title}`, scale, () => server.text(tool, { sessionId, ...args }), wanted);
      }
    }
  }
  for (const [scale, sessionId] of sessions) {
    // A heap that has been larger would hide what the reads need.
    await berth.run(["restart"]);
    await berth.evaluate(sessionId, "1");
    const added = await watchPeaks((await berth.processes()).daemons);
    for (const [, tool, args] of READS) await server.call(tool, { sessionId, ...args });
    growth.add("Records: memory added by all these, MB", scale, await added());
    await server.call("close_browser_session", { sessionId });
  }
}
