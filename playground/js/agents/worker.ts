// Runs the guard. It answers on the thread that asks it, and on the page's a policy that loops would freeze the page.

import { type Decision, Guard, type GuardEvent, PolicyError } from "ravel-check";
import {
  CALLS,
  isRecord,
  type Judged,
  type Judgement,
  linesOf,
  MOST_CALLS,
  parsed,
  type Policy,
  withoutGuard,
} from "./calls.js";

/** The last policy's guard, and the calls that it has seen. */
let kept: { key: string; guard: Guard; log: Judged[] } | undefined;

/** As an agent's harness does it: the guard is asked before the outcome is known. */
function play(guard: Guard, line: string): Decision {
  const event = parsed(line) as GuardEvent;
  const asked = guard.ask(isRecord(event) ? { ...event, ok: undefined, result: undefined } : event);
  return asked.allowed ? guard.record(event) : asked;
}

async function judge({ files: { [CALLS]: calls = "", ...files }, ...options }: Policy): Promise<Judgement> {
  const key = JSON.stringify([options, files]);
  if (kept?.key !== key) {
    kept?.guard.close();
    kept = undefined;
    kept = { key, guard: await Guard.create({ ...options, files }), log: [] };
  }
  const [{ guard, log }, lines] = [kept, linesOf(calls)];
  if (log.some(({ line }, at) => line !== lines[at])) {
    guard.reset();
    log.length = 0;
  }
  for (const line of lines.slice(log.length, MOST_CALLS)) log.push({ line, decision: play(guard, line) });

  const failures = log.flatMap(({ decision }) => decision.failure ?? []);
  const rest = lines.length - log.length;
  const isBroken = log.some(({ decision }) => !decision.allowed && !decision.failure);
  const verdict = isBroken ? "violated" : failures.length > 0 || rest > 0 ? "unknown" : "holds";
  const diagnostics = [...failures.slice(-1), ...guard.outline.warnings];
  const [legal, states] = [guard.legal(), guard.states()];
  // It has had a trap, and would refuse everything from now on.
  if (states.length === 0) kept = undefined;
  return { verdict, diagnostics, outline: guard.outline, log, rest, legal, states };
}

addEventListener("message", ({ data }: MessageEvent<Policy>) => {
  judge(data).then(postMessage, (error: unknown) => {
    if (error instanceof PolicyError) postMessage(withoutGuard(error.diagnostics));
    else reportError(error);
  });
});
