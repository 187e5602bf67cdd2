// Lights up the lines of the current step.

import { foldedRanges, unfoldEffect } from "@codemirror/language";
import { type EditorState, type Extension, StateEffect, StateField, type TransactionSpec } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Location } from "../../../generated/types.js";
import { fileName } from "./lines.js";
import { isCurrent, rangeOf } from "./places.js";

type Lit = { from: number; to: number } | null;

const light = StateEffect.define<Lit>();
const approach = StateEffect.define();
const LINE = Decoration.line({ class: "lit" });
const MARGIN = 28;

const lit = StateField.define<Lit>({
  create: () => null,
  update(value, { effects, changes }) {
    for (const effect of effects) if (effect.is(light)) return effect.value;
    if (!value || changes.empty) return value;
    const [from, to] = [changes.mapPos(value.from, 1), changes.mapPos(value.to, -1)];
    return from < to ? { from, to } : null;
  },
});

const lines = EditorView.decorations.compute([lit, "doc"], (state) => {
  const range = state.field(lit);
  if (!range) return Decoration.none;
  const [first, last] = [state.doc.lineAt(range.from), state.doc.lineAt(Math.max(range.from, range.to - 1))];
  const length = last.number - first.number + 1;
  return Decoration.set(Array.from({ length }, (_, index) => LINE.range(state.doc.line(first.number + index).from)));
});

/** Sets the scroll position itself, because CodeMirror's `scrollIntoView` would move the page as well. */
const scroller = ViewPlugin.define((view) => {
  let wanted = false;
  const request = {
    read() {
      const [range, { clientHeight, scrollTop }] = [view.state.field(lit), view.scrollDOM];
      // A hidden editor scrolls when it is shown.
      if (!wanted || !range || clientHeight === 0) return undefined;
      wanted = false;
      const top = view.lineBlockAt(range.from).top + view.documentPadding.top;
      const bottom = view.lineBlockAt(range.to).bottom + view.documentPadding.top;
      const margin = Math.min(MARGIN, clientHeight / 5);
      if (top >= scrollTop && bottom <= scrollTop + clientHeight) return undefined;
      return top - Math.max(margin, (clientHeight - (bottom - top)) / 2);
    },
    write(top: number | undefined) {
      if (top !== undefined) view.scrollDOM.scrollTop = top;
    },
  };
  return {
    update({ transactions }: ViewUpdate) {
      wanted ||= transactions.some(({ effects }) => effects.some((effect) => effect.is(approach)));
      if (wanted) view.requestMeasure(request);
    },
  };
});

export function showHighlight(state: EditorState, location: Location | null, scroll: boolean): TransactionSpec {
  const isHere = location?.file === state.facet(fileName) && isCurrent(state.doc, location);
  const range = isHere ? rangeOf(state.doc, location) : null;
  const effects: StateEffect<unknown>[] = [light.of(range)];
  if (range && scroll) {
    effects.push(approach.of(null));
    foldedRanges(state).between(range.from, range.to, (from, to) => void effects.push(unfoldEffect.of({ from, to })));
  }
  return { effects };
}

export const highlight: Extension = [lit, lines, scroller];
