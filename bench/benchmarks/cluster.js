// What several machines cost: a forwarded call, many hibernated sessions, and the load on the database.
import { measureForwarding } from "../cluster/forwarding.js";
import { measureLoad } from "../cluster/load.js";
import { Port } from "../cluster/port.js";
import { measureSizes } from "../cluster/sizes.js";
import { Testbed } from "../cluster/testbed.js";

/** @type {import("../types.js").Benchmark} */
export const cluster = {
  id: "cluster",
  rounds: 5,
  async run(arena, rounds) {
    const url = arena.site.route("plain", () => ({ body: "<title>Plain</title><h1>Plain</h1><button>Press</button>" }));
    await arena.alone(async (berth, record) => {
      const testbed = new Testbed(arena);
      try {
        await testbed.start();
        const [owner, other] = [(await testbed.addNode("berth")).port, (await testbed.addNode("berth")).port];
        await measureLoad(testbed, [owner, other], url, record);

        await berth.run(["allow", arena.site.host]);
        const single = await Port.serve(berth.bin, berth.env);
        await measureForwarding({ single, owner, other }, url, rounds, record).finally(() => single.stop());

        await testbed.stopNodes();
        await measureSizes(testbed, url, rounds, record);
        arena.notes.push(
          "A busy session gets a read and an action that changes its site data each second, and half of its calls are forwarded.",
        );
      } finally {
        await testbed.stop();
      }
    });
  },
};
