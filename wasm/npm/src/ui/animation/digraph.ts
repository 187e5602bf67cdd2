// Spectacle's `digraph` element, with the commonest of Graphviz's attributes. This module loads on first use.

import * as dagre from "@dagrejs/dagre";
import type { Value } from "../../api.js";
import { cut } from "../words.js";
import { fields, items, pairs, scalar, tagged } from "./itf.js";
import type { Layout } from "./picture.js";

/** The layout runs on the page, for each frame. */
const MOST_NODES = 40;
const MOST_EDGES = 60;
const ARROW = 8;

interface Point {
  x: number;
  y: number;
}

/** A node or an edge's label. The layout fills in its centre, and an edge's points. */
interface Box extends Partial<Point> {
  width: number;
  height: number;
  points?: Point[];
}

type Style = (name: string) => string | undefined;

const identity = (value: Value | undefined) => JSON.stringify(value ?? "");

/** What this makes goes through the same filter as the rest of the picture. */
function element(name: string, attrs: Record<string, string | number>, children: Value[] = [], innerText = ""): Value {
  const text = (it: string | number) => (typeof it === "number" ? it.toFixed(1) : it);
  const written = Object.fromEntries(Object.entries(attrs).map(([key, it]) => [key, text(it)]));
  return { name, attrs: written, children, innerText };
}

function styles(byKey: Value | undefined): (key: Value) => Style {
  const all = new Map(pairs(byKey).map(([key, style]) => [identity(key), fields(style)]));
  return (key) => (name) => scalar(all.get(identity(key))?.get(name));
}

function written(value: Value, depth = 0): string {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  const inside = () => (depth > 3 ? ["…"] : items(value).map((it) => written(it, depth + 1))).join(", ");
  return scalar(value) ?? (tagged(value, "#set") ? `{${inside()}}` : `<<${inside()}>>`);
}

function label(style: Style, otherwise: string) {
  const lines = (style("label") ?? otherwise).split(/\n|\\n/, 12).map((line) => cut(line, 80));
  const size = Math.min(Math.max(Number(style("fontsize")) || 14, 4), 72);
  const width = Math.max(...lines.map((line) => line.length)) * size * 0.6;
  const draw = ({ x = 0, y = 0 }: Partial<Point>) =>
    lines.map((line, at) => {
      const place = { x, y: y + (at - (lines.length - 1) / 2) * size * 1.2 };
      const font = { "font-size": size, "text-anchor": "middle", "dominant-baseline": "central" };
      return element("text", { ...place, ...font, fill: style("fontcolor") ?? "currentColor" }, [], line);
    });
  return { width, height: width > 0 ? lines.length * size * 1.2 : 0, draw };
}

function pen(style: Style) {
  const has = (word: string) => style("style")?.includes(word) ?? false;
  return {
    has,
    group: { opacity: has("invis") ? 0 : 1 },
    stroke: {
      stroke: style("color") ?? "currentColor",
      "stroke-width": style("penwidth") ?? (has("bold") ? 2 : 1),
      "stroke-dasharray": has("dashed") ? "5 3" : has("dotted") ? "1 3" : "none",
    },
  };
}

function node(value: Value, style: Style) {
  const text = label(style, written(value));
  const shape = style("shape") ?? "ellipse";
  const round = /circle|ellipse|oval|point/.test(shape);
  let [width, height] = [Math.max(text.width * (round ? 1.3 : 1) + 18, 36), text.height * (round ? 1.3 : 1) + 12];
  if (/circle|square/.test(shape)) width = height = Math.max(text.width + 18, height);
  const box: Box = { width, height };
  const draw = () => {
    const { has, group, stroke } = pen(style);
    const fill = has("filled") ? (style("fillcolor") ?? style("color") ?? "lightgrey") : "none";
    const paint = { ...stroke, fill, ...(/plain|none/.test(shape) && { stroke: "none" }) };
    const outline = round
      ? element("ellipse", { rx: width / 2, ry: height / 2, ...paint })
      : element("rect", { x: -width / 2, y: -height / 2, width, height, rx: has("rounded") ? 6 : 0, ...paint });
    const transform = `translate(${String(box.x)} ${String(box.y)})`;
    return element("g", { id: `node ${identity(value)}`, transform, ...group }, [outline, ...text.draw({})]);
  };
  /** Where a line from the centre towards a point leaves the outline. */
  const border = (to: Point): Point => {
    const { x = 0, y = 0 } = box;
    const [across, down] = [Math.abs(to.x - x) / (width / 2), Math.abs(to.y - y) / (height / 2)];
    const scale = (round ? Math.hypot(across, down) : Math.max(across, down)) || 1;
    return { x: x + (to.x - x) / scale, y: y + (to.y - y) / scale };
  };
  return { box, draw, border };
}

/** A curve that the inner points bend, and the head at its end. */
function arrow(start: Point, bends: Point[], tip: Point): [string, string] {
  const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const from = bends.at(-1) ?? start;
  const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
  const back = (turn: number) => ({
    x: tip.x - ARROW * Math.cos(angle + turn),
    y: tip.y - ARROW * Math.sin(angle + turn),
  });
  const curves = bends.map((bend, index) => {
    const next = bends[index + 1];
    return `Q ${at(bend)} ${at(next ? { x: (bend.x + next.x) / 2, y: (bend.y + next.y) / 2 } : back(0))}`;
  });
  return [`M ${at(start)} ${curves.join(" ")} L ${at(back(0))}`, [tip, back(0.4), back(-0.4)].map(at).join(" ")];
}

/** The layout keeps room beside a node for an edge to itself, but gives it points that make no smooth curve. */
function loop({ x = 0, y = 0, width, height }: Box, text: Box, rankdir: string): Partial<Box> {
  const below = rankdir === "LR" || rankdir === "RL";
  const beside = (out: number, along: number) =>
    below ? { x: x + along, y: y + height / 2 + out } : { x: x + width / 2 + out, y: y + along };
  const points = [beside(0, 0), beside(22, -16), beside(22, 16), beside(0, 0)];
  return { points, ...beside(26 + (below ? text.height : text.width) / 2, 0) };
}

export const drawGraph: Layout = (attrs) => {
  const given = fields(attrs);
  const [nodeStyle, edgeStyle] = [styles(given.get("nodeAttrsFn")), styles(given.get("edgeAttrsFn"))];
  // An edge may have more items after its two ends, to tell it from others between them.
  const links = items(given.get("E")).filter((edge) => items(edge).length >= 2);
  const named = [...items(given.get("V")), ...links.flatMap((edge) => items(edge).slice(0, 2))];
  const values = new Map(named.map((value) => [identity(value), value]));
  if (values.size > MOST_NODES || links.length > MOST_EDGES) {
    return `a graph of more than ${String(MOST_NODES)} nodes or ${String(MOST_EDGES)} edges`;
  }

  const direction = scalar(fields(given.get("graphAttrs")).get("rankdir"));
  const rankdir = (["LR", "RL", "BT"] as const).find((it) => it === direction) ?? "TB";
  const graph = new dagre.Graph({ multigraph: true });
  graph.setGraph({ rankdir, nodesep: 24, ranksep: 36 });
  const nodes = new Map(
    [...values].map(([id, it], at) => [id, { name: `n${String(at)}`, ...node(it, nodeStyle(it)) }]),
  );
  for (const { name, box } of nodes.values()) graph.setNode(name, box);

  const edges = links.flatMap((edge, at) => {
    const [from, to] = items(edge).map((end) => nodes.get(identity(end)));
    if (!from || !to) return [];
    const style = edgeStyle(edge);
    const text = label(style, "");
    const route: Box = { width: text.width, height: text.height };
    graph.setEdge(from.name, to.name, route, `e${String(at)}`);
    return () => {
      if (from === to) Object.assign(route, loop(from.box, text, rankdir));
      const bends = route.points?.slice(1, -1) ?? [];
      const [first = { x: 0, y: 0 }, last = first] = [bends[0], bends.at(-1)];
      const [d, points] = arrow(from.border(first), bends, to.border(last));
      const { group, stroke } = pen(style);
      return element("g", { id: `edge ${identity(edge)}`, ...group }, [
        element("path", { d, fill: "none", ...stroke }),
        element("polygon", { points, fill: stroke.stroke }),
        ...(text.width > 0 ? text.draw(route) : []),
      ]);
    };
  });

  try {
    if (nodes.size > 0) dagre.layout(graph);
  } catch {
    return "a graph that could not be laid out";
  }
  return [...edges.map((draw) => draw()), ...[...nodes.values()].map(({ draw }) => draw())];
};
