// Coverage in the margin: steps beside an action's name, and evaluations beside every other line.

import { type EditorState, type Extension, type Range, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter } from "@codemirror/view";
import type { ActionCoverage, Coverage, Location } from "../../../generated/types.js";
import { h } from "../dom.js";
import { counted } from "../words.js";
import { fileName } from "./lines.js";
import { isCurrent, rangeOf } from "./places.js";

const compact = new Intl.NumberFormat("en", { notation: "compact" });

class Count extends GutterMarker {
  constructor(
    readonly count: number,
    readonly title: string,
    readonly isAction: boolean,
  ) {
    super();
  }

  override eq(other: Count): boolean {
    return this.title === other.title;
  }

  override toDOM(): HTMLElement {
    const classes = `count${this.isAction ? " steps" : ""}${this.count === 0 ? " never" : ""}`;
    return h("span", { class: classes, title: this.title }, compact.format(this.count).replace("K", "k"));
  }
}

function explain({ name, initial, generated, distinct }: ActionCoverage): string {
  if (initial) return `${name} gives ${counted(distinct, "initial state")}`;
  if (generated === 0) return `${name} is never taken`;
  return `${name} takes ${counted(generated, "step")} and finds ${counted(distinct, "new state")}`;
}

interface Shown {
  counts: RangeSet<Count>;
  unused: DecorationSet;
}

const UNUSED = Decoration.mark({ class: "unused", attributes: { title: "Never evaluated" } });
const UNTAKEN = Decoration.mark({ class: "unused", attributes: { title: "Never taken" } });

function layOut(state: EditorState, coverage: Coverage | null): Shown {
  const isHere = ({ location }: { location: Location }) =>
    location.file === state.facet(fileName) && isCurrent(state.doc, location);
  const lines = new Map<number, Count>();
  const unused: Range<Decoration>[] = [];
  const strike = (mark: Decoration, location: Location) => {
    const { from, to } = rangeOf(state.doc, location);
    if (from < to && from >= (unused.findLast(({ value }) => value === mark)?.to ?? 0))
      unused.push(mark.range(from, to));
  };
  for (const { location, evaluations } of coverage?.expressions.filter(isHere) ?? []) {
    if (evaluations === 0) strike(UNUSED, location);
    if (evaluations <= (lines.get(location.line)?.count ?? -1)) continue;
    const title = evaluations === 0 ? "Never evaluated" : `Evaluated ${counted(evaluations, "time")}`;
    lines.set(location.line, new Count(evaluations, title, false));
  }
  const actions = coverage?.actions.filter(isHere).sort((a, b) => a.location.line - b.location.line) ?? [];
  for (const action of actions) {
    if (action.generated === 0) strike(UNTAKEN, action.location);
    const other = lines.get(action.location.line);
    const count = action.initial ? action.distinct : action.generated;
    const shared = other?.isAction ? other : undefined;
    const title = shared ? `${shared.title}\n${explain(action)}` : explain(action);
    lines.set(action.location.line, new Count(count + (shared?.count ?? 0), title, true));
  }
  const counts = [...lines].map(([line, count]) => count.range(state.doc.line(line).from));
  return { counts: RangeSet.of(counts, true), unused: Decoration.set(unused, true) };
}

export const showCoverage = StateEffect.define<Coverage | null>();

const shown = StateField.define<Shown>({
  create: (state) => layOut(state, null),
  update(value, { effects, changes, startState, state }) {
    for (const effect of effects) if (effect.is(showCoverage)) return layOut(state, effect.value);
    if (changes.empty) return value;
    // What was counted on an edited line no longer holds.
    const filter = (from: number, to: number) => !changes.touchesRange(from, startState.doc.lineAt(to).to);
    return {
      counts: value.counts.update({ filter }).map(changes),
      unused: value.unused.update({ filter }).map(changes),
    };
  },
  provide: (field) => [
    EditorView.decorations.from(field, ({ unused }) => unused),
    EditorView.editorAttributes.from(field, ({ counts }) => ({ class: counts.size > 0 ? "covered" : "" })),
  ],
});

export const coverage: Extension = [
  shown,
  gutter({ class: "coverage", markers: ({ state }) => state.field(shown).counts }),
];
