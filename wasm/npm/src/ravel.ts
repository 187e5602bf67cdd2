// The public calls: each checks its options, and makes a job of them.

import type {
  Analysis,
  Certified,
  CheckOptions,
  CursorOptions,
  Diagnostic,
  Evaluation,
  EvaluateAllOptions,
  EvaluateOptions,
  ExaminationReport,
  ExamineOptions,
  Explanation,
  Finding,
  Fix,
  Graph,
  GraphOptions,
  InductionReport,
  InductOptions,
  Meaning,
  NetOptions,
  NetPosition,
  NetPositionOptions,
  NetView,
  Options,
  Position,
  PositionOptions,
  ProtocolReport,
  ProveOptions,
  Report,
  SessionOptions,
  SimulateOptions,
  SpecSymbol,
  State,
  Trace,
  Translated,
  TypeReport,
  Verification,
  VerifyOptions,
  VerifyProtocolOptions,
} from "./api.js";
import type { CheckRequest } from "../generated/types.js";
import { examine } from "./examine.js";
import {
  isList,
  isObject,
  isString,
  request,
  validate,
  validateNet,
  validateOwn,
  validateProve,
  validateVerify,
} from "./options.js";
import type { Outcome, Task, WithFile } from "./protocol.js";
import { Runner } from "./runner.js";
import { Session } from "./session.js";
import {
  INTERRUPTED,
  isReport,
  noAnswer,
  unknown,
  withoutClaim,
  withoutExplanation,
  withoutInduction,
  withoutTypes,
  withoutVerdict,
} from "./unanswered.js";
import { verify } from "./verify.js";

const QUERY_SECONDS = 5;

/**
 * An engine in background workers, which start on first use and again after a crash. Calls take turns, in order.
 *
 * A faulty spec, a limit, an abort and a crash all give a result that says so. A promise rejects only if an option is
 * invalid or a callback throws.
 */
export class Ravel {
  readonly #runner = new Runner();

  /** Explores every reachable state of a spec, a design or a net, and checks its properties. */
  async check(options: CheckOptions): Promise<Report> {
    validate("check", options);
    return this.#run({ kind: "check" }, options);
  }

  /** Checks a spec, a design or a net, and gives a certificate for the verdict. */
  async certify(options: CheckOptions): Promise<Certified> {
    validate("certify", options);
    return certified(await this.#run({ kind: "certify" }, options));
  }

  /** Checks a spec symbolically. `holds` comes with an inductive invariant, and a certificate that has been checked. */
  async prove(options: ProveOptions): Promise<Certified> {
    validateProve(options);
    return certified(await this.#run({ kind: "prove" }, options, { depth: options.depth ?? undefined }));
  }

  /** Says whether an invariant is inductive and implies the configuration's goals, conjunct by conjunct. */
  async induct(options: InductOptions): Promise<InductionReport> {
    validate("induct", options, ["spec", "invariant"]);
    const outcome = await this.#run({ kind: "induct" }, options, { invariant: options.invariant });
    return isReport(outcome) ? withoutInduction(outcome) : outcome;
  }

  /** Infers the type and the finite domain of each variable. */
  async typecheck(options: Options): Promise<TypeReport> {
    validate("typecheck", options);
    const outcome = await this.#ask({ kind: "typecheck" }, options);
    return isReport(outcome) ? withoutTypes(outcome) : outcome;
  }

  /** Says whether a certificate proves its claim, without any search. */
  async verifyCertificate(certificate: Uint8Array, options: VerifyOptions = {}): Promise<Verification> {
    validateVerify(options);
    if (!(certificate instanceof Uint8Array)) return withoutClaim("unreadable", "it is not a Uint8Array");
    return verify(this.#runner, certificate, options);
  }

  /** Checks the properties along random walks. This can find a violation, but never gives `holds`. */
  async simulate(options: SimulateOptions): Promise<Report> {
    validate("simulate", options, ["spec"], ["depth", "walks"]);
    const simulation = { depth: options.depth ?? null, walks: options.walks ?? null };
    return this.#run({ kind: "check" }, options, { simulation });
  }

  /** All states and steps of a small model. A report, which has a `verdict`, says why there is no graph. */
  async graph(options: GraphOptions): Promise<Graph | Report> {
    validate("graph", options);
    return this.#ask({ kind: "graph" }, options, null);
  }

  /** Runs one examination of the Model Checking Contest on a net. Answers that are known outlast a limit or an abort. */
  async examine(options: ExamineOptions): Promise<ExaminationReport> {
    validateNet("examine", options, ["examination"], ["properties", "runs", "workers", "onAnswer", "onProgress"]);
    const { examination, properties, runs, files } = options;
    const task = { kind: "examine" as const, examination, properties: properties ?? null, runs: runs ?? false };
    return examine(this.#runner, { task, request: request(options), files: files ? { ...files } : undefined }, options);
  }

  /** The places, transitions and arcs of a net. A report, which has a `verdict`, says why it cannot be read. */
  async net(options: NetOptions): Promise<NetView | Report> {
    validateNet("net", options);
    return this.#ask({ kind: "net" }, options);
  }

  /** The tokens after some firings, and what can fire next. A report, which has a `verdict`, says what is wrong. */
  async netPosition(options: NetPositionOptions): Promise<NetPosition | Report> {
    validateNet("netPosition", options, ["firings"]);
    return this.#ask({ kind: "netPosition", firings: Uint32Array.from(options.firings) }, options);
  }

  /** Verifies a protocol by which agents coordinate, and tells a flaw in the protocol's terms. */
  async verifyProtocol(options: VerifyProtocolOptions): Promise<ProtocolReport> {
    validateOwn(
      "verifyProtocol",
      options,
      [],
      ["folder", "files", "allowEndless", "timeout", "memory", "signal", "onProgress"],
    );
    const { folder, allowEndless, ...rest } = options;
    const task = { kind: "protocol" as const, allowEndless: allowEndless ?? false };
    const outcome = await this.#run(task, { spec: folder ?? "", ...rest });
    return "flaw" in outcome ? outcome : withoutVerdict(outcome);
  }

  /** Finds the mistakes and the names in a spec and its configuration, without checking it. */
  async parse(options: Options): Promise<Analysis> {
    validate("parse", options);
    const outcome = await this.#ask({ kind: "analyse" }, options);
    if (!isReport(outcome)) return outcome;
    return { module: null, diagnostics: [noAnswer(outcome.reason)], symbols: [], translation: null, proposal: null };
  }

  /** Says why a counterexample is one: that of a report, of one of its `further` findings, or an ITF trace. */
  async explain(counterexample: Report | Finding | Trace, options: Options): Promise<Explanation> {
    if (!isObject(counterexample)) throw new TypeError("explain()'s first argument must be a report or a trace");
    validate("explain", options);
    const outcome = await this.#ask({ kind: "explain", json: JSON.stringify(counterexample) }, options);
    return isReport(outcome) ? withoutExplanation(outcome) : outcome;
  }

  /** Warnings about what is legal, but probably not meant. There are none if the spec has errors. */
  async lint(options: Options): Promise<Diagnostic[]> {
    validate("lint", options);
    const outcome = await this.#ask({ kind: "lint" }, options);
    return isReport(outcome) ? [noAnswer(outcome.reason)] : outcome;
  }

  /** The edits that would mend a spec's errors and warnings. */
  async fixes(options: Options): Promise<Fix[]> {
    validate("fixes", options);
    const outcome = await this.#ask({ kind: "fixes" }, options);
    return isReport(outcome) ? [] : outcome;
  }

  /** The inferred type of the name at a cursor. */
  async typeAt(options: CursorOptions): Promise<string | null> {
    validate("typeAt", options, ["spec", "cursor"]);
    const outcome = await this.#ask({ kind: "typeAt", cursor: { ...options.cursor } }, options);
    return isReport(outcome) ? null : outcome;
  }

  /** Translates a module's PlusCal algorithm. It writes no file. */
  async translate(options: Options): Promise<Translated> {
    validate("translate", options);
    const outcome = await this.#ask({ kind: "pcal", flags: ["-nocfg", "-noold"] }, options);
    if (!isReport(outcome)) return { text: outcome.text, diagnostics: outcome.warnings };
    return { text: null, diagnostics: outcome.verdict === "error" ? outcome.diagnostics : [noAnswer(outcome.reason)] };
  }

  /** What the name at a cursor means, and where it is defined. */
  async meaning(options: CursorOptions): Promise<Meaning | null> {
    validate("meaning", options, ["spec", "cursor"]);
    const outcome = await this.#ask({ kind: "meaning", cursor: { ...options.cursor } }, options);
    return isReport(outcome) ? null : outcome;
  }

  /** Every name that is in scope at a cursor. */
  async completions(options: CursorOptions): Promise<SpecSymbol[]> {
    validate("completions", options, ["spec", "cursor"]);
    const outcome = await this.#ask({ kind: "completions", cursor: { ...options.cursor } }, options);
    return isReport(outcome) ? [] : outcome;
  }

  /** The value of an expression: by itself, among a spec's definitions, or in one of its states. */
  async evaluate(expression: string, options: EvaluateOptions = {}): Promise<Evaluation> {
    if (!isString(expression)) throw new TypeError("evaluate()'s first argument must be an expression, as a string");
    validate("evaluate", options, [], ["state", "next"]);
    const { state, next, spec } = options;
    if (next && !state) throw new TypeError(`evaluate()'s option "next" needs "state" as well`);
    const states = state ? [state, ...(next ? [next] : [])] : [];
    const rows = await this.#evaluate([expression], states, { ...options, ...(spec ? { spec } : scratch(options)) });
    return rows[0]?.[0] as Evaluation;
  }

  /** The value of each expression in each state, as `result[state][expression]`. With no states there is one row. */
  async evaluateAll(expressions: readonly string[], options: EvaluateAllOptions): Promise<Evaluation[][]> {
    if (!isList(expressions, isString)) {
      throw new TypeError("evaluateAll()'s first argument must be an array of expressions, as strings");
    }
    validate("evaluateAll", options, ["spec", "states"]);
    return this.#evaluate([...expressions], options.states, options);
  }

  /** Where a path leads, and which steps can follow. The empty path leads to the choice of an initial state. */
  async position(options: PositionOptions): Promise<Position> {
    validate("position", options, ["spec", "path"]);
    const path = options.path.map(({ action, state }) => ({ action, state: { ...state } }));
    const outcome = await this.#ask({ kind: "position", path }, options);
    if (!isReport(outcome)) return outcome;
    const diagnostics = [noAnswer(outcome.reason)];
    return { trace: { vars: [], states: [] }, choices: [], more: false, disabled: [], violated: [], diagnostics };
  }

  /** Starts going through a spec by hand. The signal is for the start alone, and the other options last. */
  async session(options: SessionOptions): Promise<Session> {
    validate("session", options, ["spec"], ["path"]);
    const { path, signal, ...rest } = options;
    const lasting = { ...rest, files: rest.files && { ...rest.files } };
    return new Session(this, lasting, await this.position({ ...lasting, signal, path: path ?? [] }));
  }

  /** Ends the workers, and interrupts every call that is running or waiting. A later call starts them again. */
  close(): void {
    this.#runner.close();
  }

  async #evaluate(expressions: string[], given: readonly State[], options: Options): Promise<Evaluation[][]> {
    const states = given.map((state) => ({ ...state }));
    const outcome = await this.#ask({ kind: "evaluate", expressions, states }, options);
    if (!isReport(outcome)) return outcome;
    const row = () => expressions.map(() => ({ text: null, value: null, error: noAnswer(outcome.reason) }));
    return Array.from({ length: Math.max(states.length, 1) }, row);
  }

  /** Only a check has counts to wait for. Here an abort answers at once, and the engine stops in the background. */
  #ask<T extends Task>(task: T, options: Options, seconds: number | null = QUERY_SECONDS): Promise<Outcome<T>> {
    const { signal, timeout } = options;
    return new Promise((resolve, reject) => {
      const abort = () => {
        resolve(unknown(INTERRUPTED));
      };
      signal?.addEventListener("abort", abort);
      this.#run(task, options, { timeout: timeout ?? seconds })
        .finally(() => signal?.removeEventListener("abort", abort))
        .then(resolve, reject);
    });
  }

  /** The job may have to wait, so it holds copies of what the caller can change. */
  #run<T extends Task>(task: T, options: CheckOptions, changes?: Partial<CheckRequest>): Promise<Outcome<T>> {
    const { files, signal, onProgress, onPrint } = options;
    const job = { task, request: { ...request(options), ...changes }, files: files ? { ...files } : undefined };
    return this.#runner.run(job, { signal, onProgress, onPrint });
  }
}

function certified(outcome: Report | WithFile): Certified {
  if (isReport(outcome)) return { report: outcome, certificate: null };
  return { report: outcome.report, certificate: outcome.file ?? null };
}

/** A module for an expression that comes without one. It declares the constants and variables that have values. */
function scratch({ files, constants, state }: EvaluateOptions): Pick<Options, "spec" | "files"> {
  const lines = [
    "---- MODULE Scratch ----",
    "EXTENDS Integers, Sequences, FiniteSets, Bags, TLC",
    ...Object.keys(constants ?? {}).map((name) => `CONSTANT ${name}`),
    ...Object.keys(state ?? {}).map((name) => `VARIABLE ${name}`),
    "====",
  ];
  return { spec: "Scratch.tla", files: { ...files, "Scratch.tla": lines.join("\n") } };
}
