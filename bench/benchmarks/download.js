// A large response, saved as a file and read by a page: through berth-egress, and in a Chromium that has no proxy.
/** @import {Measure} from "../types.js" */
import { randomBytes } from "node:crypto";
import { readFile, rm } from "node:fs/promises";
import { timed } from "../lib/measure.js";

/** Just under the default of `limits.file_mb`. */
const BYTES = 240e6;

const READ = `(async () => {
  let bytes = 0;
  for await (const chunk of (await fetch("large", { cache: "no-store" })).body) bytes += chunk.length;
  return bytes;
})()`;

/** @type {Measure} */
const SAVED = { title: "A download of 240 MB, ms", targets: [{ atMost: 1 / 0.8, times: "floor" }] };
/** @type {Measure} */
const FETCHED = { title: "A page reads as much with `fetch`, ms" };

/** @type {import("../types.js").Benchmark} */
export const download = {
  id: "download",
  rounds: 9,
  async run(arena, rounds) {
    const large = { body: randomBytes(BYTES), type: "application/octet-stream" };
    const url = arena.site.route("download", (path) => (path === "large" ? large : { body: "" }));
    await arena.interleave(rounds, async (one) => {
      if (one.kind === "peer") return;
      const driver = await arena.driver(one);
      await driver.navigate(url);
      const { value: path, ms: savingMs } = await timed(async () => driver.download?.(`${url}large`));
      if (!path || !large.body.equals(await readFile(path))) throw new Error("The file is not what the site sent.");
      await rm(path);
      arena.record(SAVED, one, savingMs);

      const { value, ms } = await timed(() => driver.evaluate(READ));
      if (!value.includes(String(BYTES))) throw new Error(`The page read ${value} bytes.`);
      arena.record(FETCHED, one, ms);
    });
  },
};
