// Where an arrow key leads in a picture of rows.

import type { Box } from "../../../wasm/npm/src/ui/drawing/shapes.js";

/** The next node in the same row, or the nearest one in the next row. So every node can be reached. */
export function neighbour<Shown extends { box: Box }>(
  nodes: Shown[],
  { box: from }: Shown,
  [right, down]: [number, number],
): Shown | undefined {
  const rows = ({ box }: Shown) => Math.abs(box.y - from.y);
  const columns = ({ box }: Shown) => Math.abs(box.x - from.x);
  return nodes
    .filter(({ box }) => Math.sign(box.y - from.y) === down && (down !== 0 || Math.sign(box.x - from.x) === right))
    .sort((a, b) => rows(a) - rows(b) || columns(a) - columns(b))[0];
}
