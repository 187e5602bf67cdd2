// The scanned lines of the document. They are scanned on demand, and an edit keeps those above it.

import { type EditorState, Facet, StateField } from "@codemirror/state";
import { type Scanned, beginning, scan } from "./nesting.js";
import { type Token, startOf } from "./tokens.js";

/** The path of the file that a state holds. */
export const fileName = Facet.define<string, string>({ combine: (names) => names[0] ?? "" });

/** By line number, so that the first entry is what holds before the first line. */
export const scannedLines = StateField.define<Scanned[]>({
  create: (state) => [beginning(startOf(state.facet(fileName)))],
  update(lines, { changes, startState }) {
    let kept = Infinity;
    changes.iterChangedRanges((from) => (kept = Math.min(kept, startState.doc.lineAt(from).number)));
    return changes.empty ? lines : lines.slice(0, kept);
  },
});

export function scanned(state: EditorState, line: number): Scanned {
  const lines = state.field(scannedLines);
  while (lines.length <= line) lines.push(scan(state.doc.line(lines.length).text, lines.at(-1) as Scanned));
  return lines[line] as Scanned;
}

/** The line as if it ended at `position`. */
export function scannedUpTo(state: EditorState, position: number): Scanned {
  const line = state.doc.lineAt(position);
  return scan(line.text.slice(0, position - line.from), scanned(state, line.number - 1));
}

export interface Placed {
  token: Token;
  from: number;
  to: number;
}

export function placedTokens(state: EditorState, line: number): Placed[] {
  const start = state.doc.line(line).from;
  return scanned(state, line).tokens.map((token) => {
    return { token, from: start + token.from, to: start + token.from + token.text.length };
  });
}

/** The token before `position` if `side` is negative, and else the one after it. */
export function tokenAt(state: EditorState, position: number, side: number): Placed | undefined {
  const inside = side < 0 ? position - 1 : position;
  return placedTokens(state, state.doc.lineAt(position).number).find(({ from, to }) => from <= inside && inside < to);
}
