// What a soak did, and what went wrong in it.

/** Each is a row of the report, whose target is none. */
export const FAULTS = {
  lostLogin: "Logins lost",
  lostSession: "Sessions lost, or back after closing",
  twice: "Actions done twice",
  notDone: "Actions reported as done that were not",
  done: "Actions reported as not sent that were done",
  unanswered: "Calls without an answer in time",
  stuck: "Agents that could not get back to work",
  strayData: "Data in the wrong session",
  wrongMock: "Mocks lost, or back after clearing",
  badFile: "Project files that were not whole, or not as reported",
  badSignature: "Passkeys lost, and wrong signatures or counters",
  lentTab: "Tabs of the person's that were closed, moved, or read after a loan",
  stillHung: "Hung processes that were not replaced",
  oddError: "Errors without a documented code",
  crash: "Panics, and programs that ended unasked",
  leftFiles: "Folders left by closed sessions, and files left in a project",
};

export class Findings {
  /** @type {{kind: keyof typeof FAULTS, what: string}[]} */
  faults = [];
  /** Every call, kill and fault, in order. @type {string[]} */
  trace = [];
  longestOverrunMs = 0;
  /** @type {Map<string, number>} */
  #counts = new Map();
  #began = performance.now();

  /** @param {string} what */
  log(what) {
    const line = `${((performance.now() - this.#began) / 1000).toFixed(1)} s: ${what}`;
    this.trace.push(`${new Date().toISOString()} ${line}`);
    return line;
  }

  /**
   * @param {keyof typeof FAULTS} kind
   * @param {string} what
   */
  fault(kind, what) {
    this.faults.push({ kind, what: this.log(`FAULT ${what}`) });
    console.error(this.faults.at(-1)?.what);
  }

  /** @param {string} name */
  count(name) {
    this.#counts.set(name, this.total(name) + 1);
  }

  /** @param {string} name */
  total(name) {
    return this.#counts.get(name) ?? 0;
  }

  /** Such as "3 renderer, 1 browser" for the counts "kill renderer" and "kill browser". @param {string} group */
  breakdown(group) {
    const counts = [...this.#counts].filter(([name]) => name.startsWith(`${group} `)).sort((a, b) => b[1] - a[1]);
    return counts.map(([name, count]) => `${count} ${name.slice(group.length + 1)}`).join(", ") || "none";
  }
}
