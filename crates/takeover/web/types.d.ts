// The messages of proto/berth/v1/people.proto, console.proto and guards.proto, as JSON.

export interface Link {
  state: "UNKNOWN" | "OPEN" | "YOURS" | "TAKEN" | "EXPIRED" | "DONE" | "CLOSED";
  reason: string;
  principal: string;
  leftMs: number;
  needsPassword: boolean;
  obstacle: "NONE" | "SENDING" | "SIGN_IN_UNFINISHED" | "NAME_TAKEN";
}

export interface Prompt {
  id: number;
  kind: string;
  text: string;
  origin: string;
  value: string;
  options: { label: string; group: string; disabled: boolean }[];
}

export interface Scene {
  tabs: { title: string; origin: string }[];
  active: number;
  canGoBack: boolean;
  canGoForward: boolean;
  loading: boolean;
  editing: string;
  prompt?: Prompt;
}

export type Ending = "LINK" | "ELSEWHERE" | "HIDDEN";

/** Takes a `ViewerMessage`. */
export type Send = (message: object) => void;

export interface Session {
  summary: { sessionId: string; name?: string; status: string; pageCount: number; activeUrl: string };
  principal: string;
  control: "agent" | "human" | "paused";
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
}

export interface JournalEntry {
  tMs: number;
  principal: string;
  tool: string;
  origin: string;
  outcome: string;
  detail: string;
}

/** A principal's own person gets only the first two. */
export interface Overview {
  approvals: Approval[];
  personOf: string;
  sessions: Session[];
  logins: Login[];
  access: Access[];
  status: { version: string; egressConnected: boolean; warnings: string[]; browser?: { product: string } };
  memory?: { listenerMb: number; chromeMb: number; availableMb: number; totalMb: number };
}

export interface TimelineEvent {
  tMs: number;
  source: "call" | "console" | "network";
  what: string;
  detail: string;
  outcome: string;
  failed: boolean;
  ms?: number;
}

/** What the parts of the console can do. */
export interface Desk {
  ask(call: string, request?: object): Promise<any>;
  command(request: object, question?: string): Promise<void>;
  refresh(): Promise<void>;
  token(): string;
}
