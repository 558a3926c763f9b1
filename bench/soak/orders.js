// Actions that must happen at most once, and what Berth said of each.
/** @import {Agent, World} from "./agent.js" */
import { Failed, tolerate } from "./client.js";
import { CARRY_REQUESTS } from "./killer.js";

/** @typedef {{id: string, way: string, report: "done" | "not sent" | "uncertain", said: string}} Order */

/** A dropped connection matters most to the call that pays. */
const DROP_PERCENT = 30;

/** The calls that pay, given the order's address. @type {Record<string, (url: string) => [string, Record<string, unknown>]>} */
const WAYS = {
  "a form": () => ["click", { selector: "#submit", timeout: 5000 }],
  "a key": () => ["press_key", { selector: "#note", key: "Enter", timeout: 5000 }],
  "a button": () => ["click", { selector: "#script", timeout: 5000 }],
  "a covered button": () => ["click", { selector: "#covered", timeout: 500 }],
  "a script": () => ["evaluate", { expression: "pay()", timeout: 10_000 }],
  "a request": (url) => ["fetch", { url: url.replace("/order?", "/pay?"), method: "POST", body: "once" }],
};

/**
 * Any other error means that nothing was sent. A script that throws or is stopped has plainly begun.
 * @param {string} tool
 * @param {Failed} failure
 */
const isUncertain = (tool, { code, message }) =>
  /The (input|script) was sent/.test(message) ||
  ["", "result_uncertain", ...(tool === "evaluate" ? ["javascript_error", "timeout"] : [])].includes(code);

/** @param {Agent} agent */
export async function order(agent) {
  const { orders, killer } = agent.world;
  const [way, began] = [agent.random.pick(Object.keys(WAYS)), performance.now()];
  const { id, url } = await agent.visit("order");
  await agent.call("type", { selector: "#note", text: `For ${agent.user}`, timeout: 5000 });

  const [tool, args] = WAYS[way](url);
  const reply = await agent.call(tool, args, DROP_PERCENT).catch(tolerate);
  if (reply instanceof Failed) {
    return void orders.push({ id, way, report: isUncertain(tool, reply) ? "uncertain" : "not sent", said: reply.message });
  }
  const waited = tool === "fetch" ? reply : await agent.call("wait_for", { text: "Receipt", timeout: 10_000 }).catch(tolerate);
  // A click that was made promises no more than that: a kill can still end the request that it began.
  const wasCutOff = waited instanceof Failed && killer.struck(CARRY_REQUESTS, began, performance.now());
  orders.push({ id, way, report: wasCutOff ? "uncertain" : "done", said: reply.text });
}

/** At the end, so that a late repeat counts too. @param {World} world */
export function judgeOrders({ orders, shop, findings }) {
  for (const { id, way, report, said } of orders) {
    const [paid, what] = [shop.paid.get(id) ?? [], `order ${id}, by ${way}`];
    findings.count(`order ${report}`);
    if (paid.length > 1) findings.fault("twice", `${what}, came as ${paid.join(" and ")}: ${said}`);
    if (report === "done" && !paid.length) findings.fault("notDone", `${what}, never came: ${said}`);
    if (report === "not sent" && paid.length) findings.fault("done", `${what}, came: ${said}`);
  }
}
