// The lines of the links, as SVG paths.

import { type Box, LOOP, type Layout, type Point, labelWidth } from "./layout.js";
import type { Link } from "./model.js";
import { labelOf } from "./text.js";

export interface Curve {
  line: string;
  head: string;
  /** The centre of its label. */
  label: Point;
  /** Points that span it. */
  extent: Point[];
}

const HEAD = 7;

const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** An arrowhead with its tip at a point, that points along a unit vector. */
export function arrowhead({ x, y }: Point, dx: number, dy: number): string {
  const corner = (side: number) => at({ x: x - dx * HEAD + dy * side, y: y - dy * HEAD - dx * side });
  return `M${at({ x, y })}L${corner(3.4)}L${corner(-3.4)}Z`;
}

/** Where a link meets the top or the bottom of a state. */
interface Port extends Point {
  /** The x that the link heads for. */
  toward: number;
}

export function curvesOf(links: Link[], { nodes, routes }: Layout): Map<Link, Curve> {
  const sides = new Map<string, { box: Box; ports: Port[] }>();
  const port = (box: Box, side: 1 | -1, toward: number): Port => {
    const made = { x: box.x, y: box.y + (side * box.height) / 2, toward };
    const ports = sides.get(at(made))?.ports ?? [];
    sides.set(at(made), { box, ports });
    ports.push(made);
    return made;
  };

  // The ports are placed once all are known, and only then can the links be drawn.
  const drawers = links.flatMap((link): [Link, () => Curve][] => {
    const [from, to, route] = [nodes[link.from], nodes[link.to], routes.get(link)];
    if (!from || !to) return [];
    if (from === to) return [[link, () => loop(from, labelWidth(labelOf(link.actions)))]];
    if (from.y === to.y) {
      const [start, end] = [port(from, 1, to.x), port(to, 1, from.x)];
      return [[link, () => sideways(start, end)]];
    }
    const [upper, lower] = from.y < to.y ? [from, to] : [to, from];
    const bends = route?.bends ?? [];
    const [top, bottom] = [port(upper, 1, (bends[0] ?? lower).x), port(lower, -1, (bends.at(-1) ?? upper).x)];
    // On a row of states it goes straight down, so that it passes between them.
    const between = bends.flatMap(({ x, y }, row) =>
      row % 2 === 0 ? [{ x, y }] : [-1, 1].map((side) => ({ x, y: y + (side * upper.height) / 2 })),
    );
    const points = [top, ...between, bottom];
    return [[link, () => through(from === upper ? points : points.toReversed(), route?.label)]];
  });
  for (const { box, ports } of sides.values()) {
    const spacing = Math.min(14, (box.width - 20) / ports.length);
    ports.sort((a, b) => a.toward - b.toward);
    for (const [place, one] of ports.entries()) one.x += (place - (ports.length - 1) / 2) * spacing;
  }
  return new Map(drawers.map(([link, draw]) => [link, draw()]));
}

/** A line that is upright at each of the points. */
function through(points: Point[], label: Point | undefined): Curve {
  const [start = { x: 0, y: 0 }, ...rest] = points;
  const tip = rest.pop() ?? start;
  const direction = Math.sign(tip.y - start.y);
  let [line, last] = [`M${at(start)}`, start];
  for (const next of [...rest, { x: tip.x, y: tip.y - direction * HEAD }]) {
    const y = (last.y + next.y) / 2;
    line += `C${at({ x: last.x, y })} ${at({ x: next.x, y })} ${at(next)}`;
    last = next;
  }
  // A label without room of its own goes on a row of labels.
  const middle = rest[Math.floor(rest.length / 6) * 3] ?? { x: (start.x + tip.x) / 2, y: (start.y + tip.y) / 2 };
  return { line, head: arrowhead(tip, 0, direction), label: label ?? middle, extent: points };
}

/** A line between two states of one row, which hangs below it. */
function sideways(start: Point, tip: Point): Curve {
  const y = start.y + 40;
  const label = { x: (start.x + tip.x) / 2, y: start.y + 31 };
  const line = `M${at(start)}C${at({ x: start.x, y })} ${at({ x: tip.x, y })} ${at({ x: tip.x, y: tip.y + HEAD })}`;
  return { line, head: arrowhead(tip, 0, -1), label, extent: [label] };
}

function loop({ x: centre, y, width }: Box, room: number): Curve {
  const x = centre + width / 2;
  return {
    line: `M${at({ x, y: y - 6 })}h10a6 6 0 0 1 0 12h${String(HEAD - 10)}`,
    head: arrowhead({ x, y: y + 6 }, -1, 0),
    label: { x: x + LOOP + room / 2 - 1, y },
    extent: [{ x: x + LOOP, y }],
  };
}
