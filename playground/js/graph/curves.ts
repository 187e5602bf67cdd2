// The lines of the links, as SVG paths.

import type { Route } from "../../../wasm/npm/src/ui/drawing/placement.js";
import { type Box, HEAD, type Point, arrowhead, at } from "../../../wasm/npm/src/ui/drawing/shapes.js";
import { LABEL_HEIGHT, LOOP, labelWidth } from "./layout.js";
import { labelOf } from "./text.js";

export interface Curve {
  line: string;
  head: string;
  /** The centre of its label. */
  label: Point;
  /** Points that span it. */
  extent: Point[];
}

const ORIGIN = { x: 0, y: 0 };

/** Where a link meets the top or the bottom of a state. */
interface Port extends Point {
  /** The x that the link heads for. */
  toward: number;
}

export function curvesOf<Link extends { from: number; to: number; actions: string[] }>(
  links: Link[],
  { nodes, routes }: { nodes: Box[]; routes: Map<Link, Route> },
): Map<Link, Curve> {
  const sides = new Map<string, { box: Box; ports: Port[] }>();
  const port = (box: Box, side: 1 | -1, toward: number): Port => {
    const made = { x: box.x, y: box.y + (side * box.height) / 2, toward };
    const ports = sides.get(at(made))?.ports ?? [];
    sides.set(at(made), { box, ports });
    ports.push(made);
    return made;
  };

  const room = (link: Link) => labelWidth(labelOf(link.actions));
  const taken: Box[] = [...nodes];
  for (const [link, { label }] of routes) if (label) taken.push({ ...label, width: room(link), height: LABEL_HEIGHT });
  const isFree = ({ x, y }: Point, width: number) =>
    !taken.some(
      (box) => Math.abs(box.y - y) * 2 < box.height + LABEL_HEIGHT && Math.abs(box.x - x) * 2 < box.width + width,
    );

  // The ports are placed once all are known, and only then can the links be drawn.
  const drawers = links.flatMap((link): [Link, () => Curve][] => {
    const [from, to, route] = [nodes[link.from], nodes[link.to], routes.get(link)];
    if (!from || !to) return [];
    if (from === to) return [[link, () => loop(from, room(link))]];
    if (!route) return [[link, () => arc(from, to, (point) => isFree(point, room(link)))]];
    const [upper, lower] = from.y < to.y ? [from, to] : [to, from];
    const { bends } = route;
    const [top, bottom] = [port(upper, 1, (bends[0] ?? lower).x), port(lower, -1, (bends.at(-1) ?? upper).x)];
    // On a row of states it goes straight down, so that it passes between them.
    const between = bends.flatMap(({ x, y }, row) =>
      row % 2 === 0 ? [{ x, y }] : [-1, 1].map((side) => ({ x, y: y + (side * upper.height) / 2 })),
    );
    const points = [top, ...between, bottom];
    return [[link, () => through(from === upper ? points : points.toReversed(), route.label)]];
  });
  for (const { box, ports } of sides.values()) {
    const spacing = Math.min(14, (box.width - 20) / ports.length);
    ports.sort((a, b) => a.toward - b.toward);
    for (const [place, one] of ports.entries()) one.x += (place - (ports.length - 1) / 2) * spacing;
  }
  return new Map(drawers.map(([link, draw]) => [link, draw()]));
}

/** A smooth line that starts and ends upright, and never swings out beyond its points. */
function through(points: Point[], label: Point | undefined): Curve {
  const [start = ORIGIN, tip = ORIGIN] = [points[0], points.at(-1)];
  const direction = Math.sign(tip.y - start.y);
  const stops = points.with(-1, { x: tip.x, y: tip.y - direction * HEAD });
  const slope = (a?: Point, b?: Point) => (a && b && a.y !== b.y ? (b.x - a.x) / (b.y - a.y) : 0);
  const slopes = stops.map((stop, index) => {
    const [before, after] = [slope(stops[index - 1], stop), slope(stop, stops[index + 1])];
    return before * after > 0 ? (2.8 * before * after) / (before + after) : 0;
  });
  const segments = stops.slice(1).map((next, index) => {
    const last = stops[index] ?? next;
    const reach = (next.y - last.y) / 3;
    const leaving = { x: last.x + reach * (slopes[index] ?? 0), y: last.y + reach };
    const arriving = { x: next.x - reach * (slopes[index + 1] ?? 0), y: next.y - reach };
    return `C${at(leaving)} ${at(arriving)} ${at(next)}`;
  });
  const line = `M${at(start)}${segments.join("")}`;
  return { line, head: arrowhead(tip, 0, direction), label: label ?? start, extent: points };
}

/** A bow to the right of the straight way, so that it misses the states between and the link that comes back. */
function arc(from: Box, to: Box, fitsLabel: (point: Point) => boolean): Curve {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  const bow =
    (Math.min(length * 0.3, 160) + (Math.abs(dy) * from.width + Math.abs(dx) * from.height) / length / 2) / length;
  const control = { x: (from.x + to.x) / 2 - dy * bow, y: (from.y + to.y) / 2 + dx * bow };
  const [start, tip] = [border(from, control), border(to, control)];
  const approach = Math.hypot(tip.x - control.x, tip.y - control.y) || 1;
  const [right, down] = [(tip.x - control.x) / approach, (tip.y - control.y) / approach];
  const end = { x: tip.x - right * HEAD, y: tip.y - down * HEAD };
  const along = (t: number): Point => {
    const [a, b, c] = [(1 - t) ** 2, 2 * t * (1 - t), t ** 2];
    return { x: a * start.x + b * control.x + c * end.x, y: a * start.y + b * control.y + c * end.y };
  };
  const label = [0.5, 0.43, 0.57, 0.36, 0.64, 0.29, 0.71, 0.2, 0.8].map(along).find(fitsLabel) ?? along(0.5);
  return {
    line: `M${at(start)}Q${at(control)} ${at(end)}`,
    head: arrowhead(tip, right, down),
    label,
    extent: [0.25, 0.5, 0.75].map(along),
  };
}

/** Where the way from the centre of a box to a point leaves the box. */
function border({ x, y, width, height }: Box, toward: Point): Point {
  const [dx, dy] = [toward.x - x, toward.y - y];
  const part = Math.min(width / Math.abs(dx), height / Math.abs(dy)) / 2;
  return { x: x + dx * part, y: y + dy * part };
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
