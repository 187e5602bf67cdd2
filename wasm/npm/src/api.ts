// The package's public types. Those of reports are generated from the Rust crate ravel-report.

import type { Progress, Report } from "../generated/types.js";

export type {
  ActionCoverage,
  Coverage,
  Diagnostic,
  ExpressionCoverage,
  Finding,
  Location,
  Note,
  Phase,
  Progress,
  Report,
  Scope,
  Severity,
  StateMeta,
  Stats,
  Trace,
  TraceState,
  Value,
  Verdict,
  Violation,
  ViolationKind,
} from "../generated/types.js";

/** The contents of files, by path. Folders are separated by `/`. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

export interface CheckOptions {
  /** The path of the root module, such as `"DieHard.tla"`. */
  spec: string;
  /** All the files that the check can read. In Node, leave this out to read from disk. */
  files?: Files | undefined;
  /** The path of a `.cfg` file, or of a `.tla` file with a CONFIG block. The default is the spec's own. */
  config?: string | undefined;
  /** Folders to search for modules, after the spec's own. */
  library?: readonly string[] | undefined;
  /** TLA+ expressions that override the configuration, such as `{ N: 3, Nodes: "{1, 2}" }`. */
  constants?: Readonly<Record<string, string | number>> | undefined;
  /** Allow states that have no successor. */
  noDeadlock?: boolean | undefined;
  /** Go on after a violation, and report the first one of each formula. */
  keepGoing?: boolean | undefined;
  /** Check the PlusCal algorithm, and not the translation that is stored beside it. */
  translate?: boolean | undefined;
  /** Treat a warning as an error. */
  denyWarnings?: boolean | undefined;
  /** Count the steps of each action and the evaluations of each expression. */
  coverage?: boolean | undefined;
  /** Keep SYMMETRY on beside a temporal property, although the verdict may then be wrong. */
  unsoundSymmetry?: boolean | undefined;
  /** Let the spec write files: to disk, or with `files` to a copy of those that lasts as long as the check. */
  allowWrite?: boolean | undefined;
  /** Let the spec run commands. A browser cannot. */
  allowExec?: boolean | undefined;
  /** What random walks and random draws start from. The default is 0. */
  seed?: number | undefined;
  /** Take `walks` random walks (by default, until stopped) of at most `depth` states (by default, 100). */
  simulation?: { depth?: number | undefined; walks?: number | undefined } | undefined;
  /** How many threads search. The default is one for each core. A page without cross-origin isolation gets one. */
  workers?: number | undefined;
  /** Give up after this many seconds. */
  timeout?: number | undefined;
  /** Give up after this many distinct states. */
  maxStates?: number | undefined;
  /** Give up when states and values take this many bytes. The default, and the most, is about 3 GB. */
  memory?: number | undefined;
  /** Ends the check with the verdict `unknown` and the counts so far. */
  signal?: AbortSignal | undefined;
  /** Called about ten times a second. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Called with each line that the spec prints. */
  onPrint?: ((line: string) => void) | undefined;
}

/**
 * Explores every reachable state of a spec in background workers, and checks its properties.
 *
 * A faulty spec, a limit, an abort and a crash all give a report. The promise rejects only if an option is invalid or
 * a callback throws.
 */
export type Check = (options: CheckOptions) => Promise<Report>;
