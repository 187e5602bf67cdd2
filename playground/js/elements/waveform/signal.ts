// The signals of a trace, as runs of equal values, and those values in each radix.

import type { Trace } from "ravel-check";

export const RADIXES = {
  auto: "Auto",
  decimal: "Decimal",
  signed: "Signed",
  hex: "Hex",
  binary: "Binary",
};

export type Radix = keyof typeof RADIXES;

/** A trace does not say how wide its words are, but the header of its VCD file does. */
export function widthsIn(vcd: string): Map<string, number> {
  const header = vcd.slice(0, vcd.indexOf("$enddefinitions"));
  const widths = new Map<string, number>();
  for (const [, width, name = ""] of header.matchAll(/^\$var \w+ (\d+) \S+ (\S+)/gm)) {
    widths.set(name, Number(width));
    // Two names that became one in the file are told apart by a suffix. Neither width can be trusted then.
    if (/~\d+$/.test(name)) widths.delete(name.replace(/(~\d+)+$/, ""));
  }
  return widths;
}

function inRadix(text: string, radix: Radix, width: number | undefined): string {
  const value = BigInt(text);
  switch (radix) {
    case "auto":
      return text;
    case "decimal":
      return value.toString();
    case "signed":
      return (width ? BigInt.asIntN(width, value) : value).toString();
    case "hex":
      return `0x${value.toString(16).padStart(Math.ceil((width ?? 0) / 4), "0")}`;
    case "binary":
      return value.toString(2).padStart(width ?? 0, "0");
  }
}

export class Signal {
  readonly name: string;
  readonly kind: "bit" | "word" | "array";
  /** That of a word, or of an array's cell. */
  readonly width: number | undefined;
  #starts: number[] | undefined;
  /** Writing a very wide word takes long, and each frame needs it. */
  readonly #written = new Map<string, string>();

  constructor(
    private readonly trace: Trace,
    private readonly column: number,
    widths: Map<string, number>,
  ) {
    const key = trace.vars[column] ?? "";
    const isBit = typeof (trace.states[0] as Record<string, unknown> | undefined)?.[key] === "boolean";
    this.name = key.replace(/^\\/, "");
    this.kind = isBit ? "bit" : this.raw(0).startsWith("[") ? "array" : "word";
    this.width = widths.get(this.name.replace(/[^!-~]|\$/gu, "_") + (this.kind === "array" ? "(others)" : ""));
  }

  raw(step: number): string {
    return this.trace.states[step]?.["#meta"].text[this.column] ?? "0";
  }

  text(step: number, radix: Radix): string {
    const raw = this.raw(step);
    if (this.kind === "bit" || radix === "auto") return raw;
    let text = this.#written.get(radix + raw);
    if (text === undefined) {
      // An array reads `[3: 1, _: 0]`. Its indices stay as they are.
      text = raw.replace(/(?<=^|: )\w+/g, (word) => inRadix(word, radix, this.width));
      this.#written.set(radix + raw, text);
    }
    return text;
  }

  /** The first step of each run. It is worked out when the signal first comes into view. */
  get starts(): number[] {
    return (this.#starts ??= [...this.trace.states.keys()].filter(
      (step) => step === 0 || this.raw(step) !== this.raw(step - 1),
    ));
  }

  /** The place in `starts` of the run that has this step. */
  runAt(step: number): number {
    const { starts } = this;
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= step) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** The nearest step in that direction at which the value changes, or else `step`. */
  change(step: number, direction: 1 | -1): number {
    return this.starts[direction > 0 ? this.runAt(step) + 1 : this.runAt(step - 1)] ?? step;
  }
}
