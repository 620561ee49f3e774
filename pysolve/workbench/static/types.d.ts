// The JSON interface, as interface.py and views.py write it.

export interface Rules {
  name: string;
  text: string;
  format?: string | null;
  params?: Record<string, string>;
  set?: Record<string, string>;
  state?: string | null;
  turn?: string | null;
  convention?: string | null;
}

export interface Start {
  host: "local" | "static";
  games: Rules[];
  examples: (Rules & { about: string })[];
  after?: string[];
}

/** What survives a reload. The first `step` of `moves` are played, and the rest can be redone. */
export interface Work {
  version: number;
  rules: Rules;
  moves: string[];
  step: number;
  /** False for rules from a link, until the user agrees to run them. */
  trusted: boolean;
  /** The game that the host was started with, when this was saved. */
  basis: string;
}

export interface Fault {
  message: string;
  hint?: string | null;
  line?: number | null;
  column?: number | null;
  moves?: string[] | null;
}

export interface Move {
  name: string;
  squares: [number, number][];
  odds: string | null;
}

export interface Position {
  players: string[];
  to_move: string | null;
  ending: string | null;
  chance: boolean;
  text: string;
  board: { rows: string[][]; svg: string } | null;
  moves: Move[];
  omitted: number;
  parameters: Record<string, string>;
  notes: string[];
  warnings: string[];
}

export interface Verdict {
  tone: "win" | "loss" | "draw";
  label: string;
  /** 0 for the best moves. */
  rank: number;
}

export interface Values {
  status: string;
  summary: string;
  work: string;
  moves: Record<string, Verdict>;
}

export interface Step {
  goal: string;
  holds: boolean;
  kind: string;
  file: string | null;
  line: number | null;
  bindings: Record<string, string>;
  reason: string | null;
  omitted: number;
  steps: Step[];
}

export interface TreeNode {
  path: string;
  kind: "max" | "min" | "leaf";
  move: string | null;
  value: string | null;
  children: TreeNode[];
}

export interface Practice {
  tree: TreeNode;
  marks: { path: string; field: string; ok: boolean; says: string }[];
  left: number;
  done: boolean;
}

export interface Message {
  progress?: string;
  answer?: any;
  error?: Fault;
}

/** Sends a request and hears each message. It rejects if the signal aborts it. */
export type Host = (request: object, hear: (message: Message) => void, signal: AbortSignal) => Promise<void>;

/** What each panel may do. */
export interface Bench {
  work(): Work;
  /** Asks about the current position. Null if that failed, was stopped, or the position has changed since. */
  ask(question: string, doing: string, details?: object, failed?: (fault: Fault) => void): Promise<any>;
  go(moves: string[], step?: number): void;
  light(lines: number[], failed?: boolean): void;
  card(fault: Fault, kind?: string): HTMLElement;
  show(tab: string): void;
}
