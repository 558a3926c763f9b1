// `berth-do`, with one process for each call.
/** @import {ChildProcess} from "node:child_process" */
/** @import {World} from "../agent.js" */
/** @import {Face} from "./face.js" */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { CutOff, replyOf } from "./face.js";

/** @implements {Face} */
export class Shell {
  name = "berth-do";
  principal = "owner";
  /** @type {ChildProcess | undefined} */
  #running;

  /**
   * @param {string} project
   * @param {World} world
   */
  constructor(project, world) {
    this.project = project;
    this.world = world;
  }

  /** @type {Face["attempt"]} */
  async attempt(tool, args, ms) {
    const { berth, findings, killer } = this.world;
    const flags = Object.entries(args).flatMap(([name, value]) =>
      value === undefined ? [] : `--${name}=${typeof value === "string" ? value : JSON.stringify(value)}`,
    );
    const options = { cwd: this.project, env: berth.env, signal: AbortSignal.timeout(ms) };
    const child = (this.#running = spawn(`${berth.bin}/berth-do`, [tool, "--json", ...flags], options));
    const [output, errors, [, signal]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    if (child.killed || killer.strikes.some(({ pid }) => pid === child.pid)) throw new CutOff("berth-do was killed.");
    if (signal || errors.includes("panicked")) findings.fault("crash", `berth-do panicked or got ${signal}: ${errors.slice(-300)}`);

    const reply = replyOf(JSON.parse(output));
    const picture = reply.text.match(/The picture is in (.+)/)?.[1];
    if (picture?.startsWith(`${berth.env.TMPDIR}/`)) await rm(picture);
    return reply;
  }

  drop() {
    this.#running?.kill("SIGKILL");
  }

  /** No process of it runs between calls. */
  async rest() {}
}
