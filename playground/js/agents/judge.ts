// The page's side of `worker.ts`.

import { noAnswer } from "../../../wasm/npm/src/unanswered.js";
import { type Judgement, type Policy, withoutGuard } from "./calls.js";

/** How long an answer that is no longer wanted may take. Ending the worker costs the next one a start. */
const GRACE_MS = 500;

let worker: Worker | undefined;
let last: Promise<unknown> = Promise.resolve();

export function judge(policy: Policy, signal: AbortSignal | undefined): Promise<Judgement> {
  const turn = last.then(() => (signal?.aborted ? withoutGuard([noAnswer(null)]) : ask(policy, signal)));
  last = turn.catch(() => undefined);
  return turn;
}

function ask(policy: Policy, signal: AbortSignal | undefined): Promise<Judgement> {
  const own = (worker ??= new Worker(new URL("guard-worker.js", import.meta.url), { type: "module", name: "guard" }));
  return new Promise((resolve) => {
    let timer: number | undefined;
    const answer = (judgement: Judgement) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      own.onmessage = own.onerror = null;
      // Whatever kept it from starting, a new worker tries again.
      if (judgement.verdict === "unknown" && !judgement.outline) {
        own.terminate();
        worker = undefined;
      }
      resolve(judgement);
    };
    const abort = () => (timer = window.setTimeout(answer, GRACE_MS, withoutGuard([noAnswer(null)])));
    signal?.addEventListener("abort", abort);
    own.onmessage = ({ data }: MessageEvent<Judgement>) => {
      answer(data);
    };
    own.onerror = (event) => {
      event.preventDefault();
      answer(withoutGuard([noAnswer(`a worker failed: ${event.message || "its script did not load"}`)]));
    };
    own.postMessage(policy);
  });
}
