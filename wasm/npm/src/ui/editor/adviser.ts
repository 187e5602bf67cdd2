// What a host gives the editor for advice. These types are public, so they must not mention CodeMirror's.

import type { CursorOptions, Diagnostic, Fix, Project } from "../../api.js";

export interface Advice {
  warnings: Diagnostic[];
  fixes: Fix[];
}

export interface Adviser {
  /** The signal aborts when the project has changed again. */
  review(project: Project, signal: AbortSignal): Promise<Advice | null>;
  typeAt(options: CursorOptions): Promise<string | null>;
}
