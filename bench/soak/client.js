// One agent's calls through its face, and the checks that every answer must pass.
/** @import {Face} from "./faces/face.js" */
/** @import {Findings} from "./findings.js" */
/** @import {Random} from "./random.js" */
import { CutOff } from "./faces/face.js";
import { USER } from "./shop.js";

const CODES = `invalid_arguments no_such_session session_expired tab_gone no_such_element ambiguous_element stale_element
  element_not_interactable dialog_open navigation_failed javascript_error timeout result_uncertain forbidden
  approval_required approval_pending approval_denied approval_expired human_in_control limit_reached not_found
  browser_unavailable page_reloaded value_not_kept`.split(/\s+/);

/** Of a call that names no `timeout`. None of the tools used here takes longer by default. */
const DEADLINE_MS = 30_000;
/** Before its own clock starts, a call may start Chrome and wait 30 s for a restored tab to load. */
const SLACK_MS = 45_000;
/** The share of calls whose connection is dropped, unless the answer comes first. */
const DROP_PERCENT = 8;
const DROP_AFTER_MS = /** @type {const} */ ([0, 500]);

/** A call that ended in an error, or with `code` empty, in no result at all. */
export class Failed extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** For `catch`: lets a failed call pass, but not a bug of the benchmark's. @param {unknown} error */
export function tolerate(error) {
  if (!(error instanceof Failed)) throw error;
  return error;
}

export class Client {
  /**
   * @param {string} user
   * @param {Face} face
   * @param {Random} random
   * @param {{findings: Findings}} world
   */
  constructor(user, face, random, { findings }) {
    this.user = user;
    this.face = face;
    this.random = random;
    this.findings = findings;
  }

  /**
   * @param {string} tool
   * @param {Record<string, unknown>} args
   * @param {number} [dropPercent] the chance that its connection is dropped
   */
  async call(tool, args, dropPercent = DROP_PERCENT) {
    const { face, findings, random, user } = this;
    const [began, deadline] = [performance.now(), Number(args.timeout ?? DEADLINE_MS)];
    const drop = () => {
      findings.log(`DROP ${user} ${tool}`);
      findings.count(`drop on ${face.name}`);
      face.drop?.();
    };
    const dropping = face.drop && random.chance(dropPercent) ? setTimeout(drop, random.between(...DROP_AFTER_MS)) : undefined;
    const reply = await face
      .attempt(tool, args, deadline + SLACK_MS)
      .finally(() => clearTimeout(dropping))
      .catch((error) => {
        if (!(error instanceof CutOff)) findings.fault("unanswered", `${user}: ${tool} got no result: ${error.message}`);
        throw new Failed("", error.message);
      });
    const ms = performance.now() - began;
    findings.longestOverrunMs = Math.max(findings.longestOverrunMs, ms - deadline);
    findings.count("call");
    findings.count(`face ${face.name}`);
    findings.log(`${user} ${tool} ${JSON.stringify(args)} ${Math.round(ms)} ms ${JSON.stringify(reply.text.slice(0, 400))}`);
    if (reply.text.includes("this session was restored")) {
      findings.count(reply.text.includes("Berth had hibernated it") ? "wake from hibernation" : "wake after a crash");
    }

    const stranger = JSON.stringify(reply, (key, value) => (key === "data" ? undefined : value))
      .match(USER)
      ?.find((name) => name !== user);
    if (stranger) findings.fault("strayData", `${user}: the result of ${tool} names ${stranger}`);
    if (!reply.isError) return reply;

    const code = reply.text.match(/^error\[(\w+)\]: \S/)?.[1] ?? "none";
    const said = `${user}: ${tool}: ${reply.text.slice(0, 1000)}`;
    findings.count(`error ${code}`);
    if (!CODES.includes(code)) findings.fault("oddError", said);
    if (code === "no_such_session" || code === "session_expired") {
      // A close whose answer was lost is sent again, perhaps to a listener that never knew the session.
      if (tool !== "close_browser_session") findings.fault("lostSession", said);
    }
    throw new Failed(code, said);
  }
}
