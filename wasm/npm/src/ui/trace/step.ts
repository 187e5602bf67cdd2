// The steps of a trace, and what is said about each.

import type { Location, StateMeta, Trace } from "../../api.js";
import { same } from "../properties.js";
import { cut, grouped, visible } from "../words.js";
import { changes } from "./values.js";

/** A state, and the way there. */
export interface Step {
  index: number;
  /** The state before. For the step that closes a loop, it is the last one. */
  from: number | undefined;
  /** The action that was taken. A stuttering step has none. */
  action: StateMeta | undefined;
}

export const metaAt = (trace: Trace, index: number | undefined): StateMeta | undefined =>
  index === undefined ? undefined : trace.states[index]?.["#meta"];

export const lastOf = (trace: Trace): number => trace.states.length - 1;

export const stepTo = (trace: Trace, index: number): Step => ({
  index,
  from: index > 0 ? index - 1 : undefined,
  action: metaAt(trace, index),
});

export const stutters = (trace: Trace): boolean => trace.loop === lastOf(trace);

/** For a lasso, the step from the last state back to the start of the loop. */
export const closingOf = (trace: Trace): Step | undefined =>
  typeof trace.loop === "number"
    ? { index: trace.loop, from: lastOf(trace), action: trace.closing ?? undefined }
    : undefined;

export function call({ action, arguments: given }: StateMeta): string {
  return visible(cut(given.length > 0 ? `${action}(${given.join(", ")})` : action, 200));
}

export const stateName = (index: number): string => `State ${grouped(index + 1)}`;

/** What the step changed, in a line. `extra` gives the name and both values of more things that may have changed. */
export function summary(trace: Trace, step: Step, extra: [string, string, string][] = []): string {
  const [before, after] = [metaAt(trace, step.from)?.text, metaAt(trace, step.index)?.text];
  if (!before || !after) return "initial state";
  const variables = trace.vars.map((name, at) => [name, before[at] ?? "", after[at] ?? ""] as const);
  // Every step of an algorithm changes `pc`, so it says the least.
  variables.sort(([a], [b]) => Number(a === "pc") - Number(b === "pc"));
  let line = "";
  for (const [name, old, now] of [...extra, ...variables]) {
    // An ALIAS may leave a field out of a state.
    for (const change of now === "" ? [] : changes(name, old, now)) {
      line += line === "" ? change : `, ${change}`;
      if (line.length > 200) return visible(cut(line, 200));
    }
  }
  return visible(line) || "no change";
}

/** For a screen reader. */
export function spoken(trace: Trace, step: Step, changed: string, violated: boolean): string {
  const last = step.index === lastOf(trace);
  const parts = [
    `${stateName(step.index)} of ${grouped(trace.states.length)}`,
    step.action && call(step.action),
    changed,
    step.index === trace.loop && (last ? "It stutters for ever" : "The loop starts here"),
    last && violated && !closingOf(trace) && "This is the violation",
  ];
  return parts.filter(Boolean).join(". ");
}

/** From the action's name to the end of its definition. */
export function sourceOf({ action }: Step): Location | null {
  const { location, body } = action ?? {};
  return location && body ? { ...location, end_line: body.end_line, end_column: body.end_column } : (location ?? null);
}

/** A state's `#meta` has the text of its values, so the rest need not be compared. */
export function sameTrace(a: Trace | null, b: Trace | null): boolean {
  if (a === b || !a || !b) return a === b;
  const outline = (trace: Trace) => ({ ...trace, states: trace.states.length });
  return same(outline(a), outline(b)) && a.states.every((state, at) => same(state["#meta"], metaAt(b, at)));
}
