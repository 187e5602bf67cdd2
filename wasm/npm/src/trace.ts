// From a trace to the states and paths that other calls take.

import type { Move, State, Trace } from "./api.js";

/** The spec's variables in one state of a trace, also where an ALIAS hides them. */
export function stateAt(trace: Trace, index: number): State {
  const meta = trace.states[index]?.["#meta"];
  if (!meta) throw new RangeError(`a trace of ${String(trace.states.length)} states has no state ${String(index)}`);
  if (meta.variables) return { ...meta.variables };
  return Object.fromEntries(trace.vars.map((name, place) => [name, meta.text[place] ?? ""]));
}

/** The moves that lead along a trace. The step that closes a lasso is not among them. */
export function pathOf(trace: Trace): Move[] {
  return trace.states.map(({ "#meta": { action, arguments: given } }, index) => ({
    action: given.length > 0 ? `${action}(${given.join(", ")})` : action,
    state: stateAt(trace, index),
  }));
}
