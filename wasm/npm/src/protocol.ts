// The messages between an engine and its workers.

import type {
  Agenda,
  Analysis,
  CheckRequest,
  Cursor,
  Diagnostic,
  Evaluation,
  ExaminationReport,
  Explanation,
  Fix,
  Graph,
  InductionReport,
  Meaning,
  Move,
  NetAnswer,
  NetPosition,
  NetView,
  Position,
  Progress,
  ProtocolReport,
  Report,
  Symbol,
  Translation,
  TypeReport,
  Verification,
} from "../generated/types.js";
import type { Files, State } from "./api.js";

/** Its one element is 1 once the check should stop. It is shared with the workers where memory can be. */
export type StopFlag = Int32Array;

/** The twin of `Query` in `wasm/src/lib.rs`. */
export type Query =
  | { kind: "analyse" }
  | { kind: "meaning"; cursor: Cursor }
  | { kind: "completions"; cursor: Cursor }
  | { kind: "position"; path: Move[] }
  | { kind: "evaluate"; expressions: string[]; states: State[] };

/** The twin of `Authoring` in `wasm/full/src/authoring.rs`. */
export type Authoring =
  { kind: "explain"; json: string } | { kind: "lint" } | { kind: "fixes" } | { kind: "typeAt"; cursor: Cursor };

export const AUTHORING = ["explain", "lint", "fixes", "typeAt"];

/** What only the full module can do. */
export type Proof =
  | { kind: "certify" }
  | { kind: "prove" }
  | { kind: "induct" }
  | { kind: "typecheck" }
  | { kind: "circuit"; binary: boolean }
  | { kind: "verify"; certificate: Uint8Array; against: string[] };

export type Examine = { kind: "examine" } & Agenda;

/** What the module for TLA+ cannot do. */
export type NetTask = Examine | { kind: "net" } | { kind: "netPosition"; firings: Uint32Array };

/** What only the module for agents can do. The request's `spec` is the protocol's folder. */
export interface ProtocolTask {
  kind: "protocol";
  allowEndless: boolean;
}

export type Task =
  | { kind: "check" }
  | { kind: "graph" }
  | { kind: "pcal"; flags: string[] }
  | Proof
  | NetTask
  | ProtocolTask
  | Query
  | Authoring;

/** The twin of `WithFile` in `wasm/full/src/lib.rs`, with the bytes that come beside it. */
export interface WithFile {
  report: Report;
  failure: string | null;
  file?: Uint8Array<ArrayBuffer>;
}

interface Products {
  check: never;
  certify: WithFile;
  prove: WithFile;
  induct: InductionReport;
  typecheck: TypeReport;
  circuit: WithFile;
  verify: Verification;
  examine: ExaminationReport;
  net: NetView;
  netPosition: NetPosition;
  protocol: ProtocolReport;
  graph: Graph;
  pcal: Translation;
  analyse: Analysis;
  meaning: Meaning | null;
  completions: Symbol[];
  position: Position;
  evaluate: Evaluation[][];
  explain: Explanation;
  lint: Diagnostic[];
  fixes: Fix[];
  typeAt: string | null;
}

/** What a task ends in. Each can end in a report, which says what went wrong. */
export type Outcome<T extends Task> = Report | Products[T["kind"]];

export interface Job<T extends Task = Task> {
  task: T;
  request: CheckRequest;
  files: Files | undefined;
}

/** What a thread needs to join rayon's pool. */
export interface Pool {
  memory: WebAssembly.Memory;
  receiver: number;
}

export type Order =
  | { kind: "lead"; module: WebAssembly.Module; stop: StopFlag; threads: number; shadowStackBytes: number }
  | { kind: "serve"; module: WebAssembly.Module; stop: StopFlag; pool: Pool; shadowStackBytes: number }
  | { kind: "run"; job: Job; stackBytes: number }
  | { kind: "stop" };

export type Notice =
  | { kind: "pool"; pool: Pool }
  | { kind: "progress"; progress: Progress }
  | { kind: "read"; path: string }
  | { kind: "print"; lines: string[] }
  | { kind: "answers"; answers: NetAnswer[] }
  | { kind: "report"; json: string; file: Uint8Array | undefined; memoryBytes: number }
  | { kind: "crash"; reason: string };
