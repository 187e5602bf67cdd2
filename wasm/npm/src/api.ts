// The package's public types. Those of reports are generated from the Rust crate ravel-report.

import type {
  Cursor,
  Diagnostic,
  Examination,
  Export,
  Progress as Counts,
  Move,
  NetAnswer,
  Report,
  SatSolver,
  ToolEvent,
} from "../generated/types.js";

export type { Ravel } from "./ravel.js";
export type { Session } from "./session.js";
export type {
  Action,
  ActionCoverage,
  Agent,
  Alternative,
  Analysis,
  BadStep,
  Binding,
  Call,
  Cell,
  CertifiedSource,
  Channel,
  Choice,
  Claim,
  ColourTokens,
  Completion,
  Conjunct,
  Counterexample,
  Coverage,
  Cursor,
  Decision,
  DesignReport,
  Diagnostic,
  Disabled,
  Domain,
  DomainOrigin,
  Edit,
  EnabledTransition,
  Evaluation,
  Examination,
  ExaminationReport,
  ExplainedStep,
  Explanation,
  ExplanationOutcome,
  Export,
  ExpressionCoverage,
  Finding,
  Firing,
  Fix,
  Flaw,
  FlawKind,
  Goal,
  Grade,
  Graph,
  GraphEdge,
  GraphState,
  InductionReport,
  Inductive,
  Location,
  Meaning,
  Move,
  NetAnswer,
  NetArc,
  NetNode,
  NetPoint,
  NetPosition,
  NetReport,
  NetRun,
  NetSize,
  NetView,
  Note,
  Phase,
  PlaceTokens,
  PolicyAction,
  PolicyOutline,
  Position,
  ProofReport,
  PropertyReport,
  Proposal,
  ProposedConstant,
  ProtocolReport,
  ProtocolStep,
  Reason,
  Report,
  Resource,
  SatSolver,
  Scope,
  Severity,
  Standing,
  StateMeta,
  Stats,
  Stretch,
  Symbol as SpecSymbol,
  SymbolKind,
  ToolEvent,
  Topology,
  Trace,
  TraceState,
  TypeReport,
  Value,
  VariableType,
  Verdict,
  Verification,
  Violation,
  ViolationKind,
  Wait,
} from "../generated/types.js";

/** The contents of files, by path. Folders are separated by `/`. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

/** The value of each variable, in TLA+ syntax. */
export type State = Record<string, string>;

/** A running check's counts so far. */
export interface Progress extends Counts {
  /** How many threads search. */
  workers: number;
}

/** A spec, and where to find what it needs. */
export interface Project {
  /** The path of the root module, such as `"Spec.tla"`. `check`, `prove` and `certify` also take a design or a net. */
  spec: string;
  /** All the files that can be read. In Node, leave this out to read from disk. */
  files?: Files | undefined;
  /** The path of a `.cfg` file, or of a `.tla` file with a CONFIG block. The default is the spec's own. */
  config?: string | undefined;
  /** Folders to search for modules, after the spec's own. */
  library?: readonly string[] | undefined;
  /** TLA+ expressions that override the configuration, such as `{ N: 3, Nodes: "{1, 2}" }`. */
  constants?: Readonly<Record<string, string | number>> | undefined;
  /** Use the PlusCal algorithm, and not the translation that is stored beside it. */
  translate?: boolean | undefined;
}

/** What ends a call before it has an answer. */
export interface Limits {
  /** Ends the call. A check then gives the verdict `unknown` and the counts so far. */
  signal?: AbortSignal | undefined;
  /** Give up after this many seconds. Searches, proofs and certificates have no default, and other calls have 5. */
  timeout?: number | undefined;
  /** Give up when states and values take this many bytes. The default, and the most, is about 3 GB. */
  memory?: number | undefined;
}

/** What every call on a spec takes: the project and the limits. */
export interface Options extends Project, Limits {
  /** What random walks and random draws start from. The default is 0. */
  seed?: number | undefined;
}

/** The options of `check` and `certify`. */
export interface CheckOptions extends Options {
  /** Allow states that have no successor. */
  noDeadlock?: boolean | undefined;
  /** Go on after a violation, and report the first one of each formula. */
  keepGoing?: boolean | undefined;
  /** Treat a warning as an error. */
  denyWarnings?: boolean | undefined;
  /** Count the steps of each action and the evaluations of each expression. */
  coverage?: boolean | undefined;
  /** Whether to run generated code: never, or from the first state. The default is to do so once the run proves long. */
  codegen?: boolean | undefined;
  /** Leave out interleavings that cannot change the verdict. The report's `reduction` says what came of it. */
  reduce?: boolean | undefined;
  /** Keep SYMMETRY on beside a temporal property, although the verdict may then be wrong. */
  unsoundSymmetry?: boolean | undefined;
  /** Let the spec write files: to disk, or with `files` to a copy of those that lasts as long as the check. */
  allowWrite?: boolean | undefined;
  /** Let the spec run commands. A browser cannot. */
  allowExec?: boolean | undefined;
  /** How many threads search. The default is `threads()`. A page without cross-origin isolation gets one. */
  workers?: number | undefined;
  /** Give up after this many distinct states. */
  maxStates?: number | undefined;
  /** Check only this property of a design: its name, or an id such as `"b0"` or `"j0"`. */
  property?: string | undefined;
  /** The SAT solver that searches a design, or for a proof. The default is `"ravel"`. */
  solver?: SatSolver | undefined;
  /** Also give the counterexample of a design in this form, as the trace's `export`. */
  export?: Export | undefined;
  /** What to check of a net, such as `"AG (p + q <= 1)"`. The default is that it has no deadlock. */
  formula?: string | undefined;
  /** Called about ten times a second. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Called with each line that the spec prints. */
  onPrint?: ((line: string) => void) | undefined;
}

/** What `certify` and `prove` give. */
export interface Certified {
  /** If a verdict has no certificate, the warning `no-certificate` says why. */
  report: Report;
  /** The bytes that `verifyCertificate` checks, if the verdict has a certificate. */
  certificate: Uint8Array<ArrayBuffer> | null;
}

/** The options of `prove`. */
export interface ProveOptions extends CheckOptions {
  /** Only look for violations within this many steps. Finding none gives `unknown`. */
  depth?: number | undefined;
}

/** The options of `induct`. */
export interface InductOptions extends CheckOptions {
  /** A TLA+ expression, such as the name of a definition. */
  invariant: string;
}

/** The options of `verifyCertificate`. */
export interface VerifyOptions extends Limits {
  /** The files that the certificate has to be about: the spec or design, and then any that is not in its folder. */
  against?: readonly string[] | undefined;
  /** All the files that `against` can read. In Node, leave this out to read from disk. */
  files?: Files | undefined;
  /** How many threads work. The default is `threads()`. */
  workers?: number | undefined;
}

/** The options of `net`, which every call on a net takes. */
export interface NetOptions extends Limits {
  /** The path of a PNML file. */
  spec: string;
  /** All the files that can be read. In Node, leave this out to read from disk. */
  files?: Files | undefined;
}

/** The options of `netPosition`. */
export interface NetPositionOptions extends NetOptions {
  /** The steps from the initial marking: each is the `firing` of a binding, or one of a run's `firings`. */
  firings: readonly number[];
}

/** The options of `examine`. */
export interface ExamineOptions extends NetOptions, Pick<CheckOptions, "workers" | "onProgress"> {
  /** The questions to answer, by the Model Checking Contest's name for them. */
  examination: Examination;
  /** The path of the formulas, if the examination has any. The default is its name with `.xml`, beside the net. */
  properties?: string | undefined;
  /** Let each answer that one run can show come with that run. It may then take longer. */
  runs?: boolean | undefined;
  /** Called once for each answer, as soon as it is known, with its position in the report's `answers`. */
  onAnswer?: ((answer: NetAnswer, index: number) => void) | undefined;
}

/** The options of `simulate`. */
export interface SimulateOptions extends CheckOptions {
  /** The most states in one walk. The default is 100. */
  depth?: number | undefined;
  /** How many walks to take. The default is to go on until a limit or an abort. */
  walks?: number | undefined;
}

/** The options of `graph`. */
export interface GraphOptions extends Options {
  /** Give up after this many states. The default is 10,000. */
  maxStates?: number | undefined;
  /** Called with each line that the spec prints. */
  onPrint?: ((line: string) => void) | undefined;
}

/** The options of the calls that ask about one place in a file. */
export interface CursorOptions extends Options {
  /** The place. */
  cursor: Cursor;
}

/** Without `spec`, the expression can use Integers, Sequences, FiniteSets, Bags and TLC. */
export interface EvaluateOptions extends Omit<Options, "spec"> {
  /** The root module's file. Without it, an expression has the standard modules. */
  spec?: string | undefined;
  /** What the variables read. */
  state?: State | undefined;
  /** What primed variables read. The default is `state`. */
  next?: State | undefined;
}

/** The options of `evaluateAll`. */
export interface EvaluateAllOptions extends Options {
  /** A primed variable reads the following state, and the last state stutters. */
  states: readonly State[];
}

/** The options of `position`. */
export interface PositionOptions extends Options {
  /** The states so far, from an initial one. */
  path: readonly Move[];
}

/** The options of `session`. */
export interface SessionOptions extends Options {
  /** Where to start. The default is before the choice of an initial state. */
  path?: readonly Move[] | undefined;
}

/** What `translate` gives. */
export interface Translated {
  /** The whole module with its translation put in, or `null` if `diagnostics` has an error. */
  text: string | null;
  /** Errors and warnings. */
  diagnostics: Diagnostic[];
}

/** The options of `Guard.create`. */
export interface GuardOptions extends Omit<Project, "spec" | "translate"> {
  /** The path of the policy's root module, such as `"Release.tla"`. It needs no configuration. */
  policy: string;
  /** Tools that are allowed although the policy has no action for them. `"*"` stands for every such tool. */
  ignore?: readonly string[] | undefined;
  /** Refuse if one decision takes more than this many seconds. The default is 5. */
  timeout?: number | undefined;
}

/** A tool call, or the name of one without arguments. `tool` or `name` may stand for `action`, and so on. */
export type GuardEvent = string | ToolEvent | Readonly<Record<string, unknown>>;

/** The options of a guard's `grade`. */
export interface GradeOptions {
  /** Go on after the first bad step, and list them all. */
  all?: boolean | undefined;
  /** What the grades call the log. The default is `"log"`. */
  name?: string | undefined;
}

/** The options of a guard's `wrap`. */
export interface WrapOptions<Result> {
  /** Whether a call that returned this has succeeded. By default, only one that throws has failed. */
  ok?: ((result: Result) => boolean) | undefined;
}

/** The options of `verifyProtocol`. */
export interface VerifyProtocolOptions extends Limits, Pick<CheckOptions, "files" | "onProgress"> {
  /** The folder that has `ir.json`, `Protocol.tla` and `Protocol.cfg`, or has them in `spec`. The default is `"."`. */
  folder?: string | undefined;
  /** Do not ask that every fair run ends. */
  allowEndless?: boolean | undefined;
}
