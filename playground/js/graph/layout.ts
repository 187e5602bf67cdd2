// Decides what goes where. States stand below those that they are reached from.

import { type Problem, type Route, place } from "../../../wasm/npm/src/ui/drawing/placement.js";
import type { Box } from "../../../wasm/npm/src/ui/drawing/shapes.js";
import type { Link, Model } from "./model.js";
import { type Line, labelOf, linesOf } from "./text.js";

export interface Layout {
  nodes: (Box & { lines: Line[] })[];
  /** A link that has none is a loop, or an arc that passes under whatever is in the way. */
  routes: Map<Link, Route>;
  /** The links that are drawn faintly, with a label only while they are picked out. */
  minor: Set<Link>;
}

// The sizes go with the fonts in style.css. No common monospace font is wider than 0.61 em.
export const LINE = 15;
export const PADDING = { x: 10, y: 6 };
export const LOOP = 20;
const COLUMN = 11.5 * 0.61;
export const LABEL_HEIGHT = 14;
export const labelWidth = (label: string): number => label.length * 10.5 * 0.61 + 4;

/** With more loops and steps back than this, they would crowd out the states. */
const FEW = 8;
/** Dagre's time grows faster than the number of links. */
const MOST_ROUTED = 1500;

/** Nothing if it takes too long or is called off. */
export async function layOut(model: Model, signal: AbortSignal): Promise<Layout | undefined> {
  const { states, links } = model;
  const lines = linesOf(model);
  const sizes = lines.map((own) => ({
    width: Math.max(3, ...own.map(({ name, value }) => name.length + 3 + value.length)) * COLUMN + 2 * PADDING.x,
    height: Math.max(1, own.length) * LINE + 2 * PADDING.y,
  }));
  const descent = ({ from, to }: Link) => (states[to]?.depth ?? 0) - (states[from]?.depth ?? 0);
  const inTree = (link: Link) => states[link.to]?.arrival === link;
  const few = links.filter((link) => descent(link) < 1).length <= FEW;

  // Links that skip rows would pull the picture apart, so dagre is not told of them. If it fails, it gets only a tree.
  const short = (link: Link) => descent(link) === 1 || (few && descent(link) === -1);
  for (const choice of links.filter(short).length <= MOST_ROUTED ? [short, inTree] : [inTree]) {
    const routed = links.filter(choice);
    const minor = new Set(few && choice === short ? [] : links.filter((link) => !choice(link)));
    // A loop stands to the right of its state.
    const margins = states.map(({ index, outgoing }) => {
      const loop = outgoing.find(({ to }) => to === index);
      return loop ? LOOP + (minor.has(loop) ? 0 : labelWidth(labelOf(loop.actions))) : 0;
    });
    const problem: Problem = {
      nodes: sizes.map(({ width, height }, index) => ({ width: width + (margins[index] ?? 0), height })),
      edges: routed.map((link) => ({
        // States are numbered breadth first. Left to break cycles itself, dagre would make a long chain of them.
        upper: Math.min(link.from, link.to),
        lower: Math.max(link.from, link.to),
        width: labelWidth(labelOf(link.actions)),
        height: LABEL_HEIGHT,
        weight: inTree(link) ? 4 : 1,
      })),
      gap: Math.min(190, 24 + Math.max(...Object.values(rowWidths(model))) ** 1.5),
    };
    const placement = await place(problem, new URL("./ravel/layout-worker.js", import.meta.url), signal);
    if (!placement) continue;
    const nodes = placement.centres.map(({ x, y }, index) => {
      return { x: x - (margins[index] ?? 0) / 2, y, width: 0, height: 0, ...sizes[index], lines: lines[index] ?? [] };
    });
    return { nodes, routes: new Map(routed.map((link, at) => [link, placement.routes[at] ?? { bends: [] }])), minor };
  }
  return undefined;
}

/** Wide rows need more room between them, or their links would lie flat. */
function rowWidths({ states }: Model): Record<number, number> {
  const widths: Record<number, number> = {};
  for (const { depth } of states) widths[depth] = (widths[depth] ?? 0) + 1;
  return widths;
}
