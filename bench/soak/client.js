// One agent's `berth-mcp`, and the checks that every answer must pass.
/** @import {Installation} from "../lib/installation.js" */
/** @import {Server} from "../lib/mcp.js" */
/** @import {Findings} from "./findings.js" */
/** @import {Killer} from "./killer.js" */
import { USER } from "./shop.js";

const CODES = `invalid_arguments no_such_session session_expired tab_gone no_such_element ambiguous_element stale_element
  element_not_interactable dialog_open navigation_failed javascript_error timeout result_uncertain forbidden
  approval_required approval_pending approval_denied approval_expired human_in_control limit_reached not_found
  browser_unavailable page_reloaded value_not_kept`.split(/\s+/);

/** Of a call that names no `timeout`. None of the tools used here takes longer by default. */
const DEADLINE_MS = 30_000;
/** Before its own clock starts, a call may start Chrome and wait 30 s for a restored tab to load. */
const SLACK_MS = 45_000;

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
  /** @type {Server | undefined} */
  #server;

  /**
   * @param {string} user
   * @param {{berth: Installation, findings: Findings, killer: Killer}} world
   */
  constructor(user, { berth, findings, killer }) {
    this.user = user;
    this.berth = berth;
    this.findings = findings;
    this.killer = killer;
  }

  /**
   * @param {string} tool
   * @param {Record<string, unknown>} args
   */
  async call(tool, args) {
    const { findings, user } = this;
    const server = await this.#connected();
    const [began, deadline] = [performance.now(), Number(args.timeout ?? DEADLINE_MS)];
    const reply = await server.attempt(tool, args, deadline + SLACK_MS).catch((error) => {
      if (!this.#wasKilled(server)) findings.fault("unanswered", `${user}: ${tool} got no result: ${error.message}`);
      throw new Failed("", error.message);
    });
    const ms = performance.now() - began;
    findings.longestOverrunMs = Math.max(findings.longestOverrunMs, ms - deadline);
    findings.count("call");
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
    const said = `${user}: ${tool}: ${reply.text.slice(0, 300)}`;
    findings.count(`error ${code}`);
    if (!CODES.includes(code)) findings.fault("oddError", said);
    if (code === "no_such_session" || code === "session_expired") {
      // A close whose answer was lost is sent again, perhaps to a listener that never knew the session.
      if (tool !== "close_browser_session") findings.fault("lostSession", said);
    }
    throw new Failed(code, said);
  }

  async #connected() {
    if (this.#server?.hasEnded) {
      this.judgeProgram();
      this.#server = undefined;
    }
    this.#server ??= await this.berth.connect().catch((error) => {
      throw new Failed("", error.message);
    });
    return this.#server;
  }

  /** @param {Server} server */
  #wasKilled(server) {
    return this.killer.kills.some(({ pid }) => pid === server.pid);
  }

  judgeProgram() {
    const server = this.#server;
    if (server && (server.stderr.includes("panicked") || (server.hasEnded && !this.#wasKilled(server)))) {
      this.findings.fault("crash", `${this.user}: berth-mcp panicked or ended: ${server.stderr.slice(-300)}`);
    }
  }
}
