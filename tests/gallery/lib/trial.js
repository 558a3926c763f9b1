// Tries one task, and judges it by what the application received.
import { once } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { Page } from "./page.js";

/** How long an application may take to report, after the last action. */
const REPORT_MS = 2000;

/** The calls of one try, and whether any result cast doubt on its action. */
export class Transcript {
  text = "";
  hasDoubt = false;

  /** Returns the result's text, or throws if it is an error. */
  log = (tool, args, { text, isError }, doubt) => {
    this.text += `>>> ${tool} ${JSON.stringify(args)}\n${text}\n\n`;
    this.hasDoubt ||= doubt?.test(text.split("\n")[0]) ?? false;
    if (isError) throw new Error(`${tool}: ${text.replace(/\s+/g, " ").slice(0, 300)}`, { cause: text });
    return text;
  };
}

/** What differs from what the task expects, in words; empty if nothing does. */
function mismatches(expected, received) {
  const fits = (want, got) => (want instanceof RegExp ? want.test(got ?? "") : isDeepStrictEqual(want, got));
  const shown = (value) => (value instanceof RegExp ? value : JSON.stringify(value)?.slice(0, 300));
  return Object.entries(expected)
    .flatMap(([name, want]) => (fits(want, received[name]) ? [] : `${name} is ${shown(received[name])}, not ${shown(want)}`))
    .join("; ");
}

/** The outcome is `pass`, `fail`, or `false success` when the task went wrong and no result said so. */
export async function tryTask(task, url, { driver, site, transcript }) {
  Object.assign(transcript, { text: "", hasDoubt: false });
  site.nextRun();
  let answer;
  try {
    await driver.open(url);
    answer = await task.solve(new Page(driver));
  } catch (error) {
    return { outcome: "fail", why: error.message };
  }
  const wrong = () => mismatches(task.expect, { ...site.received, answer });
  const signal = AbortSignal.timeout(REPORT_MS);
  while (wrong() && !signal.aborted) await once(site, "report", { signal }).catch(() => {});
  if (!wrong()) return { outcome: "pass" };
  return { outcome: transcript.hasDoubt ? "fail" : "false success", why: wrong() };
}
