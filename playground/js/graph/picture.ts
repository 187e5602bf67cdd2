// The states and links as SVG elements.

import type { Scene } from "../../../wasm/npm/src/ui/drawing/camera.js";
import { type Box, type Point, around, arrowhead, corners, s } from "../../../wasm/npm/src/ui/drawing/shapes.js";
import { curvesOf } from "./curves.js";
import { LINE, type Layout, PADDING, labelWidth } from "./layout.js";
import { type Link, type Marks, type Model, type State, nameOf } from "./model.js";
import { clip, labelOf } from "./text.js";

export interface Shown {
  state: State;
  box: Box;
  element: SVGGElement;
}

/** The length of the arrow into an initial state. */
const ENTRY = 20;

export class Picture {
  readonly element: SVGGElement;
  readonly nodes: Shown[];
  readonly #bounds: Box;
  readonly #model: Model;
  readonly #links = new Map<Link, { line: SVGGElement; label: SVGTextElement }>();
  readonly #lines = s("g", { "aria-hidden": "true" });
  readonly #badges = s("g", { class: "badges", "aria-hidden": "true" });
  #lit: Element[] = [];

  constructor(model: Model, layout: Layout) {
    this.#model = model;
    const labels = s("g", { class: "labels", "aria-hidden": "true" });
    const extent: Point[] = [];
    for (const [link, curve] of curvesOf(model.links, layout)) {
      const minor = layout.minor.has(link);
      const line = s(
        "g",
        { class: minor ? "link minor" : "link" },
        s("title", {}, link.actions.join("\n")),
        s("path", { d: curve.line }),
        s("path", { class: "head", d: curve.head }),
      );
      const text = labelOf(link.actions);
      const label = s("text", { class: minor ? "label minor" : "label", ...curve.label }, text);
      label.classList.toggle("loop", link.from === link.to);
      this.#links.set(link, { line, label });
      this.#lines[minor ? "prepend" : "append"](line);
      labels.append(label);
      extent.push(...curve.extent, ...(minor ? [] : corners({ ...curve.label, width: labelWidth(text), height: 0 })));
    }
    this.nodes = model.states.flatMap((state) => {
      const box = layout.nodes[state.index];
      if (!box) return [];
      extent.push(...corners({ ...box, height: box.height + (state.initial ? 2 * ENTRY : 0) }));
      return [{ state, box, element: node(state, box) }];
    });
    this.#bounds = around(extent);
    this.element = s("g", {}, this.#lines, ...this.nodes.map(({ element }) => element), labels, this.#badges);
  }

  scene({ states }: Marks): Scene {
    const marked = [...states.keys()].flatMap(({ index }) => this.nodes[index]?.box ?? []);
    const start = marked[0] ?? this.nodes[0]?.box ?? this.#bounds;
    return { bounds: this.#bounds, start, focus: marked.length > 0 ? around(marked.flatMap(corners)) : undefined };
  }

  mark(marks: Marks): void {
    this.#badges.replaceChildren();
    for (const { state, box, element } of this.nodes) {
      const places = marks.states.get(state);
      element.classList.toggle("marked", places !== undefined);
      element.classList.toggle("end", marks.ends.has(state));
      const values = this.#model.vars.map((name, at) => `${name} = ${clip(state.text[at] ?? "", 200)}`);
      const kinds = [state.initial && "initial", places && "on the counterexample"].filter((kind) => kind);
      const name = [nameOf(state.index), ...kinds].join(", ");
      element.querySelector("title")?.replaceChildren(`${name}:\n${values.join("\n")}`);
      if (places) this.#badges.append(badge(box, String(places[0])));
    }
    for (const [link, { line, label }] of this.#links) {
      const taken = marks.links.get(link);
      for (const element of [line, label]) element.classList.toggle("marked", taken !== undefined);
      label.textContent = labelOf(link.actions.toSorted((a, b) => Number(b === taken) - Number(a === taken)));
      if (taken !== undefined) this.#lines.append(line);
    }
  }

  /** Picks out a state with the steps from it. */
  light(shown: Shown | undefined): void {
    for (const element of this.#lit) element.classList.remove("lit");
    this.#lit = (shown?.state.outgoing ?? []).flatMap(
      (link) => Object.values(this.#links.get(link) ?? {}) as Element[],
    );
    if (shown) this.#lit.push(shown.element);
    for (const element of this.#lit) element.classList.add("lit");
  }
}

function node(state: State, { x, y, width, height, lines }: Layout["nodes"][number]): SVGGElement {
  const [left, top] = [x - width / 2, y - height / 2];
  const texts = lines.map(({ name, value, changed }, row) =>
    s(
      "text",
      { x: left + PADDING.x, y: top + PADDING.y + (row + 0.5) * LINE },
      `${name} = `,
      s("tspan", { class: changed ? "changed" : "" }, value),
    ),
  );
  const element = s(
    "g",
    { class: state.initial ? "state initial" : "state", role: "button", tabindex: -1, "data-index": state.index },
    s("title"),
    s("rect", { class: "ring", x: left - 4, y: top - 4, width: width + 8, height: height + 8, rx: 11 }),
    s("rect", { class: "box", x: left, y: top, width, height, rx: 7 }),
    ...texts,
  );
  if (state.initial) {
    const stem = `M${String(x)} ${String(top - ENTRY + 3)}V${String(top - 6)}`;
    element.append(
      s("circle", { class: "entry", cx: x, cy: top - ENTRY + 3, r: 2.5 }),
      s("path", { class: "entry", d: stem + arrowhead({ x, y: top - 2 }, 0, 1) }),
    );
  }
  return element;
}

/** A state's place in the counterexample. */
function badge({ x, y, width, height }: Box, text: string): SVGGElement {
  const [left, top, wide] = [x - width / 2, y - height / 2, 10 + 6 * text.length];
  const pill = s("rect", { x: left - wide / 2, y: top - 8, width: wide, height: 16, rx: 8 });
  return s("g", {}, pill, s("text", { x: left, y: top }, text));
}
