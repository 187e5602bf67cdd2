// From the value of AnimView, which is a stranger's input, to a tree of allowed elements.

import type { Value } from "../../api.js";
import { cut, grouped, visible } from "../words.js";
import { allowed } from "./attributes.js";
import { fields, items, scalar } from "./itf.js";

const ELEMENTS = new Set(
  `svg g defs marker clipPath linearGradient radialGradient stop
   rect circle ellipse line polyline polygon path text tspan title desc`.split(/\s+/),
);

const MOST_ELEMENTS = 3000;
const MOST_DEPTH = 32;
const MOST_TEXT = 1000;
/** A marker is drawn once for each corner of each line that uses it. */
const MOST_IN_MARKER = 8;

export interface Shape {
  /** The same in two frames for what is the same thing. */
  key: string;
  tag: string;
  attributes: Map<string, string>;
  text: string;
  children: Shape[];
}

export interface Picture {
  shapes: Shape[];
  viewBox: string | undefined;
  /** Whether it is drawn in the page's colours, and not on white. */
  themed: boolean;
  /** What was not allowed. */
  omitted: Set<string>;
  /** Whether it has a `digraph` that could not be drawn without a `Layout`. */
  needsLayout: boolean;
}

/** Turns the attributes of a `digraph` into ordinary elements, or says why it does not. */
export type Layout = (attrs: Value | undefined) => Value[] | string;

/** Laying out a graph takes time. */
const MOST_GRAPHS = 6;

/** `undefined` if the value is not an element, nor a collection of them. */
export function pictureOf(view: Value, layout?: Layout): Picture | undefined {
  const isElement = (value: Value) => typeof fields(value).get("name") === "string";
  const roots = isElement(view) ? [view] : items(view);
  if (!roots.some(isElement)) return undefined;

  const picture: Picture = { shapes: [], viewBox: undefined, themed: false, omitted: new Set(), needsLayout: false };
  const omit = (what: string) => void picture.omitted.add(visible(cut(what, 80)));
  const ids = new Set<string>();
  let [count, graphs] = [0, 0];

  function graph(attrs: Value | undefined): Value[] {
    picture.needsLayout = !layout;
    const drawn = ++graphs > MOST_GRAPHS ? `graphs after the first ${grouped(MOST_GRAPHS)}` : (layout?.(attrs) ?? []);
    if (typeof drawn !== "string") return drawn;
    omit(drawn);
    return [];
  }

  /** `last` is the count of elements at which to stop. */
  function shapes(values: Value[], parent: string, depth: number, last: number): Shape[] {
    const made: Shape[] = [];
    const seen = new Map<string, number>();
    for (const value of values) {
      const element = fields(value);
      const name = element.get("name");
      if (count >= last) {
        const most = last < MOST_ELEMENTS ? `${grouped(MOST_IN_MARKER)} of a marker` : grouped(MOST_ELEMENTS);
        omit(`elements after the first ${most}`);
        break;
      }
      if (typeof name !== "string") omit("a value that is not an element");
      else if (name !== "digraph" && !ELEMENTS.has(name)) omit(`the element ${name}`);
      else if (depth >= MOST_DEPTH) omit(`elements more than ${grouped(MOST_DEPTH)} deep`);
      else {
        count++;
        const isGraph = name === "digraph";
        const attrs = isGraph ? [] : [...fields(element.get("attrs"))];
        const given = new Map(attrs.map(([key, it]) => [key, scalar(it)]));
        const attributes = allowed(given, omit);
        let tag = isGraph ? "g" : name;
        if (value === view) {
          picture.viewBox = attributes.get("viewBox");
          picture.themed = given.get("class")?.split(" ").includes("themed") ?? false;
          // The page decides the picture's size.
          if (tag === "svg") tag = "g";
        }

        let key = `${tag}#${given.get("id") ?? ""}`;
        if (given.get("id") && !ids.has(key)) ids.add(key);
        else {
          const place = (seen.get(tag) ?? 0) + 1;
          seen.set(tag, place);
          key = `/${parent}/${tag}${String(place)}`;
        }
        const inside = isGraph ? graph(element.get("attrs")) : items(element.get("children"));
        const children = shapes(
          inside,
          key,
          depth + 1,
          tag === "marker" ? Math.min(last, count + MOST_IN_MARKER) : last,
        );
        const text = visible(cut(scalar(element.get("innerText")) ?? "", MOST_TEXT));
        made.push({ key, tag, attributes, text, children });
      }
    }
    return made;
  }

  picture.shapes = shapes(roots, "", 0, MOST_ELEMENTS);
  return picture;
}
