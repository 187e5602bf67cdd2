// The package's entry point for browsers.

import type { Check } from "./api.js";
import { createCheck } from "./check.js";
import { browser } from "./platform/browser.js";

export type * from "./api.js";

/** Checks a spec in background workers, and gives the report. */
export const check: Check = createCheck(browser);
