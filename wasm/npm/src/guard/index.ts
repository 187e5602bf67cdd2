/// <reference lib="esnext.disposable" preserve="true" />

// The guard as its user sees it. Every page loads this file, so the rest is in `judge.ts`, which loads on first use.

import type {
  Alternative,
  Decision,
  Diagnostic,
  Grade,
  GradeOptions,
  GuardEvent,
  GuardOptions,
  PolicyOutline,
  State,
  WrapOptions,
} from "../api.js";
import { isString, request, validateOwn } from "../options.js";
import { platform } from "../platform/current.js";
import { compiled } from "../runner.js";
import { noAnswer, refusal, withoutGrade } from "../unanswered.js";

type Judge = typeof import("./judge.js");

const CLOSED = "the guard is closed";
const closed = () => refusal(CLOSED);

/** Why there is no guard. */
export class PolicyError extends Error {
  override name = "PolicyError";

  constructor(readonly diagnostics: Diagnostic[]) {
    const line = (it: Diagnostic) => (it.file ? `${it.file}:${String(it.line)}: ` : "") + it.message;
    super(diagnostics.flatMap((it) => (it.severity === "error" ? line(it) : [])).join("\n"));
  }
}

/** What a wrapped tool rejects with if the guard refuses. Its message is for the agent. */
export class Refusal extends Error {
  override name = "Refusal";

  constructor(
    readonly decision: Decision,
    /** Whether the tool has run, so that it is its outcome that was refused. */
    readonly ran: boolean,
  ) {
    super(decision.message ?? "");
  }
}

/**
 * Holds an agent's tool calls to a policy, which is a TLA+ spec. It answers at once, on the calling thread.
 *
 * A call that cannot be judged, for whatever reason, is refused with a `failure`.
 */
export class Guard {
  /** The policy's actions and rules, and any warnings about it. */
  readonly outline: PolicyOutline;
  #judge: Judge | undefined;
  /** Settles when all wrapped calls so far have ended. */
  #last: Promise<unknown> = Promise.resolve();

  private constructor(judge: Judge, outline: PolicyOutline) {
    this.#judge = judge;
    this.outline = outline;
  }

  /** Rejects with a `PolicyError` if the policy is faulty or the engine cannot be loaded. */
  static async create(options: GuardOptions): Promise<Guard> {
    validateOwn("Guard.create", options, ["policy"], ["files", "config", "library", "constants", "ignore", "timeout"]);
    const { policy, files, ignore, ...rest } = options;
    const { config, library, constants, timeout } = request({ spec: policy, ...rest });
    const wanted = { policy, config, library, constants, ignore: [...(ignore ?? [])], timeout };
    const given = files ? { ...files } : undefined;
    let judge, loaded;
    try {
      const [module, { copy }] = await Promise.all([compiled("single-agents"), import("./copy.js")]);
      judge = copy();
      loaded = await judge.load(module, wanted, given, platform.read);
    } catch (error) {
      throw new PolicyError([noAnswer(`the engine could not start: ${String(error)}`)]);
    }
    if (Array.isArray(loaded)) throw new PolicyError(loaded);
    return new Guard(judge, loaded);
  }

  /** Whether a call may run. It changes nothing. An outcome that is left out may be any, and none may break a rule. */
  ask(event: GuardEvent): Decision {
    return this.#judge?.decide("ask", event) ?? closed();
  }

  /** Takes the step, if it is allowed. A refusal changes nothing. */
  record(event: GuardEvent): Decision {
    return this.#judge?.decide("record", event) ?? closed();
  }

  /** The calls that are allowed now. */
  legal(): Alternative[] {
    return this.#judge?.legal() ?? [];
  }

  /** The states of the policy that fit the calls so far. */
  states(): State[] {
    return this.#judge?.states() ?? [];
  }

  /** Forgets all calls. */
  reset(): void {
    this.#judge?.reset();
  }

  /** Grades each run in a log, from the policy's initial states. It leaves the guard reset. */
  grade(log: string | Uint8Array, options: GradeOptions = {}): Grade[] {
    if (!isString(log) && !(log instanceof Uint8Array)) throw new TypeError("grade() needs a string or a Uint8Array");
    validateOwn("grade", options, [], ["all", "name"]);
    const name = options.name ?? "log";
    return this.#judge?.grade(name, log, options.all ?? false) ?? [withoutGrade(name, CLOSED)];
  }

  /**
   * A function that asks, runs `tool` and records the outcome, or else rejects with a `Refusal`. The tool's first
   * argument is the call's `args`. The wrapped tools of a guard take turns, so one must not wait for another.
   */
  wrap<A extends unknown[], R>(
    action: string,
    tool: (...args: A) => R,
    options: WrapOptions<Awaited<R>> = {},
  ): (...args: A) => Promise<Awaited<R>> {
    if (!isString(action) || typeof tool !== "function") throw new TypeError("wrap() needs a name and a function");
    validateOwn("wrap", options, [], ["ok"]);
    const run = async (args: A): Promise<Awaited<R>> => {
      const [asked, finish] = this.#judge?.propose(action, args[0]) ?? [closed(), closed];
      if (!asked.allowed) throw new Refusal(asked, false);
      const record = (ok: boolean, result?: unknown) => {
        const decision = finish(ok, result);
        if (!decision.allowed) throw new Refusal(decision, true);
      };
      let result, ok;
      try {
        result = await tool(...args);
        ok = options.ok ? options.ok(result) : true;
      } catch (error) {
        record(false);
        throw error;
      }
      // Only `true` is success: plain JavaScript may give a promise, or nothing.
      record((ok as unknown) === true, result);
      return result;
    };
    return (...args) => {
      const turn = this.#last.then(() => run(args));
      this.#last = turn.catch(() => undefined);
      return turn;
    };
  }

  /** Lets go of the engine. Every later call is refused. */
  close(): void {
    this.#judge = undefined;
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
