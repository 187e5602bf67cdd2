// Firings of a net, and the positions that they lead through. The engine works those out when they are asked for.

import type { Firing, NetOptions, NetPosition, NetView, Ravel, Report } from "../../api.js";
import { line } from "./text.js";

export interface Source {
  ravel: Pick<Ravel, "net" | "netPosition">;
  options: NetOptions;
  net: NetView;
}

/** How many positions are kept. */
const KEPT = 64;

export const isReport = (answer: object): answer is Report => "verdict" in answer;

export class Walk {
  readonly #positions = new Map<number, Promise<NetPosition | Report>>();
  /** The text of each binding that has been seen, by its firing. */
  readonly #bindings = new Map<number, string>();

  constructor(
    readonly source: Source,
    public firings: readonly number[],
  ) {}

  /** The part of a game that names transitions of this net. */
  static of(source: Source, game: readonly Firing[]): Walk {
    const transitions = new Map(source.net.transitions.map((node) => [node.id, node]));
    const firings = [];
    for (const { transition, binding = 0 } of game) {
      const node = transitions.get(transition);
      if (!node || binding >= node.count) break;
      firings.push(node.first + binding);
    }
    return new Walk(source, firings);
  }

  /** The first `length` firings, in the form that outlasts an edit of the net. */
  game(length: number): Firing[] {
    return this.firings.slice(0, length).map((firing, step) => {
      const { id = "", first = 0 } = this.source.net.transitions[this.transition(step) ?? -1] ?? {};
      return firing > first ? { transition: id, binding: firing - first } : { transition: id };
    });
  }

  /** The position after `length` firings. */
  at(length: number): Promise<NetPosition | Report> {
    const { ravel, options } = this.source;
    const position =
      this.#positions.get(length) ?? ravel.netPosition({ ...options, firings: this.firings.slice(0, length) });
    this.#positions.delete(length);
    this.#positions.set(length, position);
    for (const oldest of this.#positions.keys()) if (this.#positions.size > KEPT) this.#positions.delete(oldest);
    return position;
  }

  /** Takes another step after `length` firings. Those that came after stay only if it is the same step. */
  branch(length: number, firing: number): void {
    if (this.firings[length] === firing) return;
    this.cut(length);
    this.firings = [...this.firings, firing];
  }

  cut(length: number): void {
    this.firings = this.firings.slice(0, length);
    for (const later of this.#positions.keys()) if (later > length) this.#positions.delete(later);
  }

  /** Drops the first firing that is not enabled, and all after it. */
  async trim(): Promise<void> {
    const fails = async (length: number) => {
      const position = await this.at(length);
      return isReport(position) && position.verdict === "error";
    };
    let [good, bad] = [0, this.firings.length];
    if (!(await fails(bad))) return;
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      if (await fails(middle)) bad = middle;
      else good = middle;
    }
    this.cut(good);
  }

  /** The file's transition that a step fires. Steps count from 0 here. */
  transition(step: number): number | undefined {
    const [firing, { transitions }] = [this.firings[step], this.source.net];
    if (firing === undefined) return undefined;
    let [low, high] = [0, transitions.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((transitions[middle]?.first ?? 0) <= firing) low = middle;
      else high = middle;
    }
    return low;
  }

  name(step: number): string {
    return line(this.source.net.transitions[this.transition(step) ?? -1]?.name ?? "", 60);
  }

  /** The binding of a step, unless `learn` has yet to find it. */
  binding(step: number): string | undefined {
    return this.source.net.size.coloured ? this.#bindings.get(this.firings[step] ?? -1) : "";
  }

  async learn(step: number): Promise<void> {
    const [firing, position] = [this.firings[step], await this.at(step)];
    const bindings = isReport(position) ? [] : position.enabled.flatMap((it) => it.bindings);
    if (firing !== undefined)
      this.#bindings.set(firing, line(bindings.find((it) => it.firing === firing)?.text ?? "", 200));
  }
}
