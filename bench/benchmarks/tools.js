// What a server's tool list costs in a model's context.
import { tokens } from "../lib/measure.js";

/**
 * Counts what clients pass on to the model: output schemas and annotations stay with the client.
 * @param {{name?: string, description?: string, inputSchema?: object}[]} list
 */
const cost = (list) =>
  tokens(JSON.stringify(list.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))));

/** @type {import("../types.js").Benchmark} */
export const tools = {
  id: "tools",
  rounds: 1,
  async run(arena) {
    await arena.interleave(1, async (one) => {
      const list = one.kind !== "floor" && (await (await arena.driver(one)).tools?.());
      if (!list) return;
      arena.record({ title: "Tools" }, one, list.length);
      arena.record({ title: "Tool list, tokens", targets: [{ atMost: 4800 }] }, one, cost(list));
      const core = one.kind === "berth" && (await (await arena.start(one, { BERTH_TOOLS: "core" })).tools?.());
      if (core) arena.record({ title: "The `core` group alone, tokens", targets: [{ atMost: 2300 }] }, one, cost(core));
    });
  },
};
