// Nine calls that sign in to a site and act on the page behind it.
/** @import {Benchmark, Driver, Measure} from "../types.js" */
/** @import {Arena} from "../lib/arena.js" */
/** @import {Shop} from "../lib/shops.js" */
import { randomUUID } from "node:crypto";
import { sum, timed } from "../lib/measure.js";
import { bootstrapShop, reactShop, smallShop } from "../lib/shops.js";

const WARM_UP_ROUNDS = 2;
const MOST_LOOKS = 50;

/**
 * @typedef {object} Job
 * @property {string} id
 * @property {Measure} total
 * @property {(arena: Arena) => Shop | Promise<Shop>} makeShop
 * @property {string} email
 * @property {boolean} readsTree whether the floor's snapshot is the accessibility tree, and not the text
 */

/**
 * Does the job once, and throws unless all of it happened.
 * @param {Driver} driver
 * @param {import("../lib/site.js").Site} site
 * @param {Job} job
 * @param {Shop} shop
 * @returns {Promise<Map<string, number>>} the time of each step
 */
async function play(driver, site, { email, readsTree }, shop) {
  const [team, receipt] = [randomUUID().slice(0, 8), randomUUID()];
  const snapshotOf = (readsTree && driver.tree) || driver.snapshot;
  /** @type {string[]} */
  const forms = [];
  const url = site.route("job", (path, body) => {
    if (path !== "orders") return { body: shop.start };
    forms.push(body);
    return { body: shop.orders(receipt) };
  });

  const times = new Map();
  /** @type {<T>(name: string, call: () => Promise<T>) => Promise<T>} */
  const step = async (name, call) => {
    const { value, ms } = await timed(call);
    times.set(`${times.size + 1}. ${name}`, ms);
    return value;
  };

  /**
   * A click may return before the next page is there. An agent would look again, and so does this.
   * @param {[role: string, name: string][]} controls
   */
  async function look(...controls) {
    for (let looks = 0; looks < MOST_LOOKS; looks++) {
      const snapshot = (await snapshotOf()).join("\n");
      const refs = controls.flatMap(([role, name]) => driver.ref(snapshot, role, name) ?? []);
      if (refs.length === controls.length) return refs;
    }
    throw new Error(`No snapshot had refs for: ${controls.join("; ")}`);
  }

  await step("navigate", () => driver.navigate(`${url}?orders`));
  const form = await step("snapshot", () => look(["textbox", "Email"], ["textbox", "Team"], ["button", "Continue"]));
  await step("fill", () => driver.fill(form[0], email));
  await step("fill", () => driver.fill(form[1], team));
  await step("submit", () => ((!shop.staysOnPage && driver.submit) || driver.click)(form[2]));
  const [archive] = await step("snapshot", () => look(["button", "Archive"]));
  await step("click", () => driver.click(archive));
  const output = await step("evaluate", () => driver.evaluate("document.querySelector('output').value"));
  const image = await step("screenshot", () => driver.screenshot());

  if (forms.join() !== String(new URLSearchParams({ email, team }))) {
    throw new Error(`The server got ${JSON.stringify(forms)} instead of the form.`);
  }
  if (!output.includes(receipt)) throw new Error(`The click did nothing: evaluate gave ${output}`);
  if (image.toString("latin1", 1, 4) !== "PNG" || image.readUInt32BE(16) !== 1280) {
    throw new Error("The screenshot is not a PNG of the viewport.");
  }
  return times;
}

/**
 * @param {Job} job
 * @returns {Benchmark}
 */
const benchmarkOf = (job) => ({
  id: job.id,
  rounds: 15,
  async run(arena, rounds) {
    const shop = await job.makeShop(arena);
    await arena.interleave(WARM_UP_ROUNDS, async (one) => play(await arena.driver(one), arena.site, job, shop));
    await arena.interleave(rounds, async (one) => {
      const times = await play(await arena.driver(one), arena.site, job, shop);
      arena.record(job.total, one, sum([...times.values()]));
      for (const [step, ms] of times) arena.record({ title: `${job.id}, ${step}, ms`, detail: true }, one, ms);
    });
  },
});

/** @type {(title: string) => Measure} */
const againstPeers = (title) => ({ title, headline: title, targets: [{ atMost: 0.6, times: "best peer" }] });
const LONG_EMAIL = "augusta.ada.lovelace@analytical.example.org";

export const job = benchmarkOf({
  id: "job",
  total: againstPeers("A nine-call job on a Bootstrap site, ms"),
  makeShop: bootstrapShop,
  email: LONG_EMAIL,
  readsTree: true,
});

export const reactJob = benchmarkOf({
  id: "react",
  total: againstPeers("The job in a React application, ms"),
  makeShop: reactShop,
  email: LONG_EMAIL,
  readsTree: true,
});

export const smallJob = benchmarkOf({
  id: "small",
  total: { title: "The job on a tiny site, ms", targets: [{ atMost: 1.3, times: "floor" }] },
  makeShop: smallShop,
  email: "ada@example.org",
  readsTree: false,
});
