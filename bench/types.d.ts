import type { Arena } from "./lib/arena.js";
import type { Installation } from "./lib/installation.js";
import type { Site } from "./lib/site.js";

/** What a contestant is started with. */
export interface Launch {
  /** Its own empty directory: its home, and where its temporary files go. */
  dir: string;
  /** Its whole environment. */
  env: Record<string, string>;
  chrome: string;
  viewport: { width: number; height: number };
  berthBin: string;
  site: Site;
}

/** A running contestant with one blank page. Each method is one call, and throws if that call fails. */
export interface Driver {
  navigate(url: string): Promise<unknown>;
  /** The whole page, text included, in as many results as that takes. */
  snapshot(): Promise<string[]>;
  /** The floor's: the names in the accessibility tree, which is what peers make their snapshots of. */
  tree?(): Promise<string[]>;
  /** Finds a control in a snapshot, without a call. */
  ref(snapshot: string, role: string, name: string): string | undefined;
  fill(ref: string, text: string): Promise<unknown>;
  click(ref: string): Promise<unknown>;
  /** A click that loads another page, for a contestant that has to be told so. */
  submit?(ref: string): Promise<unknown>;
  /** Text that contains the value. A promise is awaited. */
  evaluate(expression: string): Promise<string>;
  /** A PNG of the viewport. */
  screenshot(): Promise<Buffer>;
  /** Loads a page in one more session, which shares no cookies with the others. */
  openAnother(url: string): Promise<unknown>;
  /** Instead of `navigate`, for a contestant that has to be started another way to have several sessions. */
  openFirst?(url: string): Promise<unknown>;
  tools?(): Promise<object[]>;
  /** The floor's: loads a page in a new context, and gives the value of a script there. */
  visitAfresh?(url: string, expression: string): Promise<unknown>;
  /** The floor's and Berth's: gives the file's path once all of it is flushed to disk. */
  download?(url: string): Promise<string>;
  /** Berth's. */
  installation?: Installation;
  stop(): Promise<unknown>;
}

export interface Contestant {
  /** For `--contestants`. */
  id: string;
  title: string;
  /** A `bound` is only shown: no target goes by it. */
  kind: "berth" | "peer" | "floor" | "bound";
  /** Its npm package, whose version the report names. */
  package?: string;
  start(launch: Launch): Promise<Driver>;
}

/** A row of the report. Less is better. */
export interface Measure {
  title: string;
  /** Its title in the chart, which leaves out rows that have none. */
  headline?: string;
  /** The most that Berth's median may be: a number, or a multiple of the floor's or the best peer's. */
  targets?: { atMost: number; times?: "floor" | "best peer" }[];
  /** Meeting one of the targets is enough. */
  anyTarget?: boolean;
  /** Shown only with `--detail`. */
  detail?: boolean;
}

export interface Benchmark {
  /** For the command line. */
  id: string;
  rounds: number;
  run(arena: Arena, rounds: number): Promise<void>;
}
