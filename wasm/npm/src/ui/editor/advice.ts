// Lint warnings and quick fixes. They come later than the errors, from an adviser that the host may give.

import { forEachDiagnostic } from "@codemirror/lint";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import type { Edit } from "../../api.js";
import type { Advice } from "./adviser.js";
import { cleaned, rangeOf, restored } from "./places.js";

export const NO_ADVICE: Advice = { warnings: [], fixes: [] };

export const changesOf = (doc: Text, edits: Edit[]) =>
  edits.map(({ location, text }) => ({ ...rangeOf(doc, location), insert: text }));

/** The text of a file that is not shown, after the edits. */
export function edited(original: string, edits: Edit[]): string {
  const state = EditorState.create({ doc: cleaned(original) });
  return restored(state.update({ changes: changesOf(state.doc, edits) }).newDoc.toString(), original);
}

export const fixAtCursor: Extension = keymap.of([
  {
    key: "Mod-.",
    run(view) {
      const { from, to } = view.state.selection.main;
      let done = false;
      forEachDiagnostic(view.state, ({ actions }, start, end) => {
        if (done || !actions?.[0] || start > to || from > end) return;
        done = true;
        actions[0].apply(view, start, end);
      });
      return true;
    },
  },
]);
