// A ledger's terms as people read them.

import type { Verdict } from "ravel-check";
import type { Class, Conclusion, Event } from "ravel-check/ledger";
import { counted, grouped } from "../../../wasm/npm/src/ui/words.js";
import { short } from "../agents/headline.js";
import type { Brief, Sight } from "./messages.js";

export const CONCLUSIONS: Record<Conclusion, { word: string; verdict: Verdict; tone: string; meaning: string }> = {
  maintained: { word: "maintained", verdict: "holds", tone: "good", meaning: "no verdict overturns the conclusion" },
  changed: { word: "changed", verdict: "violated", tone: "bad", meaning: "a verdict overturns the conclusion" },
  indeterminate: {
    word: "indeterminate",
    verdict: "unknown",
    tone: "warn",
    meaning: "a verdict is missing or cannot be classed",
  },
  no_evidence: { word: "no evidence", verdict: "unknown", tone: "warn", meaning: "there is no active verdict" },
};

export const CLASSES: Record<Class, { word: string; tone: string }> = {
  overturn: { word: "overturn", tone: "bad" },
  conditional: { word: "conditional", tone: "warn" },
  reject: { word: "refutation rejected", tone: "good" },
  maintain: { word: "maintain", tone: "good" },
  unclassified: { word: "unclassified", tone: "warn" },
};

export const entries = (count: number): string => `${grouped(count)} ${count === 1 ? "entry" : "entries"}`;

export const kind = ({ type }: Brief): string => (type === "corpus_chunk" ? "source" : type);

export function tally({ verdicts, stage }: Sight): string {
  const counts = (Object.entries(verdicts) as [Class, number][]).filter(([, count]) => count > 0);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const parts = counts.map(([name, count]) => `${grouped(count)} ${CLASSES[name].word}`).join(", ");
  return `${counted(total, "verdict")} in the stage ${short(stage)}${parts && `: ${parts}`}.`;
}

export function told({ action, entry, with: other, author, time, reason }: Event): string {
  const what =
    action === "supersede" ? `replaced ${short(entry)} with ${short(other ?? "")}` : `retracted ${short(entry)}`;
  const date = new Date(time);
  const when = isNaN(+date) ? short(time) : date.toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  return `${short(author)} ${what} on ${when}${reason ? `: ${short(reason, 400)}` : "."}`;
}
