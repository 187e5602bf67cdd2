// What the page and `worker.ts` say to each other. Nothing that the page gets grows with the ledger, but for its text.

import type { Class, Conclusion, Entry, Event, Finding } from "ravel-check/ledger";

/** Each order but `download` is answered with a `Sight`. */
export type Order =
  | { kind: "open"; file: File }
  | { kind: "select"; id: string | undefined }
  | { kind: "find"; words: string }
  | { kind: "stage"; stage: string }
  | { kind: "retract"; id: string; reason: string }
  | { kind: "undo"; event?: string }
  | { kind: "download" };

export type Answer = { sight: Sight } | { text: Blob } | { failure: string };

/** The first of many. */
export interface Some<T> {
  first: T[];
  count: number;
}

/** An entry, with its text cut short. */
export type Brief = Pick<Entry, "id" | "type" | "status" | "text" | "class">;

export interface Link {
  /** The entry that is cited or refuted, by its place among those drawn. */
  from: number;
  to: number;
  cites: boolean;
  refutes: boolean;
}

export interface Selection extends Brief, Pick<Entry, "author" | "stage"> {
  /** An id alone is that of a missing entry. */
  cites: Some<Brief | string>;
  /** What would fall with it. */
  closure: Some<Brief>;
  /** The conclusion if it were retracted. */
  without: Conclusion;
  /** Why it is not active. */
  event: Event | undefined;
}

export interface Sight {
  entries: number;
  active: number;
  tornLine: number | null;
  /** The entry that the drawn ones lie around, unless all are drawn. */
  centre: string | undefined;
  drawn: (Brief & { role: "falls" | "ground" | "" })[];
  links: Some<Link>;
  stage: string;
  stages: string[];
  conclusion: Conclusion;
  /** Why verdicts may be missing. */
  open: Some<string>;
  verdicts: Record<Class, number>;
  findings: Some<Pick<Finding, "status" | "text"> & { entry: string | undefined }>;
  /** The retractions and replacements that stand, the latest first. */
  standing: Some<Event>;
  selection: Selection | undefined;
}
