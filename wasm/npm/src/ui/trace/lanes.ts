// Which process takes each step.

import type { Trace } from "../../api.js";
import { stateAt } from "../../trace.js";
import type { Step } from "./step.js";
import { compare, type Compound, parts } from "./values.js";

const MOST = 32;

/** The keys of a record are strings, which an action's argument writes with quotes. */
const process = ({ kind }: Compound, key: string) => (kind === "record" ? `"${key}"` : key);

const counters = (trace: Trace, index: number) => stateAt(trace, index).pc ?? "";

/** The domain of `pc`, or else the actions' first arguments. None, unless there are several and few enough to show. */
export function processes(trace: Trace): string[] {
  const usable = (names: string[]) => names.length > 1 && names.length <= MOST;
  const pc = parts(counters(trace, 0));
  const declared = pc && pc.kind !== "set" ? pc.items.map((item) => process(pc, item.key)) : [];
  if (usable(declared)) return declared;

  const seen = new Set<string>();
  for (const meta of [...trace.states.slice(1).map((state) => state["#meta"]), trace.closing]) {
    const first = meta?.arguments[0];
    // A record or a set is more likely a message than a process.
    if (first !== undefined && /^[-"\w]/.test(first)) seen.add(first);
    if (seen.size > MOST) return [];
  }
  const names = [...seen].sort(new Intl.Collator("en", { numeric: true }).compare);
  return usable(names) ? names : [];
}

/** The index in `names` of the process that takes the step, or -1. */
export function laneOf(trace: Trace, names: string[], { index, from, action }: Step): number {
  if (from === undefined) return -1;
  const named = names.indexOf(action?.arguments[0] ?? "");
  if (named >= 0) return named;
  const pc = compare(counters(trace, from), counters(trace, index));
  const [moved, ...others] = pc?.items.filter((item) => item.before !== undefined) ?? [];
  return pc && moved && others.length === 0 ? names.indexOf(process(pc, moved.key)) : -1;
}
