// From `npx -y PACKAGE` to a loaded page: the first time, when npx installs it, and again from npx's cache.
/** @import {Measure} from "../types.js" */
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { MODULES, TOP } from "../lib/machine.js";
import { Registry } from "../lib/registry.js";
import { timedVisit } from "./starting.js";

/** @type {Measure} */
const FIRST = { title: "From npx with an empty cache to a loaded page, ms", targets: [{ atMost: 1, times: "best peer" }] };
/** @type {Measure} */
const AGAIN = { title: "From npx with the package cached, ms", targets: [{ atMost: 1, times: "best peer" }] };

const PAUSE_MS = 1500;

/** @type {import("../types.js").Benchmark} */
export const install = {
  id: "install",
  rounds: 7,
  async run(arena, rounds) {
    const [registry, { dir }] = [await Registry.open(), await arena.launch()];
    const theirs = ["@playwright/mcp", "playwright", "playwright-core"].map((name) => `${MODULES}/${name}`);
    execFileSync("npm", ["pack", "--silent", "--ignore-scripts", ...theirs], { cwd: dir });
    execFileSync(`${TOP}/scripts/package`, ["--format", "npm", "--bin", arena.options.berthBin, "--out", dir]);
    for (const file of readdirSync(dir)) registry.publish(`${dir}/${file}`);
    try {
      await arena.interleave(rounds, async (one) => {
        if (!["berth", "playwright"].includes(one.id)) return;
        const kept = (await arena.launch()).dir;
        const env = { ...registry.env, BENCH_NPX: "1", npm_config_cache: `${kept}/cache`, XDG_DATA_HOME: kept };
        for (const measure of [FIRST, AGAIN]) {
          arena.record(measure, one, await timedVisit(arena.site, async (url) => (await arena.start(one, env)).navigate(url)));
          await arena.stopAll();
          await sleep(PAUSE_MS);
        }
        rmSync(kept, { recursive: true });
      });
    } finally {
      registry.close();
    }
  },
};
