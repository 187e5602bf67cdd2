// The types of `ravel-check/ledger`. The reports are those of the crate ravel-ledger, which writes some of them field by
// field, so they cannot be generated. pkg-tests/ledger.test.js compiles real answers against these.

/** The options of `impact` and `aggregate`. */
export interface StageOptions {
  /** The stage whose decisions are the verdicts. The default is `adjudication`. */
  stage?: string;
}

/** Who makes a change and why, for the ledger's history. */
export interface ChangeOptions {
  /** The default is `operator`. */
  author?: string;
  reason?: string;
}

/** The options of `view`. */
export interface ViewOptions {
  /** Leaves out the entries that are retracted or superseded. */
  activeOnly?: boolean;
  /** Gives only this entry's impact cone. All cones together can be quadratic in the ledger. */
  entry?: string;
}

/** The options of `check`. */
export interface CheckOptions {
  /** As for `ravel ledger check --check`, such as `cycles`, `analytics` or `all`. */
  checks?: readonly string[];
  /** Also looks at the entries that are retracted or superseded. */
  includeTerminal?: boolean;
}

/** The type of an entry. */
export type Kind =
  | "belief"
  | "hypothesis"
  | "observation"
  | "stance"
  | "decision"
  | "question"
  | "requirement"
  | "answer"
  | "change"
  | "verdict"
  | "chunk"
  | "corpus_chunk"
  | "procedure"
  | "claim"
  | "synthesis"
  | "audit";

/** Whether an entry stands, or how it was withdrawn. */
export type Status = "active" | "retracted" | "superseded";

/** What a verdict says. With `reject`, it is the refutation that fails. */
export type Class = "overturn" | "conditional" | "reject" | "maintain" | "unclassified";

/** What the verdicts of a stage come to together. */
export type Conclusion = "changed" | "indeterminate" | "maintained" | "no_evidence";

/** One line of a ledger. */
export interface Entry {
  id: string;
  type: Kind;
  status: Status;
  author: string;
  text: string;
  /** What it rests on. */
  citations: string[];
  refutes: string[];
  stage: string | null;
  /** Only a decision has one. */
  class: Class | null;
  /** The event that withdrew it, if the ledger has a record of that. */
  withdrawn_in: string | null;
  meta: Record<string, unknown>;
}

/** One change in a ledger's history. */
export interface Event {
  id: string;
  action: "retract" | "supersede" | "undo";
  entry: string;
  /** The replacement of a superseded entry. */
  with: string | null;
  undoes: string | null;
  author: string;
  /** In the form of RFC 3339. */
  time: string;
  reason: string | null;
  /** Whether it is a withdrawal that has not been undone. */
  standing: boolean;
}

/** What an entry rests on, and what would fall with it. */
export interface Impact {
  entry: Entry;
  /** All that it cites, directly or not. */
  rests_on: string[];
  /** What else retracting it would withdraw. */
  closure: string[];
  conclusion: Conclusion;
  conclusion_without: Conclusion;
}

/** What `retract` or `supersede` has done. */
export interface Withdrawal extends Pick<Event, "action" | "entry" | "with"> {
  /** The event that records it, unless it had been done already. */
  event: string | null;
  /** What fell with the entry. One that is on a cycle is in its own closure. */
  closure: string[];
}

/** What `undo` has done. */
export interface Undone {
  /** The event that records the undoing. */
  event: string;
  undone: string;
  entry: string;
  restored: string[];
  /** What stays withdrawn for another cause. */
  kept: string[];
  /** What falls now: a replacement that again cites something withdrawn, and whatever rests on it. */
  withdrawn: string[];
}

/** It has the ids of the verdicts of each class. */
export interface Aggregate extends Record<Class, string[]> {
  stage: string;
  total: number;
  conclusion: Conclusion;
  /** Why verdicts may be missing, such as a torn line. The conclusion is then `changed` or `indeterminate`. */
  open?: string[];
  records: { id: string; author: string; class: Class; text: string }[];
}

/** The check that a finding comes from. */
export type CheckName =
  | "obstruction_presence"
  | "dangling_incidence"
  | "unreviewed_invariant"
  | "unreviewed_completion_candidate"
  | "projection_loss"
  | "highergraphen_acyclicity"
  | "highergraphen_graph_analytics";

/** One thing that `check` has found. */
export interface Finding {
  id: string;
  check: CheckName;
  severity: string;
  status: "blocked" | "needs_review" | "informational" | "declared";
  text: string;
  source_entry_ids: string[];
  affected_cell_ids: string[];
  obstruction_ids: string[];
  invariant_ids: string[];
  completion_candidate_ids: string[];
  projection_ids: string[];
  review_status: string;
}

/** What `check` gives. */
export interface Findings {
  schema: string;
  view_schema: string;
  space_id: string;
  summary: Record<
    `${Exclude<CheckName, "obstruction_presence"> | "obstruction" | "finding" | "blocking"}_count`,
    number
  >;
  findings: Finding[];
}

/** The schema `tracefield.structural_view.v1`. The cell of the entry `e5` is `cell:e5`. */
export interface View {
  schema: string;
  space: { id: string; kind: string } & Record<
    `${"canonical" | "included" | "active" | "terminal"}_entry_count`,
    number
  >;
  cells: Cell[];
  incidences: Incidence[];
  morphisms: Record<string, unknown>[];
  obstructions: Record<string, unknown>[];
  completion_candidates: Record<string, unknown>[];
  invariants: Record<string, unknown>[];
  impact_cones: ImpactCone[];
  projections: Record<string, unknown>[];
}

/** An entry, as a view has it. */
export interface Cell extends Pick<Entry, "status" | "author" | "text" | "citations"> {
  id: string;
  source_entry_id: string;
  cell_type: string;
  entry_type: Kind;
  stage?: string;
  review_status?: string;
  meta?: Entry["meta"];
}

/** A citation or a refutation, as a view has it. */
export interface Incidence {
  id: string;
  relation_type: "citation" | "refutes";
  source_cell_id: string;
  target_cell_id: string;
  semantic: string;
  target_present: boolean;
}

/** All that one cell bears on. */
export interface ImpactCone {
  source_cell_id: string;
  /** All that cites it, directly or not, nearest first. */
  citation_impact_cell_ids: string[];
  obstruction_impact_ids: string[];
  projection_impact_ids: string[];
}
