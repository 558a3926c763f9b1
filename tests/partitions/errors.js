// Judges each error that a caller gets: it must be one that the present fault explains, and name that cause.

/** What an error may say of each part that a fault takes away. */
export const CAUSES = {
  node: /\bnodes?\b/i,
  database: /\bdatabase\b/i,
  s3: /\bblob store at s3:/,
};

/** Any other code, such as `no_such_session` or `unauthorized`, would mislead the caller. `/files` gives only a status. */
const CODES_OF_A_FAULT = ["browser_unavailable", "result_uncertain", "timeout", "HTTP 503"];

export class Errors {
  /** The keys of `CAUSES` that the present fault can show as. With none, no call may fail. */
  causes = [];

  constructor(record) {
    this.record = record;
  }

  /** Takes an error that Berth answered. A command's has no code. */
  answered(what, { code, message }) {
    this.record.count(`Errors: ${code ?? "of commands"}`);
    const hasFittingCode = code === undefined || CODES_OF_A_FAULT.includes(code);
    if (hasFittingCode && this.causes.some((cause) => CAUSES[cause].test(message))) return;
    const wanted = this.causes.length ? `An error does not name the cause (${this.causes.join(" or ")})` : "A call failed";
    this.record.violation(`${wanted}: ${what}: ${code ?? "error"}: ${message}`);
  }

  /** Takes a result in which the page could not reach the shop, as when its node is fenced. */
  pageFailed(what) {
    this.record.count("Results of a page without network");
    if (!this.causes.includes("database")) this.record.violation(`A page had no network, though no lease was in doubt: ${what}`);
  }

  /** Takes a request that got no answer, which only a node that is gone or the client's own timeout may cause. */
  unanswered(what, node, { failure, isTimeout }) {
    this.record.count("Requests without an answer");
    if (!node.wasGone && !isTimeout) this.record.violation(`A running node gave no answer: ${what}: ${failure}`);
  }
}
