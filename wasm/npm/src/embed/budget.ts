// How much of the reader's machine a check may take.

import type { CheckOptions } from "../api.js";

const DEFAULT_SECONDS = 60;

type Budget = Pick<CheckOptions, "timeout" | "maxStates" | "memory">;

/** `timeout` is the attribute. Nobody has asked for an `automatic` check, so it gets little. */
export function budget(timeout: string | null, automatic: boolean): Budget {
  const seconds = Number(timeout ?? DEFAULT_SECONDS);
  if (!(seconds > 0 && seconds < Infinity)) throw new Error("`timeout` must be a number of seconds above zero.");
  if (automatic) return { timeout: Math.min(seconds, 2), maxStates: 100_000, memory: 256 << 20 };
  return { timeout: seconds, memory: 1 << 30 };
}
