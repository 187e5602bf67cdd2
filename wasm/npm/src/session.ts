// Going through a spec by hand. The engine keeps nothing between calls: the path is all the state there is.

import type { Choice, Evaluation, Limits, Move, Options, Position, Ravel, State } from "./api.js";
import { isMove, validate } from "./options.js";
import { Queue } from "./queue.js";
import { pathOf, stateAt } from "./trace.js";
import { INTERRUPTED, NO_ANSWER, noAnswer } from "./unanswered.js";

/** Calls take turns, in order. One that is aborted or fails leaves the session where it was, and has diagnostics. */
export class Session {
  readonly #ravel: Ravel;
  readonly #options: Options;
  readonly #queue = new Queue();
  #position: Position;

  /** Use `session()` to get one. */
  constructor(ravel: Ravel, options: Options, position: Position) {
    this.#ravel = ravel;
    this.#options = options;
    this.#position = position;
  }

  /** The trace so far, the steps that can follow, and why the others cannot. */
  get position(): Position {
    return this.#position;
  }

  /** The steps that can follow. At first, the initial states. */
  get choices(): Choice[] {
    return this.#position.choices;
  }

  /** The moves so far. */
  get path(): Move[] {
    return pathOf(this.#position.trace);
  }

  /** The current state, once an initial state has been taken. */
  get state(): State | undefined {
    const { trace } = this.#position;
    return trace.states.length > 0 ? stateAt(trace, trace.states.length - 1) : undefined;
  }

  /**
   * Takes one of `choices`, or the only one that has this action, such as `"Send(1, 2)"`.
   * Rejects with a RangeError if there is no such step.
   */
  async take(choice: Move | string, limits: Limits = {}): Promise<Position> {
    if (typeof choice !== "string" && !isMove(choice)) {
      throw new TypeError("take()'s first argument must be one of the session's choices, or the action of one");
    }
    return this.#go("take", () => [...this.path, typeof choice === "string" ? this.#named(choice) : choice], limits);
  }

  /** Undoes the last steps, or all if there are fewer. */
  async back(steps = 1, limits: Limits = {}): Promise<Position> {
    if (!(Number.isInteger(steps) || steps === Infinity) || steps < 0) {
      throw new TypeError("back()'s first argument must be an integer of at least zero");
    }
    return this.#go("back", () => this.path.slice(0, steps === 0 ? undefined : -steps), limits);
  }

  /** The value of an expression in the current state. */
  async evaluate(expression: string, limits: Limits = {}): Promise<Evaluation> {
    validate("evaluate", limits, []);
    const work = () => this.#ravel.evaluate(expression, { ...this.#options, ...limits, state: this.state });
    return this.#queue.add(work, limits.signal, () => ({ text: null, value: null, error: noAnswer(INTERRUPTED) }));
  }

  #go(call: string, target: () => Move[], limits: Limits): Promise<Position> {
    validate(call, limits, []);
    const work = async () => {
      const path = target();
      const position = await this.#ravel.position({ ...this.#options, ...limits, path });
      const { trace, diagnostics } = position;
      if (trace.states.length === path.length && !diagnostics.some(({ code }) => code === NO_ANSWER)) {
        return (this.#position = position);
      }
      if (diagnostics.some(({ severity }) => severity === "error")) return { ...this.#position, diagnostics };
      throw new RangeError(diagnostics.find(({ code }) => code === "path-left")?.message);
    };
    return this.#queue.add(work, limits.signal, () => ({ ...this.#position, diagnostics: [noAnswer(INTERRUPTED)] }));
  }

  #named(action: string): Move {
    const [only, ...others] = this.choices.filter((choice) => choice.action === action);
    if (only && others.length === 0) return only;
    if (only) throw new RangeError(`${action} leads to several states; take one of the session's choices`);
    const enabled = [...new Set(this.choices.map((choice) => choice.action))].join(", ");
    throw new RangeError(`${action} is not among the actions that are enabled: ${enabled || "there are none"}`);
  }
}
