// Which part of a ledger is drawn. Laying out more would take seconds, and nobody could read it.

import type { Entry } from "ravel-check/ledger";
import type { Link, Some } from "./messages.js";

export const MOST_WHOLE = 100;
const MOST_EACH_WAY = 12;
const MOST_LINKS = 300;
/** Of one entry's citations, or of its citers. Otherwise a task that everything cites would take all the room. */
const MOST_AT_ONCE = 6;

/** The entries, and how they refer to each other, by their places in the file. */
export class Web {
  readonly places = new Map<string, number>();
  readonly #above: number[][];
  readonly #below: number[][];

  constructor(readonly entries: Entry[]) {
    for (const [at, { id }] of entries.entries()) this.places.set(id, at);
    this.#above = entries.map(({ citations, refutes }) =>
      [...new Set([...citations, ...refutes])].flatMap((id) => this.places.get(id) ?? []),
    );
    this.#below = entries.map(() => []);
    for (const [at, above] of this.#above.entries()) for (const other of above) this.#below[other]?.push(at);
  }

  get(id: string | undefined): Entry | undefined {
    return id === undefined ? undefined : this.entries[this.places.get(id) ?? -1];
  }

  /** The nearest of the entries that lead to it and that it leads to, in the order of the file. */
  around(id: string): Entry[] {
    const found = [this.#above, this.#below].flatMap((way) => {
      const reached = new Set([this.places.get(id) ?? 0]);
      for (const at of reached) {
        for (const next of way[at]?.slice(0, MOST_AT_ONCE) ?? []) if (reached.size <= MOST_EACH_WAY) reached.add(next);
      }
      return [...reached];
    });
    return [...new Set(found)].sort((a, b) => a - b).flatMap((at) => this.entries[at] ?? []);
  }
}

/** If there are too many, those between entries that are close in the file come first. */
export function linksAmong(drawn: Entry[]): Some<Link> {
  const links = drawn.flatMap((entry, to) => {
    const [cited, refuted] = [new Set(entry.citations), new Set(entry.refutes)];
    return drawn
      .map(({ id }, from) => ({ from, to, cites: cited.has(id), refutes: refuted.has(id) }))
      .filter(({ cites, refutes }) => cites || refutes);
  });
  if (links.length > MOST_LINKS) links.sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from));
  return { first: links.slice(0, MOST_LINKS), count: links.length };
}
