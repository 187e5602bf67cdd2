// When an edit moves the first bullet of a list, the other lines of the list move with it and keep their meaning.

import { type ChangeSpec, EditorState, type Line, type Transaction } from "@codemirror/state";
import { leadingSpace } from "./indent.js";
import { scanned } from "./lines.js";
import { isCode, junction } from "./nesting.js";
import { columnAfter } from "./tokens.js";

/** The lines after `line` that lie inside a list with this bullet, and whether one of them is another item. */
function linesUnder(state: EditorState, line: Line, bullet: string, column: number) {
  let [last, hasItem, hasStray] = [line.number, false, false];
  for (let number = line.number + 1; number <= state.doc.lines; number++) {
    const { tokens, bullets } = scanned(state, number);
    const first = tokens.find(isCode);
    if (!first) continue;
    const isAlike = junction(first.text) === junction(bullet);
    if (first.column < column || (first.column === column && !isAlike)) break;
    hasItem ||= first.column === column;
    hasStray ||= isAlike && !bullets.has(first);
    last = number;
  }
  return { last, hasItem, hasStray };
}

/**
 * The outermost list that starts at or after `position` on its line. The bullets are sought in the text, not among
 * the tokens: halfway through typing `\E x \in S :` before one, it reads as an infix operator or not at all.
 */
function listAfter(state: EditorState, position: number, onlySpace: boolean) {
  const line = state.doc.lineAt(position);
  const { tokens, bullets } = scanned(state, line.number);
  const start = position - line.from;
  for (const found of line.text.slice(start, start + 500).matchAll(/\/\\|\\\/|[∧∨]|\\land\b|\\lor\b/g)) {
    const offset = start + found.index;
    const token = tokens.find(({ from }) => from === offset);
    const isFirst = token && bullets.get(token);
    if (isFirst === false) continue;
    const column = columnAfter(line.text.slice(0, offset));
    const { last, hasItem, hasStray } = linesUnder(state, line, found[0], column);
    // Spaces before a bullet that is out of line with the next one are meant to mend that.
    if (hasItem || (isFirst && last > line.number && !(onlySpace && hasStray))) {
      return { at: line.from + offset, column, first: line.number + 1, last };
    }
  }
  return undefined;
}

function carryLists(transaction: Transaction) {
  const { startState: state, changes, newDoc } = transaction;
  if (!transaction.isUserEvent("input") && !transaction.isUserEvent("delete")) return transaction;
  const shifts: ChangeSpec[] = [];
  let done = 0;
  changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
    const list = listAfter(state, to, (state.sliceDoc(from, to) + inserted.toString()).trim() === "");
    if (!list || list.first <= done) return;
    // Whoever edits the other lines too has their own plan for them.
    if (changes.touchesRange(state.doc.line(list.first).from, state.doc.line(list.last).to)) return;
    const at = changes.mapPos(list.at, 1);
    const shift = columnAfter(newDoc.sliceString(newDoc.lineAt(at).from, at)) - list.column;
    done = list.last;
    for (let number = list.first; number <= list.last && shift !== 0; number++) {
      const line = state.doc.line(number);
      const space = leadingSpace(line.text);
      if (space === line.text) continue;
      const insert = " ".repeat(Math.max(0, columnAfter(space) + shift));
      shifts.push({ from: line.from, to: line.from + space.length, insert });
    }
  });
  return shifts.length > 0 ? [transaction, { changes: shifts }] : transaction;
}

export const listsKeepShape = EditorState.transactionFilter.of(carryLists);
