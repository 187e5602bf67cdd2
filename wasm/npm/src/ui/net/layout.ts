// Decides where the nodes and arcs go: where the file has them if that will do, and else in columns.

import type { NetView } from "../../api.js";
import { locate } from "../../platform/locate.js";
import { workerScript } from "../../platform/script.js";
import { place } from "../drawing/placement.js";
import type { Point } from "../drawing/shapes.js";
import { labelOf, nameOf, widthOf } from "./text.js";

/** An arc, or two opposite ones that are alike. */
export interface Link {
  place: number;
  transition: number;
  takes: boolean;
  gives: boolean;
  label: string;
  /** From the place to the transition. */
  bends: Point[];
  /** Whether the bends are corners, as editors draw them, and not the guides of a curve. */
  cornered?: boolean;
  /** Whether it has no route, and passes faintly under whatever is in the way. */
  minor?: boolean;
}

export interface Layout {
  /** The places, and then the transitions. */
  centres: Point[];
  links: Link[];
}

export const RADIUS = 18;

/** The least distance between two nodes that is wanted, and that is borne. */
const SPACING = { wanted: 48, least: RADIUS };
/** Beyond this a browser draws badly. */
const FARTHEST = 200_000;
/** Dagre's time grows faster than the number of columns that the links cross. */
const MOST_ROUTED = 2000;

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

/** `marked` has the places with tokens at the start. Nothing if it takes too long or is called off. */
export async function layOut(net: NetView, marked: number[], signal: AbortSignal): Promise<Layout | undefined> {
  const layout = asInFile(net) ?? (await inColumns(net, marked, signal));
  if (layout) bowApart(layout, net.places.length);
  return layout;
}

function linksOf({ arcs }: NetView, keepBends: boolean): Link[] {
  const straight = new Map<string, Link>();
  return arcs.flatMap(({ place, transition, takes, label, bends: given }) => {
    const bends = !keepBends ? [] : takes ? given : given.toReversed();
    const link = { place, transition, takes, gives: !takes, label, bends };
    if (bends.length > 0) return link;
    const key = [place, transition, label].join();
    const twin = straight.get(key);
    if (twin && !(takes ? twin.takes : twin.gives)) {
      twin.takes = twin.gives = true;
      return [];
    }
    straight.set(key, link);
    return link;
  });
}

/** Editors differ in their units, so the picture is scaled. Generated files often have every node in one spot. */
function asInFile(net: NetView): Layout | undefined {
  const nodes = [...net.places, ...net.transitions];
  const given = nodes.flatMap(({ position }) => position ?? []);
  const [origin] = given;
  if (!origin || given.length < nodes.length) return undefined;
  const gaps = given
    .map((one, at) =>
      given.reduce((gap, it, other) => (at === other ? gap : Math.min(gap, distance(one, it))), Infinity),
    )
    .sort((a, b) => a - b);
  const [least = 0, typical = 0] = [gaps[0], gaps[gaps.length >> 1]];
  const name = nodes.reduce((sum, node) => sum + widthOf(nameOf(node)), 0) / nodes.length;
  const plain = (Math.min(Math.max(name + 44, 68), 110) + (net.size.coloured ? 24 : 0)) / typical;
  const scale = Math.min(Math.max(plain, SPACING.wanted / least), 2 * plain);
  const scaled = ({ x, y }: Point) => ({ x: (x - origin.x) * scale, y: (y - origin.y) * scale });
  const centres = given.map(scaled);
  const reach = centres.reduce((most, { x, y }) => Math.max(most, Math.hypot(x, y)), 0);
  if (!(least * scale >= SPACING.least && reach < FARTHEST)) return undefined;

  const links = linksOf(net, true);
  for (const link of links) {
    const [from, to] = [centres[link.place], centres[net.places.length + link.transition]];
    const bends = link.bends.map(scaled).filter(({ x, y }) => Math.hypot(x, y) < 3 * reach);
    link.bends = from && to ? sensible(from, bends, to) : [];
    link.cornered = link.bends.length > 0;
  }
  return { centres, links };
}

/** Some editors list an arc's ends among its bends, some list the bends backwards, and some leave stale ones behind. */
function sensible(from: Point, given: Point[], to: Point): Point[] {
  const bends = given.filter((bend) => Math.min(distance(from, bend), distance(to, bend)) > 1.6 * RADIUS);
  const [first = from, last = from] = [bends[0], bends.at(-1)];
  if (distance(from, last) + distance(first, to) < distance(from, first) + distance(last, to)) bends.reverse();
  const turnsBack = (bend: Point, at: number) => {
    const [before = from, after = to] = [bends[at - 1], bends[at + 1]];
    const along = (before.x - bend.x) * (after.x - bend.x) + (before.y - bend.y) * (after.y - bend.y);
    return along > 0.95 * distance(before, bend) * distance(after, bend);
  };
  return bends.some(turnsBack) ? [] : bends;
}

/** How many arcs tokens have to pass to get to each node. Left to break cycles itself, dagre would make a long chain. */
function depthsOf(net: NetView, links: Link[], marked: number[]): number[] {
  const count = net.places.length;
  const nodes = [...net.places, ...net.transitions].map(() => ({ onward: [] as Link[], inputs: 0 }));
  for (const link of links) {
    const transition = nodes[count + link.transition];
    if (link.takes && transition) transition.inputs++;
    if (link.takes) nodes[link.place]?.onward.push(link);
    if (link.gives) transition?.onward.push(link);
  }
  const [depths, queue] = [[] as number[], [] as number[]];
  const reach = (node: number, depth: number) => {
    if (node in depths) return;
    depths[node] = depth;
    queue.push(node);
  };
  let done = 0;
  const spread = () => {
    for (let node; (node = queue[done]) !== undefined; done++) {
      for (const link of nodes[node]?.onward ?? []) {
        const [transition, depth] = [nodes[count + link.transition], (depths[node] ?? 0) + 1];
        if (node >= count) reach(link.place, depth);
        else if (transition && --transition.inputs === 0) reach(count + link.transition, depth);
      }
    }
  };
  for (const node of marked) reach(node, 0);
  for (const [node, { inputs }] of nodes.entries()) if (node >= count && inputs === 0) reach(node, 1);
  spread();
  for (const node of net.places.keys()) {
    reach(node, 0);
    spread();
  }
  return depths;
}

/** Dagre makes rows. Names are wide, so the picture is turned on its side. */
async function inColumns(net: NetView, marked: number[], signal: AbortSignal): Promise<Layout | undefined> {
  const [links, count] = [linksOf(net, false), net.places.length];
  const depths = depthsOf(net, links, marked);
  const descent = (link: Link) => (depths[count + link.transition] ?? 0) - (depths[link.place] ?? 0);
  const span = (link: Link) => Math.abs(descent(link));
  const across = 2 * RADIUS + (net.size.coloured ? 36 : 12);
  const turned = ({ x, y }: Point) => ({ x: y, y: x });
  const nodes = [...net.places, ...net.transitions].map((node) => ({
    width: across,
    height: Math.max(2 * RADIUS, 0.8 * widthOf(nameOf(node))),
  }));

  // If it cannot have all links, it gets those between neighbouring columns, or else only the shortest of each node.
  const shortest = new Map<number, Link>();
  for (const link of links.toSorted((a, b) => span(b) - span(a)))
    shortest.set(link.place, link).set(count + link.transition, link);
  const few = new Set(shortest.values());
  const choices = [links, links.filter((link) => few.has(link) || span(link) === 1)];
  const fitting = choices.find((choice) => choice.reduce((sum, link) => sum + span(link), 0) <= MOST_ROUTED);
  // Tall columns need more room between them, or their links would be steep.
  const gap = Math.min(200, 36 + 6 * Math.max(...groupsOf(depths, (depth) => depth).map(({ length }) => length)));
  const script = await workerScript(locate("layout-worker.js"));
  for (const routed of [...(fitting ? [fitting] : []), [...few]]) {
    const edges = routed.map((link) => {
      const [a, b, label] = [link.place, count + link.transition, labelOf(link.label)];
      const ends = descent(link) > 0 ? { upper: a, lower: b } : { upper: b, lower: a };
      return { ...ends, width: label ? 30 : 0, height: widthOf(label), weight: span(link) === 1 ? 4 : 1 };
    });
    const placement = await place({ nodes, edges, gap }, script, signal);
    if (!placement) continue;
    const centres = placement.centres.map(turned);
    if (routed === links) {
      for (const [at, link] of links.entries()) {
        const bends = placement.routes[at]?.bends.map(turned) ?? [];
        // Between neighbouring columns there is nothing to go round, but a line is level beside its label.
        const half = widthOf(labelOf(link.label)) / 2;
        const level = bends.flatMap(({ x, y }) =>
          half > 2 * RADIUS ? [-half, half].map((by) => ({ x: x + by, y })) : [],
        );
        link.bends = bends.length > 1 ? bends : level;
        if (descent(link) < 0) link.bends.reverse();
      }
    } else {
      for (const link of links) link.minor = true;
      for (const link of routed) link.minor = false;
      spreadEvenly(centres, across + 22);
    }
    return { centres, links };
  }
  return undefined;
}

/** In a large net dagre shifts whole columns against each other. Only its order is kept. */
function spreadEvenly(centres: Point[], step: number): void {
  const columns = groupsOf(centres, ({ x }) => Math.round(x));
  const tallest = Math.max(...columns.map(({ length }) => length));
  for (const column of columns) {
    const apart = step * Math.min(tallest / column.length, 4);
    for (const [at, centre] of column.sort((a, b) => a.y - b.y).entries())
      centre.y = (at - (column.length - 1) / 2) * apart;
  }
}

function groupsOf<T>(items: T[], keyOf: (item: T) => string | number): T[][] {
  const groups = new Map<string | number, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return [...groups.values()];
}

/** Straight links between the same two nodes would hide each other. */
function bowApart({ centres, links }: Layout, count: number): void {
  const straight = links.filter(({ bends }) => bends.length === 0);
  for (const group of groupsOf(straight, (link) => [link.place, link.transition].join())) {
    for (const [at, link] of group.entries()) {
      const [a, b] = [centres[link.place], centres[count + link.transition]];
      if (!a || !b || group.length === 1) continue;
      const side = ((at - (group.length - 1) / 2) * 26) / distance(a, b);
      link.bends = [{ x: (a.x + b.x) / 2 - (b.y - a.y) * side, y: (a.y + b.y) / 2 + (b.x - a.x) * side }];
    }
  }
}
