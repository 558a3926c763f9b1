// Nine calls that sign in to a small site and act on the page behind it.
/** @import {Driver, Measure} from "../types.js" */
import { randomUUID } from "node:crypto";
import { sum, timed } from "../lib/measure.js";

/** @type {Measure} */
const TOTAL = {
  title: "A nine-call job, ms",
  headline: "A nine-call job, ms",
  targets: [
    { atMost: 0.6, times: "best peer" },
    { atMost: 1.4, times: "floor" },
  ],
};
const WARM_UP_ROUNDS = 2;
const MOST_LOOKS = 20;

const SIGN_IN = `<!doctype html><title>Sign in</title><h1>Sign in</h1>
<form method="post" action="orders">
<p><label>Email <input id="Email" name="email"></label>
<p><label>Team <input id="Team" name="team"></label>
<p><button id="Continue">Continue</button>
</form>`;

const ROWS = Array.from(
  { length: 30 },
  (_, n) => `<tr><td><a href="${n}">Order ${1000 + n}</a><td>${n + 5}.00<td>Paid`,
);

/** @param {string} receipt which the page gives out only after a real click */
const orders = (receipt) => `<!doctype html><title>Orders</title><h1>Orders</h1>
<p><button id="Archive">Archive</button> <output></output>
<table><tr><th>Order<th>Total<th>State${ROWS.join("")}</table>
<script>
Archive.onclick = (event) => { if (event.isTrusted) document.querySelector("output").value = "${receipt}" }
</script>`;

/**
 * Does the job once, and throws unless all of it happened.
 * @param {Driver} driver
 * @param {import("../lib/site.js").Site} site
 * @returns {Promise<Map<string, number>>} the time of each step
 */
async function play(driver, site) {
  const [email, team, receipt] = ["ada@example.org", randomUUID().slice(0, 8), randomUUID()];
  /** @type {string[]} */
  const forms = [];
  const url = site.route("job", (path, body) => {
    if (path !== "orders") return { body: SIGN_IN };
    forms.push(body);
    return { body: orders(receipt) };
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
      const snapshot = (await driver.snapshot()).join("\n");
      const refs = controls.flatMap(([role, name]) => driver.ref(snapshot, role, name) ?? []);
      if (refs.length === controls.length) return refs;
    }
    throw new Error(`No snapshot had refs for: ${controls.join("; ")}`);
  }

  await step("navigate", () => driver.navigate(url));
  const form = await step("snapshot", () => look(["textbox", "Email"], ["textbox", "Team"], ["button", "Continue"]));
  await step("fill", () => driver.fill(form[0], email));
  await step("fill", () => driver.fill(form[1], team));
  await step("submit", () => (driver.submit ?? driver.click)(form[2]));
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

/** @type {import("../types.js").Benchmark} */
export const job = {
  id: "job",
  rounds: 15,
  async run(arena, rounds) {
    await arena.interleave(WARM_UP_ROUNDS, async (one) => play(await arena.driver(one), arena.site));
    await arena.interleave(rounds, async (one) => {
      const times = await play(await arena.driver(one), arena.site);
      arena.record(TOTAL, one, sum([...times.values()]));
      for (const [step, ms] of times) arena.record({ title: `${step}, ms`, detail: true }, one, ms);
    });
  },
};
