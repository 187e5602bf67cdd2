// A guard's traces are JSON lines too, so a ledger is known by what it holds.

import { isRecord, parsed } from "../agents/calls.js";

const LOOKED_AT = 1 << 20;

/** The first line that is a JSON object decides. Without one, a ledger may be damaged or have a very long line. */
export async function isLedger(file: File): Promise<boolean> {
  if (!/\.jsonl$/i.test(file.name)) return false;
  const start = await file
    .slice(0, LOOKED_AT)
    .text()
    .catch(() => "");
  const first = start.split("\n", 100).map(parsed).find(isRecord);
  const has = (key: string) => (first ? key in first : start.includes(`"${key}"`));
  return has("id") && ["author", "citations", "text"].some(has) && !["action", "trace"].some(has);
}
