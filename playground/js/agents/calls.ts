// The tool calls that go with a policy. They are a file of the work, so they are saved and shared with it.

import type { Alternative, Decision, Diagnostic, PolicyOutline, State, Verdict } from "ravel-check";

/** One call a line, as `ravel guard --trace` reads them. */
export const CALLS = "calls.jsonl";

/** The most calls that are judged. */
export const MOST_CALLS = 1000;

export interface Policy {
  policy: string;
  config: string | undefined;
  files: Record<string, string>;
  /** For each decision. */
  timeout: number | undefined;
}

export interface Judged {
  line: string;
  decision: Decision;
}

/** What a guard makes of the calls, one after another. A call that is blocked changes nothing. */
export interface Judgement {
  verdict: Verdict;
  diagnostics: Diagnostic[];
  /** Null if there is no guard. */
  outline: PolicyOutline | null;
  log: Judged[];
  /** How many calls after those were not judged. */
  rest: number;
  legal: Alternative[];
  states: State[];
}

export const linesOf = (text: string): string[] => text.split("\n").filter((line) => line.trim() !== "");

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Text that is not JSON stands for itself. */
export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function withoutGuard(diagnostics: Diagnostic[]): Judgement {
  const verdict = diagnostics.some(({ code }) => code === "no-answer") ? "unknown" : "error";
  return { verdict, diagnostics, outline: null, log: [], rest: 0, legal: [], states: [] };
}
