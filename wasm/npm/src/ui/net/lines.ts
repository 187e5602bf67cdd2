// The line of each link, and where there is room for text between the lines.

import { type Box, HEAD, type Point, type Size, arrowhead, at } from "../drawing/shapes.js";
import { type Link, RADIUS, distance } from "./layout.js";

/** Half the side of a transition. */
export const HALF = 15;

export interface Line {
  /** From the place to the transition. */
  path: string;
  heads: string;
  /** Its ends and bends. */
  points: Point[];
}

const between = (a: Point, b: Point, part: number): Point => ({
  x: a.x + (b.x - a.x) * part,
  y: a.y + (b.y - a.y) * part,
});

const toward = (from: Point, to: Point, length: number) => between(from, to, length / (distance(from, to) || 1));

export function lineOf({ bends, cornered, takes, gives }: Link, place: Point, transition: Point): Line {
  // How far before a bend the line may begin to turn.
  const rounding = cornered ? 14 : 90;
  const [second, last] = [bends[0] ?? transition, bends.at(-1) ?? place];
  const start = toward(place, second, RADIUS + 1);
  const across = Math.max(Math.abs(last.x - transition.x), Math.abs(last.y - transition.y), 1);
  const end = between(transition, last, (HALF + 1) / across);
  const head = (tip: Point, from: Point) => {
    const length = distance(tip, from) || 1;
    return arrowhead(tip, (tip.x - from.x) / length, (tip.y - from.y) / length);
  };
  const stops = [toward(start, second, gives ? HEAD : 0), ...bends, toward(end, last, takes ? HEAD : 0)];
  const pieces = stops.map((stop, index) => {
    const [before, after] = [stops[index - 1], stops[index + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${at(stop)}`;
    const near = (other: Point) => at(toward(stop, other, Math.min(rounding, distance(stop, other) / 2)));
    return `L${near(before)}Q${at(stop)} ${near(after)}`;
  });
  const heads = (gives ? head(start, second) : "") + (takes ? head(end, last) : "");
  return { path: pieces.join(""), heads, points: [start, ...bends, end] };
}

const legsOf = (points: Point[]) => points.slice(1).map((to, index) => ({ from: points[index] ?? to, to }));

/** Spots for a label on either side of a line, the best first. */
export function besideLine({ points }: Line, size: Size): Box[] {
  const legs = legsOf(points);
  const total = legs.reduce((sum, { from, to }) => sum + distance(from, to), 0);
  return [0.5, 0.4, 0.6, 0.28, 0.72].flatMap((part) => {
    let rest = total * part;
    const leg = legs.find(({ from, to }) => (rest -= distance(from, to)) <= 0);
    if (!leg) return [];
    const { from, to } = leg;
    const [{ x, y }, length] = [toward(to, from, -rest), distance(from, to) || 1];
    const [dx, dy] = [(to.y - from.y) / length, (from.x - to.x) / length];
    const away = (Math.abs(dx) * size.width + Math.abs(dy) * size.height) / 2 + 3;
    return (dy > 0 ? [-away, away] : [away, -away]).map((by) => ({ x: x + dx * by, y: y + dy * by, ...size }));
  });
}

/** Spots for the text of a node, the best first. */
export function aroundNode({ x, y }: Point, size: Size): Box[] {
  // prettier-ignore
  const ways = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]] as const;
  return ways.map(([right, down]) => {
    const gap = right && down ? RADIUS - 3 : RADIUS + (right ? 6 : 3);
    return { x: x + right * (gap + size.width / 2), y: y + down * (gap + size.height / 2), ...size };
  });
}

const CELL = 6;
/** A long line is entered only near its ends and its middle, so that the time does not grow with the picture. */
const REACH = 150;

const cellAt = (column: number, row: number) => column * 2 ** 20 + row;

/** A coarse map of what has been drawn. */
export class Room {
  readonly #taken = new Map<number, number>();

  addLine({ points }: Line): void {
    for (const { from, to } of legsOf(points)) {
      const length = distance(from, to);
      for (let along = 0; along < length; along += along < REACH || along > length - 2 * REACH ? CELL : REACH) {
        const { x, y } = toward(from, to, along);
        this.#taken.set(cellAt(Math.round(x / CELL), Math.round(y / CELL)), 1);
      }
    }
  }

  add(box: Box): void {
    for (const cell of cellsOf(box)) this.#taken.set(cell, 2);
  }

  /** Takes the first of the spots that cover the least. */
  choose(spots: Box[]): Box | undefined {
    const costs = spots.map((spot) => cellsOf(spot).reduce((sum, cell) => sum + (this.#taken.get(cell) ?? 0), 0));
    const best = spots[costs.indexOf(Math.min(...costs))];
    if (best) this.add(best);
    return best;
  }
}

/** Those whose centres are in the box. */
function cellsOf({ x, y, width, height }: Box): number[] {
  const cells = [];
  for (let column = Math.ceil((x - width / 2) / CELL); column * CELL <= x + width / 2; column++) {
    for (let row = Math.ceil((y - height / 2) / CELL); row * CELL <= y + height / 2; row++) {
      cells.push(cellAt(column, row));
    }
  }
  return cells;
}
