// The parts of a verdict that both views have. Their styles are those of <ravel-verdict>.

import type { Diagnostic, Verdict } from "ravel-check";
import { diagnostic } from "../../../wasm/npm/src/ui/diagnostic.js";
import { h, icon } from "../../../wasm/npm/src/ui/dom.js";
import { cut, grouped, visible } from "../../../wasm/npm/src/ui/words.js";
import { ICONS } from "../elements/result.js";

const MOST_DIAGNOSTICS = 20;

const SIGNS: Record<Verdict, string> = {
  holds: ICONS.tick,
  violated: ICONS.cross,
  error: ICONS.alert,
  unknown: ICONS.question,
};

export function headline(verdict: Verdict, word: string, ...rest: (string | Node)[]): HTMLElement {
  const badge = h("span", { class: "badge" }, icon(SIGNS[verdict]));
  return h("p", { class: "headline" }, badge, h("strong", {}, `${word}:`), " ", ...rest);
}

/** The first `most` items, and a word on the others. */
export function some<T>(items: T[], most: number, show: (item: T) => HTMLElement): HTMLElement[] {
  const more = items.length > most ? [h("p", { class: "muted" }, `and ${grouped(items.length - most)} more`)] : [];
  return [...items.slice(0, most).map(show), ...more];
}

export const diagnostics = (all: Diagnostic[]): HTMLElement[] => some(all, MOST_DIAGNOSTICS, (it) => diagnostic(it));

/** A user's text, fit for one line. */
export const short = (text: string, most = 80): string => cut(visible(text).replace(/\s+/g, " "), most);
