// Short texts for the picture. The inspector has the whole ones.

import type { Model } from "./model.js";

const MOST_LINES = 6;
const MOST_COLUMNS = 32;
const MOST_NAME = 16;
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
    return /^"[A-Za-z][\w ]*"$/.test(part) ? part.slice(1, -1) : (SHORTER[part] ?? part);
  });
}

export const clip = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** Cuts a value down to the part where it first differs from `before`. */
function excerpt(value: string, before: string, most: number): string {
  let same = 0;
  while (same < value.length && value[same] === before[same]) same++;
  if (value.length <= most || value === before || same < most - 6) return clip(value, most);
  return clip(`…${value.slice(Math.min(same - Math.floor(most / 2), value.length - most + 1))}`, most);
}

/** The entries of a record, function or long tuple, each by the way that one selects it, as in `.field` or `[key]`. */
function entriesOf(value: string): Map<string, string> {
  const entries = new Map<string, string>();
  const tuple = value.startsWith("<<");
  if (tuple ? value.length <= MOST_COLUMNS / 2 : !/^[[(]/.test(value)) return entries;
  let [depth, start, key] = [0, tuple ? 2 : 1, ""];
  for (const { 0: token, index } of value.matchAll(/"(?:[^"\\]|\\.)*"| \|-> | :> | @@ |, |<<|>>|[[\](){}]/g)) {
    depth += Number(/^[[({<]/.test(token)) - Number(/^[\])}>]/.test(token));
    if (depth > 1 || (depth === 1 && !/^[ ,]/.test(token))) continue;
    const part = value.slice(start, index);
    start = index + token.length;
    if (token === " |-> ") key = `.${part}`;
    else if (token === " :> ") key = `[${compact(part)}]`;
    else entries.set(tuple ? `[${String(entries.size + 1)}]` : key, part);
  }
  return entries;
}

/** What can have a line: a variable, or each entry of one that has the same few keys in every state. */
function fieldsOf({ vars, states }: Model): { name: string; values: string[] }[] {
  return vars.flatMap((name, at) => {
    const values = states.map(({ text }) => text[at] ?? "");
    const keys = [...entriesOf(values[0] ?? "").keys()];
    const tables = keys.length > 0 && keys.length <= MOST_LINES ? values.map(entriesOf) : undefined;
    if (!tables?.every((table) => table.size === keys.length && keys.every((key) => table.has(key)))) {
      return [{ name: clip(name, MOST_NAME), values }];
    }
    return keys.map((key) => ({
      name: clip(name, MOST_NAME - 4) + clip(key, MOST_NAME - 4),
      values: tables.map((table) => table.get(key) ?? ""),
    }));
  });
}

/** The lines of each state. All have the same number, and leave out what is the same in every state. */
export function linesOf(model: Model): Line[][] {
  const all = fieldsOf(model);
  const varying = all.filter(({ values }) => values.some((value) => value !== values[0]));
  const fields = varying.length > 0 ? varying : all;
  return model.states.map(({ index, arrival }) => {
    const lines = fields.map(({ name, values }) => {
      const [value = "", before] = [values[index], arrival && values[arrival.from]];
      return { name, value, before: before ?? value, changed: value !== before };
    });
    const chosen = lines.toSorted((a, b) => Number(b.changed) - Number(a.changed)).slice(0, MOST_LINES);
    return lines
      .filter((line) => chosen.includes(line))
      .map(({ name, value, before, changed }) => {
        const room = Math.max(12, MOST_COLUMNS - name.length - 3);
        return { name, value: excerpt(compact(value), compact(before), room), changed };
      });
  });
}

export function labelOf([first = "", ...others]: string[]): string {
  return clip(compact(first), MOST_LABEL) + (others.length > 0 ? ` +${String(others.length)}` : "");
}

export const count = (number: number, noun: string): string =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
