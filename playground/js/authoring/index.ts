// The editor's adviser, and the element that explains a trace. None of this is part of the first load.

import type { CursorOptions, Project } from "ravel-check";
import type { Advice } from "../../../wasm/npm/src/ui/editor/adviser.js";
import { LIMITS, ravel } from "./engine.js";
import "./explanation.js";

/** How long the typing must pause before a review, in milliseconds. */
const PAUSE = 350;

export async function review(project: Project, signal: AbortSignal): Promise<Advice | null> {
  await new Promise((resolve) => setTimeout(resolve, PAUSE));
  // The engine is not given the signal: stopping it can take a restart, which costs more than the answer.
  if (signal.aborted) return null;
  const options = { ...project, ...LIMITS };
  const [warnings, fixes] = await Promise.all([ravel.lint(options), ravel.fixes(options)]);
  return { warnings, fixes };
}

export const typeAt = (options: CursorOptions) => ravel.typeAt({ ...options, ...LIMITS });
