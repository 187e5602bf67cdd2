// An examination of a net, for the API and the command alike.

import type { ExaminationReport, ExamineOptions, NetAnswer } from "./api.js";
import type { Examine, Job } from "./protocol.js";
import type { Runner } from "./runner.js";
import { isReport } from "./unanswered.js";

/** The answers are kept on this side too, so that they outlast the engine. */
export async function examine(
  runner: Runner,
  job: Job<Examine>,
  { signal, onProgress, onAnswer }: Pick<ExamineOptions, "signal" | "onProgress" | "onAnswer">,
): Promise<ExaminationReport> {
  let answers: NetAnswer[] = [];
  const onAnswers = (latest: NetAnswer[]) => {
    const earlier = answers;
    answers = latest;
    for (const [index, answer] of latest.entries()) {
      if (answer.value !== (earlier[index]?.value ?? null)) onAnswer?.(answer, index);
    }
  };
  const outcome = await runner.run(job, { signal, onProgress, onAnswers });
  if (!isReport(outcome)) return outcome;
  // The twin of `ExaminationReport::ended` in `core/report`.
  const complete = answers.length > 0 && answers.every(({ value }) => value !== null);
  return {
    version: outcome.version,
    examination: job.task.examination,
    status: complete ? "complete" : "incomplete",
    reason: complete ? null : outcome.reason,
    answers,
    diagnostics: [],
    seconds: outcome.stats.seconds,
  };
}
