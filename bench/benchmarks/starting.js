// From launching a server to a loaded page; then more sessions in it, and the memory of ten.
/** @import {Measure} from "../types.js" */
/** @import {Site} from "../lib/site.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { timed } from "../lib/measure.js";
import { livingIn, megabytes, programOf } from "../lib/processes.js";

/** @type {Measure} */
const START = {
  title: "From launch to a loaded page, ms",
  headline: "From launch to a loaded page, ms",
  targets: [{ atMost: 0.8, times: "best peer" }],
};
/** @type {Measure} */
const ANOTHER = {
  title: "One more session, on a loaded page, ms",
  headline: "One more session, ms",
  targets: [{ atMost: 0.4, times: "best peer" }],
};
/** @type {Measure} */
const MEMORY = {
  title: "Memory with ten live sessions, MB",
  headline: "Memory with ten sessions, MB",
  targets: [{ atMost: 0.9, times: "best peer" }],
};
/** @type {Measure} */
const OWN_MEMORY = { title: "Of that, Berth's own processes, MB", targets: [{ atMost: 40 }] };

const SESSIONS = 10;
/** For what a call left running to end. */
const PAUSE_MS = 1500;

/**
 * Times `visit`, and throws unless it loaded the page, and in a session that had not been there.
 * @param {Site} site
 * @param {(url: string) => Promise<unknown>} visit
 */
export async function timedVisit(site, visit) {
  let [isLoaded, wasKnown] = [false, false];
  const url = site.route("first", (path, _, { cookie }) => {
    isLoaded ||= path === "script";
    if (path) return { body: "", type: "text/javascript" };
    wasKnown ||= Boolean(cookie);
    const body = `<!doctype html><title>Shop</title><h1>Shop</h1><a href="orders">Orders</a><script src="script"></script>`;
    return { body, headers: { "set-cookie": "known=1", "cache-control": "no-store" } };
  });
  const { ms } = await timed(() => visit(url));
  if (!isLoaded) throw new Error("The call returned before the page had loaded.");
  if (wasKnown) throw new Error("A new session had another's cookie.");
  return ms;
}

/** @type {import("../types.js").Benchmark} */
export const start = {
  id: "start",
  rounds: 7,
  async run(arena, rounds) {
    // The first round fills the disk cache.
    await arena.interleave(rounds + 1, async (one, round) => {
      const ms = await timedVisit(arena.site, async (url) => (await arena.start(one)).navigate(url));
      if (round > 0) arena.record(START, one, ms);
      await arena.stopAll();
      await sleep(PAUSE_MS);
    });
  },
};

/** @type {import("../types.js").Benchmark} */
export const crowd = {
  id: "crowd",
  rounds: 2,
  async run(arena, rounds) {
    // One at a time, or they would share the pages of Chromium's program.
    await arena.interleave(rounds, async (one) => {
      try {
        const driver = await arena.start(one);
        await timedVisit(arena.site, driver.openFirst ?? driver.navigate);
        for (let open = 1; open < SESSIONS; open++) {
          await sleep(PAUSE_MS);
          arena.record(ANOTHER, one, await timedVisit(arena.site, driver.openAnother));
        }
        await sleep(2 * PAUSE_MS);
        const pids = await livingIn(arena.dir);
        arena.record(MEMORY, one, await megabytes(pids, "Pss"));
        const programs = await Promise.all(pids.map(programOf));
        const own = pids.filter((_, index) => programs[index].startsWith("berth"));
        if (one.kind === "berth") arena.record(OWN_MEMORY, one, await megabytes(own, "Pss"));
      } finally {
        await arena.stopAll();
        await sleep(PAUSE_MS);
      }
    });
  },
};
