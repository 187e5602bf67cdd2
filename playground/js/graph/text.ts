// Short texts for the picture. The inspector has the whole ones.

import { type Model, type State, parentOf } from "./model.js";

const MOST_LINES = 5;
const MOST_COLUMNS = 34;
const MOST_LABEL = 22;

export interface Line {
  name: string;
  value: string;
  /** Whether it differs from the state before, on the shortest path. */
  changed: boolean;
}

const SHORTER: Record<string, string> = { " |-> ": ":", " :> ": ":", " @@ ": " ", ", ": "," };

/** A value without the punctuation that only a parser needs. */
function compact(value: string): string {
  return value.replace(/"(?:[^"\\]|\\.)*"| \|-> | :> | @@ |, /g, (part) => {
    return /^"[A-Za-z]\w*"$/.test(part) ? part.slice(1, -1) : (SHORTER[part] ?? part);
  });
}

const clip = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** Cuts a value down to the part where it first differs from `before`. */
function excerpt(value: string, before: string, most: number): string {
  if (value.length <= most || value === before) return clip(value, most);
  let same = 0;
  while (same < value.length && value[same] === before[same]) same++;
  if (same < most - 8) return clip(value, most);
  return clip(`…${value.slice(Math.min(same - Math.floor(most / 3), value.length - most + 1))}`, most);
}

/** The lines of each state. All have the same number, and leave out what is the same in every state. */
export function linesOf(model: Model): Line[][] {
  const { vars, states } = model;
  const all = [...vars.keys()];
  const varying = all.filter((at) => states.some(({ text }) => text[at] !== states[0]?.text[at]));
  const candidates = varying.length > 0 ? varying : all;
  return states.map((state: State) => {
    const before = parentOf(model, state)?.text;
    const changed = (at: number) => state.text[at] !== before?.[at];
    const chosen = candidates.toSorted((a, b) => Number(changed(b)) - Number(changed(a))).slice(0, MOST_LINES);
    return chosen
      .sort((a, b) => a - b)
      .map((at) => {
        const name = clip(vars[at] ?? "", 14);
        const value = compact(state.text[at] ?? "");
        const room = MOST_COLUMNS - name.length - 3;
        return { name, value: excerpt(value, before ? compact(before[at] ?? "") : value, room), changed: changed(at) };
      });
  });
}

export function labelOf([first = "", ...others]: string[]): string {
  return clip(compact(first), MOST_LABEL) + (others.length > 0 ? ` +${String(others.length)}` : "");
}

export const count = (number: number, noun: string): string =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
