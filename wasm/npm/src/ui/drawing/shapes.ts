// What the state graph and the net are both drawn with.

import { SVG } from "../dom.js";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** A box, by its centre. */
export type Box = Point & Size;

export function s<K extends keyof SVGElementTagNameMap>(
  tag: K,
  attributes: Record<string, string | number> = {},
  ...children: (Node | string)[]
): SVGElementTagNameMap[K] {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** The length of an arrowhead. */
export const HEAD = 7;

export const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** An arrowhead with its tip at a point, that points along a unit vector. */
export function arrowhead({ x, y }: Point, dx: number, dy: number): string {
  const corner = (side: number) => at({ x: x - dx * HEAD + dy * side, y: y - dy * HEAD - dx * side });
  return `M${at({ x, y })}L${corner(3.4)}L${corner(-3.4)}Z`;
}

export const corners = ({ x, y, width, height }: Box): Point[] =>
  [-0.5, 0.5].map((side) => ({ x: x + side * width, y: y + side * height }));

export function around(points: Point[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of points) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}
