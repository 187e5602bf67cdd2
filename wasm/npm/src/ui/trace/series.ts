// The values of expressions along a trace, evaluated in pieces from the current state outwards.

import type { Diagnostic, Evaluation, Project, Ravel, State, Trace } from "../../api.js";
import { stateAt } from "../../trace.js";

export interface Source {
  ravel: Pick<Ravel, "evaluateAll">;
  project: Project;
  trace: Trace;
}

interface Plan {
  /** The states in a piece. */
  size: number;
  /** How many pieces are fetched on each side of the current one. Twice as many are kept. */
  reach: number;
}

export function failure(code: string, message: string, hint: string | null = null): Diagnostic {
  return { severity: "error", phase: "evaluation", code, message, hint, notes: [] };
}

export class Series {
  readonly #pieces = new Map<number, Evaluation[][]>();
  readonly #source: Source;
  readonly #expressions: string[];
  readonly #plan: Plan;
  #arrived: (() => void) | undefined;
  #current = 0;
  #busy = false;

  constructor(source: Source, expressions: string[], plan: Plan, arrived: () => void) {
    this.#source = source;
    this.#expressions = expressions;
    this.#plan = plan;
    this.#arrived = arrived;
  }

  /** The value of each expression in a state, if they have come. */
  at(index: number | undefined): Evaluation[] | undefined {
    const { size } = this.#plan;
    return index === undefined ? undefined : this.#pieces.get(Math.floor(index / size))?.[index % size];
  }

  /** Asks for one piece at a time, so a fast scrub leaves no queue of requests behind it. */
  seek(index: number): void {
    this.#current = Math.floor(index / this.#plan.size);
    if (!this.#busy) void this.#fill();
  }

  /** A request under way is left to finish, since stopping it would cost a restart of the worker. */
  close(): void {
    this.#arrived = undefined;
  }

  async #fill(): Promise<void> {
    this.#busy = true;
    for (let piece; this.#arrived && (piece = this.#missing()) !== undefined;) {
      this.#pieces.set(piece, await this.#evaluate(piece));
      for (const kept of this.#pieces.keys()) {
        if (Math.abs(kept - this.#current) > 2 * this.#plan.reach) this.#pieces.delete(kept);
      }
      queueMicrotask(() => this.#arrived?.());
    }
    this.#busy = false;
  }

  #missing(): number | undefined {
    const { size, reach } = this.#plan;
    const near = Array.from({ length: reach + 1 }, (_, far) => [this.#current + far, this.#current - far]).flat();
    const { length } = this.#source.trace.states;
    return near.find((piece) => piece >= 0 && piece * size < length && !this.#pieces.has(piece));
  }

  async #evaluate(piece: number): Promise<Evaluation[][]> {
    const { ravel, project, trace } = this.#source;
    const start = piece * this.#plan.size;
    const end = Math.min(start + this.#plan.size, trace.states.length);
    const indices = Array.from({ length: end - start }, (_, at) => start + at);
    // A primed variable reads the state that follows.
    const next = end < trace.states.length ? end : (trace.loop ?? end - 1);
    // The engine takes a state's level from its place in the list. Blank states before it cost little.
    const texts = [...this.#expressions, ...Object.values(project.files ?? {})];
    const blanks = texts.some((text) => typeof text === "string" && text.includes('"level"')) ? start : 0;
    try {
      const states = [...Array<State>(blanks).fill({}), ...[...indices, next].map((index) => stateAt(trace, index))];
      return (await ravel.evaluateAll(this.#expressions, { ...project, states })).slice(blanks);
    } catch (thrown) {
      const error = failure("not-evaluated", thrown instanceof Error ? thrown.message : String(thrown));
      return indices.map(() => this.#expressions.map(() => ({ text: null, value: null, error })));
    }
  }
}
