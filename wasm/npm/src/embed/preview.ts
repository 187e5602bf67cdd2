// A file as it looks in the editor, at a fraction of the editor's weight.

import { h } from "../ui/dom.js";
import { startOf, tokenize } from "../ui/editor/tokens.js";

/** Each colour costs an element, so a longer text goes without. */
const MOST_COLOURED = 50_000;

export function preview(file: string, text: string): HTMLElement {
  const numbers = text.split("\n").map((_, at) => at + 1);
  const body = h("div", { class: "text" });
  for (const piece of text.length > MOST_COLOURED ? [{ text }] : tokenize(text, startOf(file))) {
    body.append(piece.kind ? h("span", { class: `t-${piece.kind}` }, piece.text) : piece.text);
  }
  const margin = h("div", { class: "numbers", "aria-hidden": "true" }, numbers.join("\n"));
  return h("div", { class: "preview", tabindex: 0 }, h("div", { class: "sheet" }, margin, body));
}
