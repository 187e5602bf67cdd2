// Where a line starts. In a bulleted list the column is part of the meaning, so a line that is there is never moved.

import { indentLess, indentMore } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { EditorSelection, EditorState, type Extension, type StateCommand, type Transaction } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { scanned, scannedUpTo } from "./lines.js";
import { type Frame, type Scanned, isCode, junction, nearest, scan } from "./nesting.js";
import { TAB, type Token, columnAfter, endsOperand } from "./tokens.js";

const UNIT = 4;
const OPENS = /^(==|≜|=>|⇒|:|->|\|->|IF|THEN|ELSE|LET|IN|CASE|EXCEPT|(CONSTANT|VARIABLE)S?|EXTENDS)$/;
const OPENS_STATEMENTS = /^(begin|then|do|else|either|or|define|variables?|await|when|assert)$/;

export const leadingSpace = (text: string): string => text.slice(0, text.length - text.trimStart().length);

/** The column of the open list that a bullet typed at `column` continues. */
function listFor(before: Scanned, bullet: string, column: number): number | undefined {
  if (!endsOperand(before.mode.last)) return undefined;
  let found: number | undefined;
  for (let frame = before.frame; frame && frame.kind !== "bracket" && frame.kind !== "block"; frame = frame.parent) {
    if (frame.kind !== "list" || junction(frame.opener.text) !== junction(bullet)) continue;
    found = frame.opener.column;
    if (found <= column) break;
  }
  return found;
}

const elseColumn = (then: Frame) => (then.hang === undefined ? then.base : then.opener.column);

/** The column for a token that continues or closes something, when it starts the line after `before`. */
function closerColumn(before: Scanned, { kind, text }: Token, column: number): number | undefined {
  const frame = (wanted: Frame["kind"]) => {
    const found = nearest(before.frame, wanted, "bracket", "block");
    return found?.kind === wanted ? found : undefined;
  };
  if (junction(text)) return listFor(before, text, column);
  if (text === "IN") return frame("LET")?.opener.column;
  if (text === "ELSE") {
    const then = frame("THEN");
    return then && elseColumn(then);
  }
  if (kind === "close") {
    const bracket = frame("bracket");
    return bracket?.hang === undefined ? bracket?.base : bracket.opener.column;
  }
  const isPascal = before.mode.algorithm === "p" && kind === "statement";
  if (kind === "block" ? text === "}" : isPascal && /^(end|else|elsif|or)$/.test(text)) return frame("block")?.base;
  return undefined;
}

/** The column for whatever follows `before`, a line with code that is indented by `indent`. */
function nextColumn(before: Scanned, indent: number): number {
  const { frame, base, mode } = before;
  const code = before.tokens.filter(isCode);
  const [first, second, last] = [code[0], code[1], code.at(-1)];
  if (!first || !last) return indent;
  if (mode.language === "config") return last.kind === "keyword" ? indent + UNIT : indent;
  if (frame?.opener === last)
    return frame.kind === "block" ? frame.base + UNIT : base + (frame.kind === "list" ? 0 : UNIT);
  if (last.kind === "statement" && OPENS_STATEMENTS.test(last.text) && code.at(-2)?.text !== "end") {
    return before.statement + UNIT;
  }
  if (OPENS.test(last.text)) return base + UNIT;
  if (last.text === "," && frame?.kind !== "bracket" && /^(keyword|statement)$/.test(first.kind)) {
    return second?.column ?? indent;
  }
  // After an infix operator the item goes on, so the line must start to the right of its bullet.
  if (last.kind === "operator" && !endsOperand(last) && frame?.kind !== "bracket") {
    return first.kind === "definition" && !frame ? indent + UNIT : base;
  }
  // In the C syntax, one statement may follow a condition without braces.
  const isHead = code.some(({ kind, text }) => kind === "statement" && /^(if|while|with)$/.test(text));
  if (mode.algorithm === "c" && isHead && last.text === ")" && frame?.kind === "block") return before.statement + UNIT;
  return frame ? columnIn(frame, before) : indent;
}

function columnIn(frame: Frame, before: Scanned): number {
  switch (frame.kind) {
    case "list":
    case "IF":
      return frame.opener.column;
    case "THEN":
      return elseColumn(frame);
    case "block":
      return before.mode.last === frame.opener ? frame.base + UNIT : before.statement;
    case "bracket":
    case "binder":
    case "LET":
      return frame.hang ?? frame.base + UNIT;
  }
}

const newLine: StateCommand = ({ state, dispatch }) => {
  if (state.readOnly) return false;
  const edit = state.changeByRange((range) => {
    const [line, end] = [state.doc.lineAt(range.from), state.doc.lineAt(range.to)];
    const [head, tail] = [line.text.slice(0, range.from - line.from), end.text.slice(range.to - end.from)];
    const before = scannedUpTo(state, range.from);
    const next = scan(tail, before).tokens[0];
    let column = columnAfter(leadingSpace(head));
    let closing = "";
    if (head.trim() === "" && tail.trim() !== "") column = columnAfter(leadingSpace(tail), column);
    else if (before.mode.comments > 0 || before.mode.language === "plain") {
      // Prose keeps its indentation.
    } else if (head.trim() === "") {
      // An empty line ends the lists, so that the next definition starts at the margin.
      const around = nearest(before.frame, "bracket", "LET", "block");
      column = around ? columnIn(around, before) : 0;
    } else {
      const closer = next && closerColumn(before, next, Infinity);
      const isEmptyPair = closer !== undefined && before.frame?.opener === before.tokens.at(-1);
      if (isEmptyPair) closing = "\n" + " ".repeat(closer);
      column = closer === undefined || isEmptyPair ? nextColumn(before, column) : closer;
      // The rest of an item that is split must stay inside it.
      const splitsItem = next && isCode(next) && closer === undefined && before.frame?.kind === "list";
      if (splitsItem && column === before.frame?.opener.column && !junction(next.text)) column += 3;
    }
    const from = line.from + head.trimEnd().length;
    const changes = { from, to: range.to + leadingSpace(tail).length, insert: "\n" + " ".repeat(column) + closing };
    return { changes, range: EditorSelection.cursor(from + 1 + column) };
  });
  dispatch(state.update(edit, { scrollIntoView: true, userEvent: "input" }));
  return true;
};

/** Aligns a bullet or a closing word that is typed on an empty line. */
function alignTyped(transaction: Transaction) {
  const { startState, newDoc, newSelection } = transaction;
  if (!transaction.isUserEvent("input.type") || newSelection.ranges.length > 1) return transaction;
  const [line, old] = [newDoc.lineAt(newSelection.main.head), startState.doc.lineAt(startState.selection.main.head)];
  if (line.from !== old.from || newSelection.main.head !== line.to || line.length > 200) return transaction;
  const before = scanned(startState, line.number - 1);
  const columnFor = (text: string) => {
    const { tokens } = scan(text, before);
    return tokens.length === 1 && !/\s$/.test(text)
      ? tokens[0] && closerColumn(before, tokens[0], tokens[0].column)
      : undefined;
  };
  const space = leadingSpace(line.text);
  let column = columnFor(line.text);
  // `or` was only the start of `order`.
  if (column === undefined && /^\s*\w+$/.test(line.text) && columnFor(old.text) !== undefined && before.frame) {
    column = columnIn(before.frame, before);
  }
  if (column === undefined || column === columnAfter(space)) return transaction;
  const changes = { from: line.from, to: line.from + space.length, insert: " ".repeat(column) };
  return [transaction, { changes, sequential: true }];
}

const insertSpaces: StateCommand = (target) => {
  const { state } = target;
  if (state.readOnly || state.selection.ranges.some((range) => !range.empty)) return indentMore(target);
  const edit = state.changeByRange(({ from }) => {
    const width = UNIT - (columnAfter(state.sliceDoc(state.doc.lineAt(from).from, from)) % UNIT);
    return { changes: { from, insert: " ".repeat(width) }, range: EditorSelection.cursor(from + width) };
  });
  target.dispatch(state.update(edit, { scrollIntoView: true, userEvent: "input.indent" }));
  return true;
};

export const indentation: Extension = [
  EditorState.tabSize.of(TAB),
  indentUnit.of(" ".repeat(UNIT)),
  EditorState.transactionFilter.of(alignTyped),
  keymap.of([
    { key: "Enter", run: newLine, shift: newLine },
    { key: "Tab", run: insertSpaces, shift: indentLess },
  ]),
];
