// One guard, in a WebAssembly instance of its own on the calling thread. The other side is `wasm/agents/src/guard.rs`.
//
// Nothing here throws. What cannot be judged is refused, and after a trap the instance is never entered again.

import start, * as engine from "../../generated/single-agents/engine.js";
import type { GuardRequest } from "../../generated/types.js";
import type { Alternative, Decision, Diagnostic, Files, Grade, PolicyOutline, Report, State } from "../api.js";
import { isReport, noAnswer, refusal, withoutGrade } from "../unanswered.js";
import * as host from "../worker/host.js";
import { faithful } from "./json.js";

/** A main thread has under 1 MB and a browser's worker about half of that, and the caller has used some. */
const STACK_BYTES = 400 << 10;

/** Why the guard answers no more. */
let ended: string | undefined;

/** Why it cannot know the policy's state, until it is reset. */
let lost: string | undefined;

let takesResults = false;

/** Gives the outline, or else what is wrong. */
export async function load(
  module: WebAssembly.Module,
  request: GuardRequest,
  files: Files | undefined,
  read: host.Machine["read"] | undefined,
): Promise<PolicyOutline | Diagnostic[]> {
  const { memory } = await start({ module_or_path: module });
  const refuse = () => {
    throw new Error("a policy can only read files");
  };
  const machine = read && { read, write: refuse, execute: refuse, environment: () => [] };
  host.connect({ post: () => undefined, breathe: () => Promise.resolve(), machine });
  host.attach(new Int32Array(1), memory);
  host.begin(files);
  const loaded = enter<PolicyOutline | Report, Diagnostic[]>(
    () => engine.load(JSON.stringify(request), STACK_BYTES),
    (reason) => [noAnswer(reason)],
  );
  if (Array.isArray(loaded)) return loaded;
  if (isReport(loaded)) return loaded.verdict === "error" ? loaded.diagnostics : [noAnswer(loaded.reason)];
  takesResults = loaded.actions.some(({ parameters }) => parameters.some((name) => /^result/i.test(name)));
  return loaded;
}

export function decide(how: "ask" | "record", event: unknown): Decision {
  const json = written(event);
  const unable = ended ?? lost;
  if (unable !== undefined) return refusal(unable);
  return typeof json === "string" ? enter<Decision, Decision>(() => engine[how](json), unreadable) : json;
}

/** Asks about a call that is about to run. `finish` records how it went, with the arguments as they were. */
export function propose(action: string, args: unknown): [Decision, finish: (ok: boolean, result: unknown) => Decision] {
  const json = written({ action, args });
  if (typeof json !== "string") return [json, () => json];
  const call = JSON.parse(json) as object;
  const finish = (ok: boolean, result: unknown) => {
    // A tool may return anything at all, as long as the policy does not look at it.
    const decision = decide("record", { ...call, ok, ...(takesResults && { result }) });
    if (!decision.allowed) lost ??= `a call of ${action} has run but could not be recorded, so the guard needs a reset`;
    return decision;
  };
  return [decide("ask", call), finish];
}

export const legal = (): Alternative[] => (lost ? [] : enter<Alternative[], never[]>(engine.legal, () => []));

export const states = (): State[] => (lost ? [] : enter<State[], never[]>(engine.states, () => []));

export function reset(): void {
  enter(engine.reset, () => null);
  lost = undefined;
}

export function grade(run: string, log: string | Uint8Array, all: boolean): Grade[] {
  const bytes = typeof log === "string" ? new TextEncoder().encode(log) : log;
  lost = undefined;
  return enter<Grade[], Grade[]>(
    // One byte too many is enough for the engine to refuse it.
    () => engine.grade(run, bytes.subarray(0, engine.traceBytes() + 1), all),
    (reason) => [withoutGrade(run, reason)],
  );
}

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- It names the type of the JSON.
function enter<T, U>(call: () => string, instead: (reason: string) => U): T | U {
  if (ended !== undefined) return instead(ended);
  // It stays so if even the handler below runs out of stack.
  ended = "the engine stopped";
  try {
    const answer = JSON.parse(call()) as T;
    ended = undefined;
    return answer;
  } catch (error) {
    // Rust returns its errors as strings. Anything else has cut it short.
    ended = typeof error === "string" ? undefined : host.explain(String(error));
    return instead(ended ?? String(error));
  }
}

/** The event as JSON, or else its refusal. */
function written(event: unknown): string | Decision {
  try {
    return faithful(event);
  } catch (error) {
    return unreadable(error instanceof Error ? error.message.replace(/\n.*/s, "") : "it cannot be written as JSON");
  }
}

function unreadable(reason: string): Decision {
  return ended === undefined ? refusal(`the call cannot be read: ${reason}`, "bad-request") : refusal(ended);
}
