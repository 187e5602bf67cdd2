// The entries as SVG elements, each below what it cites. The layout, the curves and the keys are the state graph's.

import { h } from "../../../wasm/npm/src/ui/dom.js";
import { place } from "../../../wasm/npm/src/ui/drawing/placement.js";
import { type Box, around, corners, s } from "../../../wasm/npm/src/ui/drawing/shapes.js";
import { short } from "../agents/headline.js";
import { curvesOf } from "../graph/curves.js";
import { LABEL_HEIGHT, LOOP, labelWidth } from "../graph/layout.js";
import type { Link, Sight } from "./messages.js";
import { CLASSES, kind } from "./words.js";

const SIZE = { width: 200, height: 62 };
const REFUTED = "refuted by";

export interface Shown {
  id: string;
  box: Box;
  element: SVGGElement;
}

export class Picture {
  readonly element: SVGGElement;
  readonly nodes: Shown[];
  readonly bounds: Box;
  readonly #lines: [Link, SVGGElement][];

  private constructor(nodes: Shown[], lines: [Link, SVGGElement][], bounds: Box) {
    [this.nodes, this.#lines, this.bounds] = [nodes, lines, bounds];
    const all = s("g", { "aria-hidden": "true" }, ...lines.map(([, line]) => line));
    this.element = s("g", {}, all, ...nodes.map(({ element }) => element));
  }

  /** Nothing if the layout takes too long or is called off. */
  static async of({ drawn, links: given }: Sight, signal: AbortSignal): Promise<Picture | undefined> {
    const links = given.first.map((link) => ({ ...link, actions: link.refutes ? [REFUTED] : [] }));
    // If dagre fails on all links, it gets one for each entry, and the others become arcs.
    const all = links.filter(({ from, to }) => from !== to);
    for (const routed of [all, [...new Map(all.map((link) => [link.to, link])).values()]]) {
      const edges = routed.map(({ from, to, refutes }) => ({
        upper: Math.min(from, to),
        lower: Math.max(from, to),
        width: refutes ? labelWidth(REFUTED) : 1,
        height: refutes ? LABEL_HEIGHT : 1,
        weight: 1,
      }));
      // Many links need more room between the rows, or they would lie flat.
      const problem = { nodes: drawn.map(() => ({ ...SIZE })), edges, gap: Math.min(150, 36 + edges.length) };
      const placement = await place(problem, new URL("./ravel/layout-worker.js", import.meta.url), signal);
      if (!placement) continue;
      const boxes = placement.centres.map((centre) => ({ ...centre, ...SIZE }));
      const routes = new Map(routed.map((link, at) => [link, placement.routes[at] ?? { bends: [] }]));
      const curves = [...curvesOf(links, { nodes: boxes, routes })];
      const lines = curves.map(([link, { line, head, label }]): [Link, SVGGElement] => {
        const words = link.refutes ? [s("text", { class: "label", ...label }, REFUTED)] : [];
        return [link, s("g", {}, s("path", { d: line }), s("path", { class: "head", d: head }), ...words)];
      });
      const nodes = boxes.map((box, at) => ({ id: drawn[at]?.id ?? "", box, element: frame(box, at) }));
      const roomy = boxes.flatMap((box) => corners({ ...box, width: box.width + LOOP }));
      return new Picture(nodes, lines, around([...roomy, ...curves.flatMap(([, { extent }]) => extent)]));
    }
    return undefined;
  }

  /** Shows a sight of the same entries. */
  mark({ drawn, selection }: Sight): void {
    const roles = drawn.map(({ id, role }) => (id === selection?.id ? "selected" : role));
    for (const [at, entry] of drawn.entries()) {
      const [element, role = ""] = [this.nodes[at]?.element, roles[at]];
      if (!element) continue;
      const isActive = entry.status === "active";
      const tag = isActive ? entry.class && CLASSES[entry.class] : { word: entry.status, tone: "" };
      const name = [short(entry.id), kind(entry), tag?.word, role === "falls" && "would fall"].filter(Boolean);
      element.setAttribute("class", `state ${role} ${isActive ? "" : "withdrawn"}`);
      element.setAttribute("aria-label", `${name.join(", ")}: ${short(entry.text, 200)}`);
      if (role === "selected") element.setAttribute("aria-current", "true");
      else element.removeAttribute("aria-current");
      const top = h(
        "p",
        { class: "top" },
        h("b", {}, short(entry.id, 24)),
        tag ? h("span", { class: `tag ${tag.tone}` }, tag.word) : h("span", {}, kind(entry)),
      );
      element.querySelector(".card")?.replaceChildren(top, h("p", { class: "words" }, short(entry.text, 200)));
    }
    for (const [{ from, to, cites }, line] of this.#lines) {
      const within = (role: string) =>
        cites && [from, to].every((at) => roles[at] === role || roles[at] === "selected");
      const isFaint = [from, to].some((at) => drawn[at]?.status !== "active");
      const tone = within("falls") ? "marked" : within("ground") ? "lit" : isFaint ? "minor" : "";
      line.setAttribute("class", `link ${tone} ${cites ? "" : "loose"}`);
    }
  }
}

function frame({ x, y, width, height }: Box, index: number): SVGGElement {
  const area = { x: x - width / 2, y: y - height / 2, width, height };
  return s(
    "g",
    { role: "button", tabindex: -1, "data-index": index },
    s("rect", { class: "ring", x: area.x - 4, y: area.y - 4, width: width + 8, height: height + 8, rx: 11 }),
    s("rect", { class: "box", ...area, rx: 7 }),
    s("foreignObject", area, h("div", { class: "card" })),
  );
}
