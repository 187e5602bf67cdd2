// The extensions that every file gets.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { foldKeymap } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  drawSelection,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  tooltips,
} from "@codemirror/view";
import { fixAtCursor } from "./advice.js";
import { listsKeepShape } from "./bullets.js";
import { completion } from "./completion.js";
import { coverage } from "./coverage.js";
import { diagnostics } from "./diagnostics.js";
import { highlight } from "./highlight.js";
import { indentation } from "./indent.js";
import { meanings } from "./meaning.js";
import { searching } from "./search.js";
import { folding, goToPartner, syntax } from "./syntax.js";

/** The gap between a tooltip and the edge of the window. */
const EDGE = 6;

export const setup: Extension = [
  // The gutters stand in this order.
  diagnostics,
  lineNumbers(),
  coverage,
  folding,

  syntax,
  highlight,
  meanings,
  fixAtCursor,
  completion,
  indentation,
  listsKeepShape,
  history(),
  searching,
  drawSelection(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars({ addSpecialChars: /[\u00a0\u202f]/ }),
  EditorState.allowMultipleSelections.of(true),
  keymap.of([{ key: "Shift-Mod-\\", run: goToPartner }, ...defaultKeymap, ...historyKeymap, ...foldKeymap]),
  // Escape frees Tab also when it closes a list or a selection.
  EditorView.domEventObservers({
    keydown(event, view) {
      if (event.key === "Escape") view.setTabFocusMode(2000);
    },
  }),
  tooltips({
    tooltipSpace({ dom }) {
      const { clientWidth, clientHeight } = dom.ownerDocument.documentElement;
      return { left: EDGE, top: EDGE, right: clientWidth - EDGE, bottom: clientHeight - EDGE };
    },
  }),
  // The styles hang on this id, so that they outrank CodeMirror's own.
  EditorView.editorAttributes.of({ id: "editor" }),
];

export function access(readOnly: boolean, label: string): Extension {
  const extra: Record<string, string> = readOnly
    ? { inputmode: "none" }
    : { "aria-description": "Tab indents. To leave the editor, press Escape and then Tab." };
  return [
    EditorState.readOnly.of(readOnly),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0", ...extra }),
  ];
}
