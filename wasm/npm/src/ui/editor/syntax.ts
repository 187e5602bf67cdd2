// What the tokens give to the view: colours, matching brackets, and a fold for the translation.

import { codeFolding, foldGutter, foldService } from "@codemirror/language";
import { EditorState, type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { h, icon } from "../dom.js";
import { counted } from "../words.js";
import { type Placed, placedTokens, scanned, scannedLines, tokenAt } from "./lines.js";
import { type Kind, type Token, tokenize } from "./tokens.js";

/** Coloured code for a tooltip. */
export function coloured(code: string): (Node | string)[] {
  return tokenize(code).map(({ text, kind }) => (kind ? h("span", { class: `t-${kind}` }, text) : text));
}

const marks: Partial<Record<Kind, Decoration>> = {};

function colours({ state, visibleRanges }: EditorView): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  let done = 0;
  for (const range of visibleRanges) {
    const last = state.doc.lineAt(range.to).number;
    for (let line = state.doc.lineAt(range.from).number; line <= last; line++) {
      for (const { token, from, to } of placedTokens(state, line)) {
        if (from < done || to <= range.from || from >= range.to || token.kind === "name") continue;
        builder.add(from, to, (marks[token.kind] ??= Decoration.mark({ class: `t-${token.kind}` })));
        done = to;
      }
    }
  }
  return builder.finish();
}

const colouring = ViewPlugin.define(
  (view) => ({
    decorations: colours(view),
    update(update: ViewUpdate) {
      if (update.docChanged || update.viewportChanged) this.decorations = colours(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

/** How many lines away a bracket's partner is sought. */
const REACH = 1000;
const PAIR = /^(\(\)|\[\]_?|\{\}|(<<|⟨)(>>|⟩)_?)$/;

/** 1 for a bracket that opens, and -1 for one that closes. */
function direction({ kind, text }: Token): number {
  if (kind === "block") return text === "{" ? 1 : -1;
  return kind === "open" ? 1 : kind === "close" ? -1 : 0;
}

function bracketsAt(state: EditorState, position: number): [Placed, Placed] | undefined {
  const start = [-1, 1].map((side) => tokenAt(state, position, side)).find((it) => it && direction(it.token));
  if (!start) return undefined;
  const [way, first] = [direction(start.token), state.doc.lineAt(position).number];
  let depth = 0;
  for (let line = first; line >= 1 && line <= state.doc.lines && Math.abs(line - first) < REACH; line += way) {
    const tokens = placedTokens(state, line).filter(({ from }) => (from - start.from) * way >= 0);
    for (const other of way > 0 ? tokens : tokens.reverse()) {
      depth += direction(other.token);
      if (depth === 0) return way > 0 ? [start, other] : [other, start];
    }
  }
  return undefined;
}

const matching = EditorView.decorations.compute(["doc", "selection"], (state) => {
  const pair = state.selection.main.empty && bracketsAt(state, state.selection.main.head);
  if (!pair) return Decoration.none;
  const mark = Decoration.mark({ class: PAIR.test(pair[0].token.text + pair[1].token.text) ? "paired" : "mispaired" });
  return Decoration.set(pair.map(({ from, to }) => mark.range(from, to)));
});

export function goToPartner(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const pair = bracketsAt(view.state, head);
  if (pair)
    view.dispatch({ selection: { anchor: head <= pair[0].to ? pair[1].to : pair[0].from }, scrollIntoView: true });
  return pair !== undefined;
}

const translation = foldService.of(({ doc }, start) => {
  const first = doc.lineAt(start);
  if (!/^\W*BEGIN\s+TRANSLATION/.test(first.text)) return null;
  for (let number = first.number + 1; number <= doc.lines; number++) {
    const line = doc.line(number);
    if (/^\W*END\s+TRANSLATION/.test(line.text))
      return number > first.number + 1 ? { from: first.to, to: line.from - 1 } : null;
  }
  return null;
});

export const syntax: Extension = [
  scannedLines,
  colouring,
  matching,
  EditorState.languageData.of((state) => {
    const { design } = scanned(state, 0).mode;
    if (design) return design === "btor2" ? [{ commentTokens: { line: ";" } }] : [];
    return [{ commentTokens: { line: "\\*", block: { open: "(*", close: "*)" } } }];
  }),
];

export const folding: Extension = [
  translation,
  codeFolding({
    preparePlaceholder: ({ doc }, { from, to }) => doc.lineAt(to).number - doc.lineAt(from).number,
    placeholderDOM: (_view, click, lines: number) =>
      h("span", { class: "folded", title: "Show the translation", click }, counted(lines, "line")),
  }),
  foldGutter({
    markerDOM: (open) =>
      h("span", { title: `${open ? "Hide" : "Show"} the translation` }, icon(open ? "M4 6l4 4 4-4" : "M6 4l4 4-4 4")),
  }),
];
