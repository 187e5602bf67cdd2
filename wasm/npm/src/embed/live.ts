// All that waits for the first use of an element: the editor, the player and the engine's client.

import { EditorView } from "@codemirror/view";
import { Ravel } from "../ravel.js";
import type { RavelEditor } from "../ui/editor/index.js";
import "../ui/index.js";

/** Every element on the page takes turns on its one Worker. */
export const ravel = new Ravel();

/** An offset from the top left corner of the text and its margin. */
export interface Point {
  x: number;
  y: number;
}

/** Puts the editor in the preview's place, with the same scroll position and focus, and the cursor at `clicked`. */
export function takeOver(preview: Element, editor: RavelEditor, clicked: Point | undefined): void {
  const [top, left, focused] = [preview.scrollTop, preview.scrollLeft, preview.matches(":focus")];
  preview.replaceWith(editor);
  const inner = editor.shadowRoot?.getElementById("editor");
  const view = inner && EditorView.findFromDOM(inner);
  if (!view) return;
  // This makes it measure its lines. `reveal` will not do here, since it scrolls the page.
  view.lineBlockAtHeight(0);
  view.scrollDOM.scrollTo(left, top);
  if (!focused) return;
  if (clicked) {
    view.requestMeasure();
    const { x, y } = view.scrollDOM.getBoundingClientRect();
    view.dispatch({
      selection: { anchor: view.posAtCoords({ x: x + clicked.x - left, y: y + clicked.y - top }, false) },
    });
  }
  view.focus();
}
