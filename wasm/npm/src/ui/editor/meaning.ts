// Hover and go to definition.

import { type EditorState, type Extension, Facet } from "@codemirror/state";
import { EditorView, type Tooltip, activateHover, closeHoverTooltips, hoverTooltip, keymap } from "@codemirror/view";
import type { Location, Meaning, Symbol as SpecSymbol } from "../../../generated/types.js";
import { h } from "../dom.js";
import { prose } from "../diagnostic.js";
import { type Placed, fileName, tokenAt } from "./lines.js";
import { OPERATORS } from "./operators.js";
import { coloured } from "./syntax.js";

/** What the extensions ask of the element. The answers are empty when there is no engine. */
export interface Services {
  meaning(state: EditorState, position: number): Promise<Meaning | null>;
  typeAt(state: EditorState, position: number): Promise<string | null> | undefined;
  completions(state: EditorState, position: number): Promise<SpecSymbol[]>;
  open(location: Location, library: string | null): void;
}

export const services = Facet.define<Services, Services | undefined>({ combine: (all) => all[0] });

const KINDS: Record<SpecSymbol["kind"], string> = {
  constant: "constant",
  variable: "variable",
  definition: "definition",
  bound: "bound name",
  module: "module",
  keyword: "built in",
};

export function card(symbol: SpecSymbol, definition: string | null, file: string): HTMLElement {
  const { signature, kind, comment, location } = symbol;
  const place =
    location && (location.file === file ? `line ${String(location.line)}` : location.file.split("/").at(-1));
  const origin = h("span", { class: "muted" }, place ? `${KINDS[kind]}, ${place}` : KINDS[kind]);
  return h(
    "div",
    { class: "card" },
    h("p", { class: "signature" }, h("code", {}, ...coloured(signature)), origin),
    comment && h("p", { class: "comment" }, ...prose(comment)),
    definition && definition !== signature && h("pre", {}, ...coloured(definition)),
  );
}

function nameAt(state: EditorState, position: number, ...sides: number[]): Placed | undefined {
  const found = sides.map((side) => tokenAt(state, position, side));
  const having = (kinds: RegExp) => found.find((it) => it && kinds.test(it.token.kind));
  return having(/^(name|primed|definition|label)$/) ?? having(/^(operator|keyword|constant)$/);
}

async function explain(view: EditorView, position: number, side: number): Promise<Tooltip | null> {
  const { state } = view;
  const name = nameAt(state, position, side);
  if (!name) return null;
  const meaning = await state.facet(services)?.meaning(state, name.from);
  const operator = OPERATORS.get(name.token.text);
  let symbol = meaning?.symbol;
  if (!symbol && operator) {
    const signature = `${name.token.text}  ${operator.symbol}`;
    symbol = { name: name.token.text, kind: "keyword", signature, comment: operator.meaning, location: null };
  }
  if (!symbol || view.state.doc !== state.doc) return null;
  const dom = card(symbol, meaning?.definition ?? null, state.facet(fileName));
  // Inference takes longer, and the card does not wait for it.
  if (symbol.location) {
    void state
      .facet(services)
      ?.typeAt(state, name.from)
      ?.then((type) => {
        if (type)
          dom.firstChild?.after(
            h("p", { class: "type" }, h("span", { class: "muted" }, "Type: "), h("code", {}, type)),
          );
      });
  }
  return { pos: name.from, end: name.to, above: true, create: () => ({ dom }) };
}

/** CodeMirror drops an answer that is under way at any update of the view, so the keyboard's is fetched beforehand. */
let fetched: Tooltip | null = null;

const hover = hoverTooltip((view, position, side) => fetched ?? explain(view, position, side), { hideOnChange: true });

async function explainAtCursor(view: EditorView): Promise<void> {
  const name = nameAt(view.state, view.state.selection.main.head, 1, -1);
  fetched = name ? await explain(view, name.from, 1) : null;
  if (fetched) activateHover(view, fetched.pos, 1, { tooltip: hover, until: (it) => it.docChanged || !!it.selection });
  fetched = null;
}

async function goToDefinition(view: EditorView): Promise<void> {
  const { state } = view;
  const name = nameAt(state, state.selection.main.head, 1, -1);
  const meaning = name && (await state.facet(services)?.meaning(state, name.from));
  // The answer may come after the user has moved on.
  if (view.state.doc !== state.doc || !view.state.selection.eq(state.selection)) return;
  if (!meaning?.symbol.location) view.dispatch({ effects: EditorView.announce.of("No definition found.") });
  else {
    view.dispatch({ effects: closeHoverTooltips });
    state.facet(services)?.open(meaning.symbol.location, meaning.library);
  }
}

export const meanings: Extension = [
  hover,
  keymap.of([
    { key: "F12", run: (view) => (void goToDefinition(view), true) },
    { key: "Mod-i", run: (view) => (void explainAtCursor(view), true) },
  ]),
  // Mod-click is taken, so Alt-click adds a cursor.
  EditorView.clickAddsSelectionRange.of((event) => event.altKey && !event.shiftKey),
  EditorView.domEventHandlers({
    mousedown(event, view) {
      const isMod = /Mac|iPad/.test(navigator.userAgent) ? event.metaKey : event.ctrlKey;
      const anchor = isMod && event.button === 0 ? view.posAtCoords(event) : null;
      if (anchor === null) return false;
      view.dispatch({ selection: { anchor } });
      view.focus();
      void goToDefinition(view);
      return true;
    },
  }),
  EditorView.domEventObservers({
    keydown(event, view) {
      if (event.key === "Escape") view.dispatch({ effects: closeHoverTooltips });
    },
  }),
];
