// The engine for what starts by itself and needs the full module. It has a Worker of its own, so typing never waits.

import { Ravel } from "ravel-check";

export const ravel = new Ravel();

/** The spec may be a stranger's. */
export const LIMITS = { timeout: 2, memory: 128 << 20 };
