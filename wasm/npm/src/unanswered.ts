// What stands in for an answer that the engine did not give, after a crash, an abort or a timeout.

import {
  type Decision,
  type Diagnostic,
  type Explanation,
  type Grade,
  type InductionReport,
  type ProtocolReport,
  type Report,
  type Standing,
  type Stats,
  type TypeReport,
  type Verification,
  VERSION,
} from "../generated/types.js";

export const INTERRUPTED = "the check was interrupted";

export const NO_ANSWER = "no-answer";

export function isReport(outcome: unknown): outcome is Report {
  return typeof outcome === "object" && outcome !== null && "verdict" in outcome;
}

/** Why a query has no answer. */
export function noAnswer(reason: string | null): Diagnostic {
  const message = reason === null || reason === INTERRUPTED ? "the call was interrupted" : reason;
  return { severity: "error", phase: "evaluation", code: NO_ANSWER, message, hint: null, notes: [] };
}

/** The answer about a certificate that the engine did not check to its end. */
export function withoutClaim(standing: Standing, reason: string | null): Verification {
  const nothing = { verdict: null, claim: [], evidence: null, sources: [], trusted: [] };
  return { version: VERSION, standing, reason, ...nothing, seconds: 0 };
}

/** The twin of `InductionReport::unanswered` in `core/report`. */
export function withoutInduction({ version, reason, scope, stats }: Report): InductionReport {
  const nothing = { constraints: [], actions: [], conjuncts: [], goals: [], counterexamples: [], diagnostics: [] };
  return { version, inductive: "unknown", reason, scope, ...nothing, seconds: stats.seconds };
}

/** The twin of `TypeReport::unanswered` in `core/report`. */
export function withoutTypes({ version, reason }: Report): TypeReport {
  return { version, variables: [], reason, diagnostics: [noAnswer(reason)] };
}

/** The twin of `Explanation::unanswered` in `core/report`. */
export function withoutExplanation({ version, reason }: Report): Explanation {
  const nothing = { causes: [], fairness: [], last_changes: [], steps: [], loop_start: null, diagnostics: [] };
  return { version, outcome: "unknown", summary: noAnswer(reason).message, violation: null, ...nothing, cut: false };
}

/** The answer about a protocol that the engine did not verify to its end. */
export function withoutVerdict({ version, verdict, reason, diagnostics }: Report): ProtocolReport {
  const nothing = { flaw: null, topology: null, run: [], loop_start: null, as_written: null, by_call: null, notes: [] };
  return { version, verdict, reason, ...nothing, diagnostics };
}

/** A guard's answer to a call that it cannot judge. The message starts with `REFUSAL` of `core/report`. */
export function refusal(reason: string, code = NO_ANSWER): Decision {
  const message = `Refused by the policy: ${reason}.`;
  return { allowed: false, rules: [], alternatives: [], message, failure: { ...noAnswer(reason), code } };
}

export function withoutGrade(run: string, reason: string): Grade {
  const nothing = { ok: false, step: null, rules: [], calls: 0, refused: 0, violations: [] };
  return { run, verdict: "unknown", ...nothing, diagnostics: [noAnswer(reason)] };
}

/** The report for a check that the engine did not end itself. */
export function unknown(reason: string, stats?: Stats): Report {
  return {
    version: VERSION,
    verdict: "unknown",
    violation: null,
    reason,
    failed_in: null,
    engine: "none",
    scope: {
      constants: {},
      cut_by_constraints: 0,
      view: null,
      symmetry: null,
      checked: [],
      deadlock: false,
      stale_translation: false,
      unsound_symmetry: false,
    },
    stats: stats ?? {
      distinct: 0,
      generated: 0,
      depth: 0,
      queued: 0,
      initial: 0,
      walks: 0,
      seconds: 0,
      collision_probability: 0,
    },
    trace: null,
    diagnostics: [],
    further: [],
    coverage: null,
  };
}
