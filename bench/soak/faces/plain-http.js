// The tools under `/v1`. A call whose connection breaks is sent again with the same `Idempotency-Key`.
/** @import {Cable} from "../cable.js" */
/** @import {Face} from "./face.js" */
import { randomUUID } from "node:crypto";
import { CutOff, replyOf } from "./face.js";

/** @implements {Face} */
export class PlainHttp {
  name = "plain HTTP";

  /** @param {Cable} cable */
  constructor(cable) {
    this.cable = cable;
    this.principal = cable.principal;
  }

  /** @type {Face["attempt"]} */
  async attempt(tool, args, ms) {
    const headers = { "idempotency-key": randomUUID() };
    const send = () => this.cable.request("POST", `/v1/tools/${tool}`, args, AbortSignal.timeout(ms), headers);
    try {
      return replyOf((await send()).body);
    } catch (error) {
      if (!(error instanceof CutOff)) throw error;
    }
    const retry = await send();
    const isReplayed = "idempotent-replayed" in retry.headers;
    if (isReplayed) this.cable.findings.count("drop answered again from the first try");
    // A retry that did not reach the listener says nothing of what the first try did.
    if (retry.body.error?.code === "browser_unavailable" && !isReplayed) throw new CutOff(retry.body.error.message);
    return replyOf(retry.body);
  }

  drop() {
    this.cable.cut();
  }

  /** It keeps no connection between calls. */
  async rest() {}
}
