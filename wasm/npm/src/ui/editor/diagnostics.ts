// Errors and warnings: squiggles, marks in the gutter and their tooltip.

import { forEachDiagnostic, lintGutter, nextDiagnostic, previousDiagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorState, Extension, TransactionSpec } from "@codemirror/state";
import { type Command, EditorView, keymap } from "@codemirror/view";
import type { Diagnostic, Fix } from "../../../generated/types.js";
import { prose } from "../diagnostic.js";
import { h } from "../dom.js";
import { fileName } from "./lines.js";
import { rangeOf } from "./places.js";

const NOTES_SHOWN = 3;

function describe({ message, hint, notes, code }: Diagnostic, file: string): HTMLElement {
  const related = notes.slice(0, NOTES_SHOWN).map((note) => {
    const place = `${note.file === file ? "Line " : `${note.file}:`}${String(note.line)}: `;
    return h("p", { class: "muted" }, place, ...prose(note.message));
  });
  return h(
    "div",
    { class: "problem" },
    h("p", { class: "message" }, ...prose(message)),
    hint && h("p", { class: "hint" }, h("b", {}, "Hint: "), ...prose(hint)),
    ...related,
    h("p", { class: "code mono muted" }, code),
  );
}

export function showDiagnostics(
  state: EditorState,
  all: readonly Diagnostic[],
  fixes: Fix[],
  mend: (fix: Fix) => void,
): TransactionSpec {
  const file = state.facet(fileName);
  const own = all.flatMap((diagnostic) => {
    if (diagnostic.file !== file) return [];
    const { severity, message, hint } = diagnostic;
    const spoken = `${severity}: ${message}${hint ? `. Hint: ${hint}` : ""}`;
    const renderMessage = () => describe(diagnostic, file);
    const actions = fixes
      .filter(
        ({ code, location: at }) =>
          code === diagnostic.code &&
          at.file === file &&
          at.line === diagnostic.line &&
          at.column === diagnostic.column,
      )
      .map((fix) => ({
        name: fix.title.replaceAll("`", ""),
        apply: () => {
          mend(fix);
        },
      }));
    const offer = actions[0] ? `. Control or Command with the full stop: ${actions[0].name}` : "";
    return { ...rangeOf(state.doc, diagnostic), severity, message: spoken + offer, renderMessage, actions };
  });
  return setDiagnostics(state, own);
}

/** A screen reader does not notice the tooltip that `move` opens. */
function aloud(move: Command): Command {
  return (view) => {
    move(view);
    const { from, to } = view.state.selection.main;
    const messages: string[] = [];
    forEachDiagnostic(view.state, ({ message }, start, end) => {
      if (start <= to && from <= end) messages.push(message);
    });
    view.dispatch({ effects: EditorView.announce.of(messages.join(" ") || "No problems in this file.") });
    return true;
  };
}

export const diagnostics: Extension = [
  lintGutter({ hoverTime: 150 }),
  keymap.of([{ key: "F8", run: aloud(nextDiagnostic), shift: aloud(previousDiagnostic) }]),
];
