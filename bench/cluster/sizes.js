// Opening, waking and listing in two clusters that differ only in their number of hibernated sessions.
/** @import {Measure} from "../types.js" */
/** @import {Testbed} from "./testbed.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { median, timed } from "../lib/measure.js";
import { STORING } from "./forwarding.js";

const SIZES = [1000, 100_000];
const SAMPLES_IN_A_ROUND = 3;
const LISTS_IN_A_SAMPLE = 5;
/** After an opening or a waking, a node makes its next spare context within this time. */
const SPARE_MS = 1000;
const COPIES_AT_ONCE = 1000;

/**
 * Copies a hibernated session with its records. A copy has a name, so that it does not expire, and is never woken.
 * @param {string} original its id
 * @param {number} first
 * @param {number} last
 */
function copying(original, first, last) {
  const renamed = (/** @type {string} */ bytes) => `decode(replace(encode(${bytes}, 'escape'), '${original}', copy.id), 'escape')`;
  const copies = `(SELECT n, 's_' || left(md5(n::text), ${original.length - 2}) AS id FROM generate_series(${first}, ${last}) n) copy`;
  return `INSERT INTO berth.sessions (id, principal, name, created_at, last_used_at, record, overview)
      SELECT copy.id, principal, 'copy-' || n, created_at - n, last_used_at - n, ${renamed("record")}, overview
      FROM berth.sessions, ${copies} WHERE sessions.id = '${original}';
    INSERT INTO berth.records (kind, key, value, session, blobs)
      SELECT kind, replace(key, '${original}', copy.id), ${renamed("value")}, copy.id, blobs
      FROM berth.records, ${copies} WHERE session = '${original}'`;
}

/**
 * Starts a cluster of one node with that many hibernated sessions, of which `wakeable` are real.
 * @param {Testbed} testbed
 * @param {number} size
 * @param {number} wakeable
 * @param {string} url
 */
async function populate(testbed, size, wakeable, url) {
  const database = `of_${size}`;
  const query = (/** @type {string} */ sql) => testbed.postgres.query(sql, database);
  await testbed.postgres.query(`CREATE DATABASE ${database}`, "postgres");
  const { port, hibernateAll } = await testbed.addNode(database);
  /** @type {string[]} */
  const asleep = [];
  while (asleep.length <= wakeable) {
    asleep.push(await port.open(url, `real-${asleep.length}`));
    await port.call("evaluate", { sessionId: asleep.at(-1), ...STORING });
  }
  for (let pass = 0; (await query("SELECT id FROM berth.sessions WHERE node IS NOT NULL")).length; pass++) {
    if (pass === 10) throw new Error("Some sessions do not hibernate.");
    await hibernateAll();
    await sleep(500);
  }
  const original = String(asleep.pop());
  for (let made = wakeable + 1; made < size; made += COPIES_AT_ONCE)
    await query(copying(original, made + 1, Math.min(made + COPIES_AT_ONCE, size)));
  await query("VACUUM ANALYZE");
  await query("CHECKPOINT");
  // One session stays awake, so that Chrome keeps running.
  await port.open(url);
  /** @type {Record<string, number[]>} */
  const times = { Opening: [], Waking: [], Listing: [] };
  return { size, port, asleep, times };
}

/**
 * @param {Testbed} testbed
 * @param {string} url
 * @param {number} rounds
 * @param {(measure: Measure, value: number) => void} record
 */
export async function measureSizes(testbed, url, rounds, record) {
  const samples = rounds * SAMPLES_IN_A_ROUND;
  const clusters = [];
  for (const size of SIZES) clusters.push(await populate(testbed, size, samples, url));

  for (let sample = 0; sample < samples; sample++) {
    for (const { port, asleep, times } of sample % 2 ? clusters : clusters.toReversed()) {
      await sleep(SPARE_MS);
      for (let list = 0; list < LISTS_IN_A_SAMPLE; list++)
        times.Listing.push((await timed(() => port.call("list_browser_sessions", {}))).ms);
      const opened = await timed(() => port.open(url));
      times.Opening.push(opened.ms);
      await port.close(opened.value);

      await sleep(SPARE_MS);
      const woken = await timed(() => port.call("evaluate", { sessionId: asleep[sample], expression: "document.cookie" }));
      if (!woken.value.data.result) throw new Error("A session woke without its cookie.");
      times.Waking.push(woken.ms);
      await port.close(asleep[sample]);
    }
  }
  const [few, many] = clusters;
  for (const deed of Object.keys(few.times)) {
    for (const { size, times } of clusters)
      record({ title: `${deed} with ${size.toLocaleString("en-US")} hibernated sessions, ms` }, median(times[deed]));
    record(
      { title: `${deed}: the second over the first`, targets: [{ atMost: 1.2 }] },
      median(many.times[deed]) / median(few.times[deed]),
    );
  }
}
