// What a call costs on one machine, on the node that holds its session, and through another node.
/** @import {Measure} from "../types.js" */
/** @import {Port} from "./port.js" */
import { median, timed } from "../lib/measure.js";

/** Changes a cookie and localStorage, which a cluster stores before it answers. */
export const STORING = { expression: "document.cookie = 'n=' + (localStorage.n = Math.random())" };

const KINDS = [
  { title: "A read", calls: 100, tool: "take_snapshot", args: {} },
  { title: "An action", calls: 100, tool: "evaluate", args: { expression: "1" } },
  { title: "An action that changes site data", calls: 30, tool: "evaluate", args: STORING },
];

/**
 * @param {{single: Port, owner: Port, other: Port}} ports
 * @param {string} url
 * @param {number} rounds
 * @param {(measure: Measure, value: number) => void} record
 */
export async function measureForwarding({ single, owner, other }, url, rounds, record) {
  const [alone, shared] = [await single.open(url), await owner.open(url)];
  const ways = [
    { port: single, sessionId: alone },
    { port: owner, sessionId: shared },
    { port: other, sessionId: shared },
  ];
  for (const { title, calls, tool, args } of KINDS) {
    for (let round = -1; round < rounds; round++) {
      /** @type {number[][]} */
      const times = [[], [], []];
      for (let call = 0; call < calls; call++) {
        // The session's two ways take turns to follow each other, as a call may leave work behind for the next.
        for (const way of call % 2 ? [0, 1, 2] : [0, 2, 1]) {
          const { port, sessionId } = ways[way];
          times[way].push((await timed(() => port.call(tool, { sessionId, ...args }))).ms);
        }
      }
      if (round < 0) continue;
      const [onOneMachine, onOwner, forwarded] = times.map(median);
      record({ title: `${title}: on a single machine, ms` }, onOneMachine);
      record({ title: `${title}: on the session's node, ms` }, onOwner);
      record({ title: `${title}: forwarding adds, ms`, targets: [{ atMost: 2 }] }, forwarded - onOwner);
    }
  }
  await Promise.all([single.close(alone), owner.close(shared)]);
}
