// Between the engine's files and places and CodeMirror's. The engine counts code points, and CodeMirror UTF-16 units.

import type { Text } from "@codemirror/state";
import type { Cursor, Location } from "../../../generated/types.js";

/** The text as both count it: no byte order mark, and `\n` as the only line ending. */
export function cleaned(text: string): string {
  return text.replace(/^\uFEFF+/, "").replace(/\r\n?/g, "\n");
}

/** Clean text with the byte order mark and the line endings of `original`. */
export function restored(text: string, original: string): string {
  const mark = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  return mark + text.replaceAll("\n", /\r\n?|\n/.exec(original)?.[0] ?? "\n");
}

/** A place outside the text gives the nearest one inside. */
function offsetOf(doc: Text, line: number, column: number): number {
  if (line > doc.lines) return doc.length;
  if (!(line >= 1)) return 0;
  const { from, text } = doc.line(Math.floor(line));
  let at = 0;
  for (let passed = 1; passed < column && at < text.length; passed++)
    at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  return from + at;
}

export function rangeOf(doc: Text, location: Location): { from: number; to: number } {
  const from = offsetOf(doc, location.line, location.column);
  return { from, to: Math.max(from, offsetOf(doc, location.end_line, location.end_column)) };
}

/** Whether the location's first line is still what it was when the engine read it. */
export function isCurrent(doc: Text, { line, source }: Location): boolean {
  return Number.isInteger(line) && line >= 1 && line <= doc.lines && (!source || doc.line(line).text === source);
}

export function cursorAt(doc: Text, file: string, offset: number): Cursor {
  const line = doc.lineAt(offset);
  return { file, line: line.number, column: Array.from(line.text.slice(0, offset - line.from)).length + 1 };
}
