// Samples as a Markdown table of medians, judged against the targets.
/** @import {Contestant, Measure} from "../types.js" */
import { describeMachine, versionOf } from "./machine.js";
import { median } from "./measure.js";

/** @param {number} value */
export const figure = (value) => value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 1 : 0 });

/**
 * @param {Map<Contestant, number[]>} samples
 * @param {Set<Contestant>} failed
 */
export const mediansOf = (samples, failed) =>
  new Map([...samples].filter(([one]) => !failed.has(one)).map(([one, all]) => [one, median(all)]));

/** @param {string[]} cells */
const line = (cells) => `| ${cells.join(" | ")} |`;

/**
 * @param {NonNullable<Measure["targets"]>[number]} target
 * @param {Map<Contestant, number>} medians
 */
function judge({ atMost, times }, medians) {
  /** @param {Contestant["kind"]} kind */
  const best = (kind) => Math.min(...[...medians].filter(([one]) => one.kind === kind).map(([, value]) => value));
  const wanted = times ? `≤ ${atMost}× the ${times}` : `≤ ${figure(atMost)}`;
  const base = times ? best(times === "floor" ? "floor" : "peer") : 1;
  if (base === Infinity || best("berth") === Infinity) return { wanted, verdict: "not measured", missed: false };
  const got = best("berth") / base;
  const missed = got > atMost;
  // Rounded up, so that a miss never prints as the target itself.
  const ratio = (Math.ceil(got * 100) / 100).toFixed(2);
  return { wanted, verdict: `${times ? `${ratio}×, ` : ""}${missed ? "missed" : "met"}`, missed };
}

/**
 * @param {import("./arena.js").Arena} arena
 * @param {boolean} detail
 */
export function report({ contestants, rows, failed, notes }, detail) {
  const lines = [
    line(["", ...contestants.map(({ title }) => title), "Target", "Result"]),
    `|---|${"--:|".repeat(contestants.length)}---|---|`,
  ];
  let missed = false;
  for (const { measure, samples } of rows.values()) {
    if (measure.detail && !detail) continue;
    const medians = mediansOf(samples, failed);
    const cells = contestants.map((one) => {
      const value = medians.get(one);
      if (value !== undefined) return figure(value);
      return failed.has(one) ? "failed" : "";
    });
    const judged = (measure.targets ?? []).map((target) => judge(target, medians));
    missed ||= judged[measure.anyTarget ? "every" : "some"]((one) => one.missed);
    const [wanted, verdict] = [judged.map((one) => one.wanted), judged.map((one) => one.verdict)];
    lines.push(line([measure.title, ...cells, wanted.join(measure.anyTarget ? " or " : "; "), verdict.join("; ")]));
  }
  const peers = contestants.flatMap((one) => (one.package ? `${one.package} ${versionOf(one.package)}` : []));
  lines.push("", `${[describeMachine(), ...peers].join(", ")}.`);
  if (notes.length) lines.push("", ...notes.map((note) => `- ${note}`));
  return { markdown: lines.join("\n"), missed };
}
