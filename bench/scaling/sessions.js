// Calls beside other sessions, all of them awake.
/** @import {Installation} from "../lib/installation.js" */
/** @import {Site} from "../lib/site.js" */
/** @import {Growth} from "./growth.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { megabytes } from "../lib/processes.js";
import { SCALES } from "./growth.js";

const USUAL = 10;
const SETTLE_MS = 2000;
const CALLS_IN_A_ROUND = 10;

/**
 * @param {Installation} berth
 * @param {Site} site
 * @param {Growth} growth
 * @param {number} rounds
 */
export async function sessions(berth, site, growth, rounds) {
  const { server } = berth;
  const url = site.route("member", () => ({ body: "<title>Member</title>", headers: { "set-cookie": "member=yes" } }));
  await berth.configure(`[reaper]\nmax_awake = ${2 * USUAL * SCALES[1]}\n`);
  const { daemons, chrome } = await berth.processes();
  const memory = async () => {
    await sleep(SETTLE_MS);
    return [await megabytes(daemons, "Anonymous"), await megabytes([...daemons, ...(await chrome())], "Pss")];
  };
  const cookie = async (/** @type {string} */ id) => String(await berth.evaluate(id, "document.cookie"));

  /** @type {string[]} */
  const sleepers = [];
  while (sleepers.length < rounds * SCALES.length) sleepers.push(await berth.open(url));
  await berth.hibernateAll();
  /** @type {string[]} */
  const ids = [];
  for (const scale of SCALES) {
    while (ids.length < USUAL * scale) ids.push(await berth.open(url));
    const [heap, all] = await memory();
    growth.add("Sessions: the daemons' heap, MB", scale, heap);
    growth.add("Sessions: all memory, MB", scale, all);
    for (let call = 0; call < rounds * CALLS_IN_A_ROUND; call++) {
      await growth.time("Sessions: listing them", scale, () => server.text("list_browser_sessions"), ids[0]);
      await growth.time("Sessions: a call", scale, () => cookie(ids[call % USUAL]), "member");
    }
    for (const sleeper of sleepers.splice(0, rounds)) {
      let opened = "";
      await growth.time("Sessions: opening one more", scale, async () => (opened = await berth.open(url)), "s_");
      await growth.time("Sessions: a wake", scale, () => cookie(sleeper), "member");
      for (const sessionId of [opened, sleeper]) await server.call("close_browser_session", { sessionId });
    }
  }
}
