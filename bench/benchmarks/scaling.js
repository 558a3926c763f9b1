// How time and memory grow at ten times the usual page, log and number of sessions. See docs/load.md.
import { Growth } from "../scaling/growth.js";
import { logs } from "../scaling/logs.js";
import { pages } from "../scaling/pages.js";
import { sessions } from "../scaling/sessions.js";

/** @type {import("../types.js").Benchmark} */
export const scaling = {
  id: "scaling",
  rounds: 5,
  run: (arena, rounds) =>
    arena.alone(async (berth, record) => {
      const growth = new Growth();
      for (const part of [pages, logs, sessions]) await part(berth, arena.site, growth, rounds);
      growth.report(record);
    }),
};
