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
}

export interface Layout {
  /** The places, and then the transitions. */
  centres: Point[];
  links: Link[];
  /** How far before a bend a line may begin to turn. */
  rounding: number;
}

export const RADIUS = 18;

/** How far a typical node is put from its nearest neighbour, and the least distance that is wanted and borne. */
const SPACING = { typical: 92, wanted: 48, least: RADIUS };
/** Beyond this a browser draws badly. */
const FARTHEST = 200_000;
/** Dagre's time grows faster than the number of links. */
const MOST_ROUTED = 600;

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
  const plain = SPACING.typical / typical;
  const scale = Math.min(Math.max(plain, SPACING.wanted / least), 2 * plain);
  const scaled = ({ x, y }: Point) => ({ x: (x - origin.x) * scale, y: (y - origin.y) * scale });
  const centres = given.map(scaled);
  const reach = centres.reduce((most, { x, y }) => Math.max(most, Math.hypot(x, y)), 0);
  if (!(least * scale >= SPACING.least && reach < FARTHEST)) return undefined;

  const links = linksOf(net, true);
  for (const link of links) {
    const ends = [centres[link.place], centres[net.places.length + link.transition]];
    // Some editors list an arc's ends among its bends, and some leave bends behind when the nodes are moved.
    const isBend = (bend: Point) =>
      Math.hypot(bend.x, bend.y) < 3 * reach && ends.every((end) => end && distance(end, bend) > 1.6 * RADIUS);
    link.bends = link.bends.map(scaled).filter(isBend);
  }
  return { centres, links, rounding: 14 };
}

/**
 * Numbers the nodes as tokens can first get to them, and gives the links by which they do. Left to break cycles itself,
 * dagre would make a long chain of them.
 */
function flowOrder(net: NetView, links: Link[], marked: number[]): { rank: number[]; tree: Set<Link> } {
  const count = net.places.length;
  const nodes = [...net.places, ...net.transitions].map(() => ({ onward: [] as Link[], inputs: 0 }));
  for (const link of links) {
    const transition = nodes[count + link.transition];
    if (link.takes && transition) transition.inputs++;
    if (link.takes) nodes[link.place]?.onward.push(link);
    if (link.gives) transition?.onward.push(link);
  }
  const [rank, tree, queue] = [[] as number[], new Set<Link>(), [] as number[]];
  const reach = (node: number, by?: Link) => {
    if (node in rank) return;
    rank[node] = queue.push(node);
    if (by) tree.add(by);
  };
  let done = 0;
  const spread = () => {
    for (let node; (node = queue[done]) !== undefined; done++) {
      for (const link of nodes[node]?.onward ?? []) {
        const transition = nodes[count + link.transition];
        if (node >= count) reach(link.place, link);
        else if (transition && --transition.inputs === 0) reach(count + link.transition, link);
      }
    }
  };
  for (const node of marked) reach(node);
  for (const [node, { inputs }] of nodes.entries()) if (node >= count && inputs === 0) reach(node);
  spread();
  for (const node of nodes.keys()) {
    reach(node);
    spread();
  }
  return { rank, tree };
}

/** Dagre makes rows. Names are wide, so the picture is turned on its side. */
async function inColumns(net: NetView, marked: number[], signal: AbortSignal): Promise<Layout | undefined> {
  const [links, count] = [linksOf(net, false), net.places.length];
  const { rank, tree } = flowOrder(net, links, marked);
  const leadsOn = (link: Link) => (rank[link.place] ?? 0) < (rank[count + link.transition] ?? 0);
  const turned = ({ x, y }: Point) => ({ x: y, y: x });
  const nodes = [...net.places, ...net.transitions].map((node) => ({
    width: 2 * RADIUS + (net.size.coloured ? 44 : 20),
    height: Math.max(2 * RADIUS, 0.8 * widthOf(nameOf(node))),
  }));
  const script = await workerScript(locate("layout-worker.js"));
  for (const routed of links.length <= MOST_ROUTED ? [links, [...tree]] : [[...tree]]) {
    const edges = routed.map((link) => {
      const [upper, lower] = [link.place, count + link.transition];
      const label = labelOf(link.label);
      const room = label ? { width: 14, height: widthOf(label) } : { width: 0, height: 0 };
      return {
        ...(leadsOn(link) ? { upper, lower } : { upper: lower, lower: upper }),
        ...room,
        weight: tree.has(link) ? 4 : 1,
      };
    });
    const gap = Math.min(220, 36 + links.length / 2);
    const placement = await place({ nodes, edges, gap }, script, signal);
    if (!placement) continue;
    for (const [at, link] of routed.entries()) {
      const bends = placement.routes[at]?.bends.map(turned) ?? [];
      // Neighbouring columns have nothing between them.
      if (bends.length > 1) link.bends = leadsOn(link) ? bends : bends.reverse();
    }
    return { centres: placement.centres.map(turned), links, rounding: 90 };
  }
  return undefined;
}

/** Straight links between the same two nodes would hide each other. */
function bowApart({ centres, links }: Layout, count: number): void {
  const groups = new Map<string, Link[]>();
  for (const link of links.filter(({ bends }) => bends.length === 0)) {
    const key = [link.place, link.transition].join();
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)
      ?.push(link);
  }
  for (const group of groups.values()) {
    for (const [at, link] of group.entries()) {
      const [a, b] = [centres[link.place], centres[count + link.transition]];
      if (!a || !b || group.length === 1) continue;
      const side = ((at - (group.length - 1) / 2) * 26) / distance(a, b);
      link.bends = [{ x: (a.x + b.x) / 2 - (b.y - a.y) * side, y: (a.y + b.y) / 2 + (b.x - a.x) * side }];
    }
  }
}
