// The package's entry point for Node.

import type { Check } from "./api.js";
import { createCheck } from "./check.js";
import { node } from "./platform/node.js";

export type * from "./api.js";

/** Checks a spec in background workers, and gives the report. */
export const check: Check = createCheck(node);
