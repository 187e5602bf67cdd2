// Runs dagre, which can take seconds, away from the page.

import { type EdgeLabel, Graph, type GraphLabel, type NodeLabel, layout } from "@dagrejs/dagre";
import type { Placement, Problem } from "./placement.js";

addEventListener("message", ({ data: { nodes, edges, gap } }: MessageEvent<Problem>) => {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ ranksep: gap, nodesep: 22, edgesep: 9, ranker: "tight-tree" });
  for (const [index, node] of nodes.entries()) graph.setNode(String(index), node as NodeLabel);
  const routes = edges.map(({ upper, lower, ...rest }, index) => {
    const edge: EdgeLabel = { ...rest, labelpos: "c" };
    graph.setEdge(String(upper), String(lower), edge, String(index));
    return edge;
  });
  let placement: Placement | null = null;
  try {
    layout(graph);
    placement = {
      centres: (nodes as NodeLabel[]).map(({ x = 0, y = 0 }) => ({ x, y })),
      routes: routes.map(({ points = [], x, y }) => ({
        bends: points.slice(1, -1),
        label: x === undefined || y === undefined ? undefined : { x, y },
      })),
    };
  } catch {
    // The page then asks for a simpler layout.
  }
  postMessage(placement);
});
