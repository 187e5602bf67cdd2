// What is open at the end of a line: bulleted lists, brackets, IF, LET and the blocks of PlusCal.

import { type Mode, type Token, endsOperand, tokenizeLine } from "./tokens.js";

export interface Frame {
  kind: "list" | "bracket" | "binder" | "IF" | "THEN" | "LET" | "block";
  opener: Token;
  /** Where the item or statement with the opener starts. */
  base: number;
  /** The column of the token that follows the opener on its line. */
  hang: number | undefined;
  parent: Frame | null;
}

/** A line's tokens, and all that is known at its end. */
export interface Scanned {
  tokens: Token[];
  /** The bullets among the tokens, and whether each is the first of its list. */
  bullets: Map<Token, boolean>;
  mode: Mode;
  frame: Frame | null;
  /** Where the item, statement or line with the last token starts. */
  base: number;
  /** The column of the current PlusCal statement. */
  statement: number;
}

/** Unbalanced text must not make each token search the whole stack. */
const DEEPEST = 100;

export function junction(text: string): "and" | "or" | undefined {
  return /^(\/\\|∧|\\land)$/.test(text) ? "and" : /^(\\\/|∨|\\lor)$/.test(text) ? "or" : undefined;
}

export const isCode = (token: Token): boolean => token.kind !== "comment";

export function beginning(mode: Mode): Scanned {
  return { tokens: [], bullets: new Map(), mode, frame: null, base: 0, statement: 0 };
}

/** The innermost frame of one of these kinds. */
export function nearest(frame: Frame | null, ...kinds: Frame["kind"][]): Frame | null {
  for (let depth = 0; frame && depth < DEEPEST; frame = frame.parent, depth++) {
    if (kinds.includes(frame.kind)) return frame;
  }
  return null;
}

export function scan(line: string, before: Scanned): Scanned {
  const { tokens, mode } = tokenizeLine(line, before.mode);
  const now: Scanned = { ...before, tokens, mode, bullets: new Map() };
  const code = tokens.filter(isCode);
  code.forEach((token, index) => {
    const last = code[index - 1] ?? before.mode.last;
    const open = (kind: Frame["kind"], base = now.base) => {
      now.frame = { kind, opener: token, base, hang: code[index + 1]?.column, parent: now.frame };
    };
    if (index === 0) now.base = token.column;
    if (mode.algorithm) followAlgorithm(now, token, last, index === 0, open);
    if (junction(token.text)) followList(now, token, last, open);
    else {
      if (index === 0) leaveLists(now, token.column);
      followExpression(now, token, open);
    }
  });
  if (before.mode.algorithm && !mode.algorithm) now.frame = null;
  return now;
}

type Open = (kind: Frame["kind"], base?: number) => void;

/** Ends the lists whose bullets stand at `column` or further right. */
function leaveLists(now: Scanned, column: number): void {
  for (;;) {
    const list = nearest(now.frame, "list", "bracket", "block");
    if (list?.kind !== "list" || list.opener.column < column) return;
    now.frame = list.parent;
  }
}

function followList(now: Scanned, token: Token, last: Token | null, open: Open): void {
  leaveLists(now, token.column + 1);
  const list = nearest(now.frame, "list", "bracket", "block");
  const continues = list?.opener.column === token.column && junction(list.opener.text) === junction(token.text);
  if (continues) now.frame = list;
  else {
    leaveLists(now, token.column);
    if (endsOperand(last)) return;
    open("list");
  }
  now.bullets.set(token, !continues);
  now.base = token.column + token.text.length + 1;
}

function followExpression(now: Scanned, { kind, text, column }: Token, open: Open): void {
  const close = (wanted: Frame["kind"]) => {
    const frame = nearest(now.frame, wanted, "bracket", "block");
    if (frame?.kind !== wanted) return null;
    now.frame = frame.parent;
    return frame;
  };
  if (kind === "open") open("bracket");
  else if (kind === "close") close("bracket");
  else if (text === "IF" || text === "LET") open(text);
  else if (text === "THEN") open("THEN", close("IF")?.base);
  else if (text === "ELSE") close("THEN");
  else if (text === "IN") close("LET");
  else if (/^(\\(AA?|EE?|forall|exists)|[∀∃]|CHOOSE|LAMBDA)$/.test(text)) open("binder");
  else if (text === ":" && now.frame?.kind === "binder") now.frame = now.frame.parent;
  else if (text === ",") now.frame = nearest(now.frame, "binder", "bracket", "block") ?? now.frame;
  else if (kind === "definition") {
    // A definition at the margin ends even what was left open by mistake.
    now.frame = column > 0 ? nearest(now.frame, "LET", "block") : nearest(now.frame, "block");
    if (!now.mode.algorithm && now.frame) now.base = column;
  } else if (kind === "rule" || (kind === "label" && !now.mode.algorithm && column === now.base)) now.frame = null;
}

function followAlgorithm(now: Scanned, token: Token, last: Token | null, first: boolean, open: Open): void {
  const { kind, text, column } = token;
  const isKeyword = kind === "statement";
  const pascal = now.mode.algorithm === "p" && isKeyword && last?.text !== "end";
  if (isKeyword || kind === "block" || text === ";") now.frame = nearest(now.frame, "bracket", "block");
  if (kind === "block" ? text === "}" : pascal && /^(end|else|elsif|or)$/.test(text)) {
    const block = nearest(now.frame, "block");
    if (block) [now.frame, now.statement] = [block.parent, block.base];
  } else if (text.startsWith("--")) {
    if (isKeyword) now.statement = 0;
  } else if (now.frame?.kind !== "bracket" && kind !== "label" && !/^(then|do|else|or|[;:])$/.test(text)) {
    const follows = last !== null && (endsStatement(last) || (last.text === ":" && now.frame?.kind === "block"));
    if (first ? follows || isKeyword || kind === "block" : follows && kind !== "block") now.statement = column;
  }
  if (kind === "block" ? text === "{" : pascal && /^(begin|then|do|else|either|or|define)$/.test(text)) {
    open("block", now.statement);
  }
}

function endsStatement({ kind, text }: Token): boolean {
  return kind === "block" || /^(;|begin|then|do|else|either|or|define)$/.test(text);
}
