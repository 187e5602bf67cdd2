// The names, labels and markings of a net as people read them.

import type { NetNode, NetSize, PlaceTokens } from "../../api.js";
import { counted, cut, grouped, visible } from "../words.js";

/** The sizes go with the font in net.css. No common monospace font is wider than 0.61 em. */
export const LINE = 15;
export const widthOf = (text: string): number => text.length * 12 * 0.61;

/** A file's text on one line, of at most so many characters. */
export const line = (text: string, most: number): string => visible(cut(text, most)).replace(/\s+/g, " ");

/** Generated names differ at their ends. */
export const nameOf = ({ name }: NetNode): string =>
  line(name.length > 25 ? `${name.slice(0, 12)}…${name.slice(-12)}` : name, 25);

export const labelOf = (label: string): string => line(label, 24);

export const sizeOf = ({ places, transitions, coloured }: NetSize): string =>
  `${counted(places, coloured ? "coloured place" : "place")} and ${counted(transitions, "transition")}`;

/** Such as `2'red, blue`. It is empty for a plain net. */
export function coloursOf({ colours, tokens }: PlaceTokens): string {
  const parts = colours.map((it) => (it.tokens === 1 ? it.colour : `${grouped(it.tokens)}'${it.colour}`));
  const listed = colours.reduce((sum, it) => sum + it.tokens, 0);
  return [...parts, ...(listed > 0 && listed < tokens ? ["…"] : [])].join(", ");
}

const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact" });

/** Short enough to stand inside a place. */
export const amountOf = (tokens: number): string => (tokens < 10_000 ? String(tokens) : COMPACT.format(tokens));
