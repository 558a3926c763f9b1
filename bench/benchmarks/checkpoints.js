// What checkpoints cost the calls that run beside them.
/** @import {Installation} from "../lib/installation.js" */
import { readdir, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { median, sum, timed } from "../lib/measure.js";

/** A change is in a checkpoint within this time. */
const CHECKPOINT_MS = 5000;
const BETWEEN_CALLS_MS = 20;

const PAGE = `<title>Storage</title><script>
const database = new Promise((ok) => {
  const opening = indexedDB.open("data");
  opening.onupgradeneeded = () => opening.result.createObjectStore("rows");
  opening.onsuccess = () => ok(opening.result);
});
async function put(key, value) {
  const transaction = (await database).transaction("rows", "readwrite");
  transaction.objectStore("rows").put(value, key);
  await new Promise((ok, fail) => { transaction.oncomplete = ok; transaction.onabort = fail; });
}
async function fill(megabytes) {
  for (let row = 0; row < megabytes * 20; row++) await put(row, crypto.getRandomValues(new Uint8Array(50000)));
}
let changing = false;
setInterval(() => {
  if (!changing) return;
  document.cookie = "at=" + (localStorage.at = Date.now());
  put("at", Date.now());
}, 250);
</script>`;

/**
 * The times of small calls, one after another until `ended`.
 * @param {Installation} berth
 * @param {string} session
 * @param {Promise<unknown>} ended
 */
async function callsUntil(berth, session, ended) {
  const [times, over] = [/** @type {number[]} */ ([]), ended.then(() => true)];
  do times.push((await timed(() => berth.evaluate(session, "document.title"))).ms);
  while (!(await Promise.race([over, sleep(BETWEEN_CALLS_MS)])));
  return times;
}

/**
 * When a checkpoint was last written, and the size of all.
 * @param {Installation} berth
 */
async function written({ env }) {
  const dir = `${env.STATE_DIR}/checkpoints`;
  const names = await readdir(dir, { recursive: true });
  const files = (await Promise.all(names.map((name) => stat(`${dir}/${name}`).catch(() => [])))).flat();
  return { at: Math.max(0, ...files.map(({ mtimeMs }) => mtimeMs)), bytes: sum(files.map(({ size }) => size)) };
}

/** @type {import("../types.js").Benchmark} */
export const checkpoints = {
  id: "checkpoints",
  rounds: 3,
  async run(arena, rounds) {
    const url = arena.site.route("storage", () => ({ body: PAGE }));
    await arena.alone(async (berth, record) => {
      /** @type {(title: string, times: number[], slowest?: number) => void} */
      const report = (title, times, slowest) => {
        record({ title: `${title}, ms` }, median(times));
        record({ title: `${title}: the slowest, ms`, targets: slowest ? [{ atMost: slowest }] : [] }, Math.max(...times));
      };
      const session = await berth.open(url);
      for (let round = 0; round < rounds; round++) {
        await callsUntil(berth, session, sleep(CHECKPOINT_MS));
        const quiet = await callsUntil(berth, session, sleep(CHECKPOINT_MS));
        const before = await written(berth);
        await berth.evaluate(session, "changing = true");
        const busy = await callsUntil(berth, session, sleep(CHECKPOINT_MS));
        if ((await written(berth)).at <= before.at) throw new Error("No checkpoint was written.");
        await berth.evaluate(session, "changing = false");
        report("A call with nothing to checkpoint", quiet);
        report("A call while its session is checkpointed", busy);
        record({ title: "What checkpoints add to a call, ms", targets: [{ atMost: 1 }] }, median(busy) - median(quiet));
      }

      const large = await berth.open(url);
      await berth.server.call("evaluate", { sessionId: large, expression: "fill(50)", timeout: 60_000 });
      await berth.evaluate(large, "changing = true");
      const changing = sleep(2 * CHECKPOINT_MS);
      const saving = changing.then(() => timed(() => berth.server.text("save_browser_state", { sessionId: large, name: "large" })));
      const [beside, own] = await Promise.all([callsUntil(berth, session, saving), callsUntil(berth, large, changing)]);
      report("A call beside a site with 50 MB in IndexedDB", beside, 250);
      report("A call on that site", own);
      record({ title: "Saving that site's login, ms" }, (await saving).ms);
      record({ title: "Checkpoints and logins on disk, MB", detail: true }, (await written(berth)).bytes / 1e6);
      arena.notes.push(`Saving the site with 50 MB: ${(await saving).value.replaceAll("\n", " ")}`);
    });
  },
};
