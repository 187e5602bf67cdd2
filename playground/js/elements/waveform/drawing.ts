// Draws the part of a lane or of the ruler that is in view. The cost depends on the pixels, not on the steps.

import { SVG } from "../../../../wasm/npm/src/ui/dom.js";
import { grouped } from "../../../../wasm/npm/src/ui/words.js";
import type { Radix, Signal } from "./signal.js";

/** The height of a lane. style.css has it too. */
export const LANE = 28;
const [HIGH, MIDDLE, LOW] = [5.5, 14, 22.5];
/** The width of a letter of a label. */
export const LETTER = 7;
/** Runs that are narrower than this merge into a block. */
const NARROWEST = 3;

export interface Viewport {
  /** Pixels for each step. */
  scale: number;
  /** How many pixels are scrolled out on the left. */
  left: number;
  width: number;
  steps: number;
}

export const xOf = (step: number, { scale, left }: Viewport): number => Math.round(step * scale - left);

export const stepAt = (x: number, { scale, left, steps }: Viewport): number =>
  Math.max(0, Math.min(steps - 1, Math.floor((x + left) / scale)));

function shape(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

const picture = (...parts: Node[]) => shape("svg", { "aria-hidden": "true" }, ...parts);
const path = (kind: string, commands: (string | number)[]) => shape("path", { class: kind, d: commands.join(" ") });

export function lane(signal: Signal, radix: Radix, view: Viewport): SVGElement {
  const line: (string | number)[] = [];
  const fill: typeof line = [];
  const dense: typeof line = [];
  const labels: SVGElement[] = [];
  const { starts } = signal;
  // What lies far outside is moved to just outside.
  const edge = (run: number) => Math.max(-8, Math.min(view.width + 8, xOf(starts[run] ?? view.steps, view)));
  for (let run = signal.runAt(stepAt(-8, view)); run < starts.length && edge(run) < view.width; run++) {
    const [from, step] = [edge(run), starts[run] ?? 0];
    if (edge(run + 1) - from < NARROWEST) {
      run = Math.max(run, signal.runAt(stepAt(from + NARROWEST, view)) - 1);
      dense.push("M", from, HIGH, "H", Math.max(edge(run + 1), from + 1), "V", LOW, "H", from, "z");
      continue;
    }
    const to = edge(run + 1);
    if (signal.kind === "bit") {
      const isHigh = signal.raw(step) === "1";
      if (run > 0) line.push("M", from + 0.5, HIGH, "V", LOW);
      line.push("M", from, isHigh ? HIGH : LOW, "H", to + 1);
      if (isHigh) fill.push("M", from, HIGH, "H", to, "V", LOW, "H", from, "z");
      continue;
    }
    const slant = Math.min(3, (to - from) / 2);
    const outline = ["M", from, MIDDLE, "L", from + slant, HIGH, "H", to - slant, "L", to, MIDDLE];
    outline.push("L", to - slant, LOW, "H", from + slant, "z");
    line.push(...outline);
    fill.push(...outline);
    const [start, end] = [Math.max(from, 0), Math.min(to, view.width)];
    const room = Math.floor((end - start - 6) / LETTER);
    if (room < 1) continue;
    const text = signal.text(step, radix);
    // The low digits of a word are those that change.
    const shortened = () =>
      signal.kind === "word" ? `…${text.slice(text.length - room + 1)}` : `${text.slice(0, room - 1)}…`;
    labels.push(shape("text", { x: (start + end) / 2, y: MIDDLE + 4 }, text.length > room ? shortened() : text));
  }
  return picture(path("fill", fill), path("dense", dense), path("line", line), ...labels);
}

/** The steps in view that get a number: every 1, 2, 5, 10, 20, ... */
export function ticks(view: Viewport): number[] {
  const least = (grouped(view.steps).length * LETTER + 10) / view.scale;
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  const every = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const [first, last] = [Math.floor(stepAt(0, view) / every), Math.floor(stepAt(view.width, view) / every)];
  return Array.from({ length: last - first + 1 }, (_, at) => (first + at) * every);
}

export function ruler(view: Viewport): SVGElement {
  const label = (step: number) => {
    const text = grouped(step);
    const x = xOf(step, view) + Math.max(view.scale, text.length * LETTER + 6) / 2;
    return shape("text", { x, y: 34 }, text);
  };
  return picture(...ticks(view).map(label));
}

export function grid(view: Viewport): SVGElement {
  const lines = ticks(view).flatMap((step) => ["M", xOf(step, view) + 0.5, 22, "V", 10_000]);
  return picture(path("grid", lines));
}
