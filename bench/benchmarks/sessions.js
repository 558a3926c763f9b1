// Many logged-in sessions: what holding them costs, and how fast one wakes.
/** @import {Arena} from "../lib/arena.js" */
/** @import {Installation} from "../lib/installation.js" */
/** @import {Measure} from "../types.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { sum, timed } from "../lib/measure.js";
import { megabytes, sleeps } from "../lib/processes.js";

const AT_ONCE = 4;
const SAMPLE_EVERY_MS = 3000;
/** Longer than the runtime keeps an idle thread, so that what is counted would go on for ever. */
const SETTLE_MS = 12_000;
const IDLE_MS = 15_000;
/** After a wake, Chrome starts a spare renderer. That work must not fall into the other contestant's turn. */
const BETWEEN_WAKES_MS = 1000;

/** @type {Measure} */
const WAKE = {
  title: "A wake to a usable page, ms",
  targets: [{ atMost: 300 }, { atMost: 1.5, times: "floor" }],
  anyTarget: true,
};

/** @typedef {(measure: Measure, value: number) => void} Recorder */

/**
 * `login/USER` sets an HttpOnly session cookie and stores a token. The page says whose cookie it was served with.
 * @param {Arena} arena
 */
function serve({ site }) {
  return site.route("account", (path, _body, { cookie }) => {
    if (path.startsWith("login/")) {
      return { body: "", headers: { "set-cookie": `user=${path.slice("login/".length)}; Path=/; HttpOnly` } };
    }
    return { body: `<title>Account</title><h1>${cookie?.match(/user=(\w+)/)?.[1] ?? "nobody"}</h1>` };
  });
}

/** @param {string} user */
const logIn = (user) => `fetch("login/${user}").then(() => void (localStorage.token = "${user}"))`;
const WHO = `document.querySelector("h1").textContent + " " + localStorage.token`;

/**
 * @param {number} count
 * @param {(index: number) => Promise<unknown>} work
 */
async function inParallel(count, work) {
  let next = 0;
  const worker = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}

/**
 * The most memory that the daemons and Chrome held together during `work`, and how long that took.
 * @param {Installation} berth
 * @param {() => Promise<unknown>} work
 */
async function watched(berth, work) {
  const { daemons, chrome } = await berth.processes();
  const now = async () => megabytes([...daemons, ...(await chrome())], "Pss");
  const working = timed(work);
  let peak = 0;
  while (!(await Promise.race([working, sleep(SAMPLE_EVERY_MS)]))) peak = Math.max(peak, await now());
  const after = await now();
  return { peak: Math.max(peak, after), after, seconds: (await working).ms / 1000 };
}

/**
 * @param {Installation} berth
 * @param {Recorder} record
 */
async function idle(berth, record) {
  await berth.hibernateAll();
  const { daemons, chrome } = await berth.processes();
  await sleep(SETTLE_MS);
  const before = await sleeps(daemons);
  await sleep(IDLE_MS);
  const wakeUps = sum([...(await sleeps(daemons))].map(([thread, count]) => count - (before.get(thread) ?? 0)));
  record({ title: "All hibernated: Chrome's processes", targets: [{ atMost: 0 }] }, (await chrome()).length);
  record({ title: "All hibernated: the daemons, MB", targets: [{ atMost: 40 }] }, await megabytes(daemons, "Pss"));
  record({ title: "The same as resident sets, MB", detail: true }, await megabytes(daemons, "Rss"));
  record({ title: "All hibernated: wake-ups a second", targets: [{ atMost: 1 }] }, wakeUps / (IDLE_MS / 1000));
}

/** @type {import("../types.js").Benchmark} */
export const sessions = {
  id: "sessions",
  rounds: 21,
  async run(arena, rounds) {
    const [url, count] = [serve(arena), arena.options.sessions];
    /** @type {string[]} */
    const ids = [];
    const isLoggedIn = async (/** @type {Installation} */ berth, /** @type {number} */ index) =>
      (await berth.evaluate(ids[index], WHO)) === `user${index} user${index}`;
    const memory = (/** @type {string} */ title) => ({ title: `${title}, MB`, targets: [{ atMost: 1000 }] });

    await arena.alone(async (berth, record) => {
      const { peak, seconds } = await watched(berth, () =>
        inParallel(count, async (index) => {
          ids[index] = await berth.open(url);
          await berth.evaluate(ids[index], logIn(`user${index}`));
        }),
      );
      const { after } = await watched(berth, () => sleep(SAMPLE_EVERY_MS));
      record({ title: `Opening ${count} sessions and logging in, s` }, seconds);
      record(memory("The most memory meanwhile"), peak);
      record(memory("Memory while holding them"), after);
      record({ title: "Sessions left awake", detail: true }, await berth.inMemory());
      await berth.hibernateAll();
      // Keeps Chrome running, as the floor's is.
      await berth.evaluate(berth.firstSession, "1");
    });

    await arena.interleave(Math.min(rounds, count), async (one, round) => {
      if (one.kind === "peer") return;
      const { installation, visitAfresh } = await arena.driver(one);
      await sleep(BETWEEN_WAKES_MS);
      const { value, ms } = await timed(async () => (installation ? isLoggedIn(installation, round) : visitAfresh?.(url, WHO)));
      if (!value) throw new Error("A woken session was not logged in.");
      arena.record(WAKE, one, ms);
    });

    await arena.alone(async (berth, record) => {
      await berth.hibernateAll();
      let lost = 0;
      const { peak, seconds } = await watched(berth, () =>
        inParallel(count, async (index) => (await isLoggedIn(berth, index)) || lost++),
      );
      record({ title: "Waking each of them, s" }, seconds);
      record(memory("The most memory while waking them"), peak);
      record({ title: "Sessions found logged out", targets: [{ atMost: 0 }] }, lost);
      await idle(berth, record);
      const cold = await timed(() => isLoggedIn(berth, 0));
      if (!cold.value) throw new Error("A woken session was not logged in.");
      record({ title: "A wake that also starts Chrome, ms" }, cold.ms);
    });
  },
};
