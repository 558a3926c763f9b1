// The messages of proto/berth/v1/people.proto, console.proto and guards.proto, as JSON.

export interface Link {
  state: "UNKNOWN" | "OPEN" | "YOURS" | "TAKEN" | "EXPIRED" | "DONE" | "CLOSED";
  reason: string;
  principal: string;
  leftMs: number;
  needsPassword: boolean;
  obstacle: "NONE" | "SENDING" | "SIGN_IN_UNFINISHED" | "NAME_TAKEN";
  asksFirst?: boolean;
  isGuarded: boolean;
  savedAs: string;
  wasDeclined: boolean;
}

export interface Prompt {
  id: number;
  kind: string;
  text: string;
  origin: string;
  value: string;
  options: { label: string; group: string; disabled: boolean }[];
  isQuiet: boolean;
}

export interface Scene {
  tabs: { title: string; origin: string }[];
  active: number;
  canGoBack: boolean;
  canGoForward: boolean;
  loading: boolean;
  editing: string;
  prompt?: Prompt | undefined;
  passkey?: Prompt | undefined;
  url: string;
  place: string;
  suggestions: string[];
  downloads: { name: string; received: number; size?: number }[];
  sending: boolean;
}

export type Ending = "LINK" | "ELSEWHERE" | "HIDDEN";

export interface Update {
  scene?: Scene;
  notice?: string;
  ended?: Ending;
  taken?: number;
  resumed?: { taken: number; place: string };
}

/** Takes a `ViewerMessage`, and says whether it reached the page. */
export type Send = (message: object) => Promise<boolean>;

export interface Session {
  summary: { sessionId: string; name?: string; status: string; pageCount: number; activeUrl: string; browser?: string };
  principal: string;
  control: "agent" | "human" | "paused";
  title: string;
  leftByPerson: boolean;
  lastUsedAtMs: number;
  held?: string;
}

export interface Access {
  id: string;
  principal: string;
  client?: string;
  expiresAtMs?: number;
  lastUsedAtMs?: number;
}

export interface Login {
  principal: string;
  name: string;
  savedAtMs: number;
}

export interface Approval {
  id: string;
  principal: string;
  origin: string;
  reason: string;
  why: string;
  action: string;
  intent: string;
  data: { name: string; value: string }[];
  expiresAtMs: number;
  hasPicture: boolean;
  sessionId: string;
  sessionName: string;
  title: string;
}

export interface Errand {
  id: string;
  sessionId: string;
  reason: string;
  expiresAtMs: number;
}

export interface Permission {
  principal: string;
  sessionId: string;
  origin: string;
}

export interface Ended {
  sessionId: string;
  principal: string;
  name?: string;
  title: string;
  endedAtMs: number;
}

export interface JournalEntry {
  tMs: number;
  principal: string;
  sessionId: string;
  tool: string;
  origin: string;
  outcome: string;
  detail: string;
}

export interface Waiting {
  approvals: Approval[];
  settled: { id: string; said: string; failed: boolean }[];
  errands: Errand[];
}

/** Anyone but the operator gets only what waits, and `personOf`. */
export interface OwnTab {
  id: string;
  url: string;
  title: string;
  principal?: string;
  sessionId?: string;
}

export interface Overview extends Waiting {
  ownBrowser?: { tabs: OwnTab[] };
  personOf: string;
  permissions: Permission[];
  ended: Ended[];
  sessions: Session[];
  logins: Login[];
  access: Access[];
  status: { version: string; egressConnected: boolean; warnings: string[]; browser?: { product: string } };
  memory?: { listenerMb: number; chromeMb: number; availableMb: number; totalMb: number };
}

export interface TimelineEvent {
  tMs: number;
  number: number;
  source: "console" | "network";
  what: string;
  detail: string;
  outcome: string;
  failed: boolean;
  ms?: number;
}

export interface Step {
  number: number;
  tMs: number;
  tool: string;
  text: string;
  url: string;
  title: string;
  requests: { method: string; url: string; status?: number }[];
  picture?: number;
  onlyLooks: boolean;
  error?: string;
}

/** What the cards that wait need, in the console and on a link. */
export interface WaitingDesk {
  ask(call: string, request?: object): Promise<any>;
  sessionOf(id: string): Session | undefined;
  takeOver(sessionId: string): Promise<void>;
}

/** What the parts of the console can do. */
export interface Desk extends WaitingDesk {
  /** Sends a button's command once, after its `question`. `report` gets why it failed, to show beside the button. */
  command(
    source: { button: HTMLButtonElement; question?: string | undefined; report: (words: string) => unknown },
    work: object | (() => Promise<void>),
  ): Promise<void>;
  token(): string;
}
