// One file that the editor has shown, and how its text keeps in step with the host's copy.

import { isolateHistory } from "@codemirror/commands";
import { Annotation, type EditorState, type StateEffect, type TransactionSpec } from "@codemirror/state";
import { cleaned, restored } from "./places.js";

/** Marks a change that came from the host, and so is no edit. */
export const fromHost = Annotation.define<true>();

/** For this many milliseconds, a text that was sent out and comes back is taken for an echo. */
const ECHO = 1000;

export class OpenFile {
  /** Where it was scrolled to when it was last shown. */
  scroll: StateEffect<unknown> | undefined;
  /** Whether the host has given a text since `receive` was last called. */
  outdated = false;
  /** Whether the host has yet to give any text. */
  missing: boolean;
  #original: string;
  #sent: { text: string; time: number }[] = [];

  constructor(
    public state: EditorState,
    original: string | undefined,
  ) {
    this.missing = original === undefined;
    this.#original = original ?? "";
  }

  /** The text for the host, after an edit. */
  send(): string {
    const text = this.state.doc.toString();
    this.#forget();
    this.#sent.push({ text, time: performance.now() });
    return restored(text, this.#original);
  }

  /** The change that takes the document to the host's text, if that is news. */
  receive(original: string): TransactionSpec | undefined {
    const [old, text] = [this.state.doc.toString(), cleaned(original)];
    this.outdated = this.missing = false;
    this.#forget();
    // A slow host may echo one edit after the next was made.
    const echo = text === old ? -1 : this.#sent.findIndex((sent) => sent.text === text);
    this.#sent = echo < 0 ? [] : this.#sent.slice(echo);
    if (text.includes("\n")) this.#original = original;
    if (text === old || echo >= 0) return undefined;
    // Replacing only what differs keeps the cursor and the scroll position.
    const shorter = Math.min(old.length, text.length);
    let [start, end] = [0, 0];
    while (start < shorter && old[start] === text[start]) start++;
    while (end < shorter - start && old.at(-1 - end) === text.at(-1 - end)) end++;
    const changes = { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
    return { changes, annotations: [fromHost.of(true), isolateHistory.of("full")] };
  }

  #forget(): void {
    this.#sent = this.#sent.filter(({ time }) => performance.now() - time < ECHO);
  }
}
