// <ravel-graph>: the state graph of a small model.

import type { Graph, Trace } from "ravel-check";
import { define, emit, h, icon, shadow } from "../../../wasm/npm/src/ui/dom.js";
import { ARROWS, Camera, zoomTools } from "../../../wasm/npm/src/ui/drawing/camera.js";
import canvasCss from "../../../wasm/npm/src/ui/drawing/canvas.css";
import { s } from "../../../wasm/npm/src/ui/drawing/shapes.js";
import { inspect } from "./inspector.js";
import { layOut } from "./layout.js";
import { type Marks, type Model, marksOf, modelOf, shortestPath } from "./model.js";
import { neighbour } from "./neighbour.js";
import { Picture, type Shown } from "./picture.js";
import css from "./style.css";
import { count } from "./text.js";

const MOST_STATES = 500;
const MOST_LINKS = 5000;
const SMALLER = "Try smaller constants, or go through the model in the explorer.";

const KEYS =
  "Arrow keys pan, plus and minus zoom, and 0 fits the graph. Tab goes on to the states. " +
  "There the arrow keys move between states, and Enter inspects one.";

const same = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);

export class RavelGraph extends HTMLElement {
  #graph: Graph | null = null;
  #trace: Trace | null = null;
  #drawn: { model: Model; picture: Picture; marks: Marks } | undefined;
  #layingOut: AbortController | undefined;
  /** Whether `#graph` has yet to be drawn. */
  #due = true;
  #selected: Shown | undefined;
  /** The one state that Tab stops at. */
  #stop: Shown | undefined;

  readonly #stage = s("g");
  readonly #canvas = s(
    "svg",
    { class: "canvas", tabindex: 0, role: "application", "aria-label": "State graph", "aria-describedby": "keys" },
    this.#stage,
  );
  readonly #viewport = h("div", { class: "viewport" }, this.#canvas);
  readonly #camera = new Camera(this.#canvas, this.#stage, () => {
    if (this.#selected) this.#camera.reveal(this.#selected.box);
  });
  readonly #legend = h("div", { class: "legend" });
  readonly #bar = h("div", { class: "bar" }, this.#legend);
  readonly #inspector = h("section", { class: "inspector", "aria-label": "Selected state", hidden: true });
  readonly #main = h("div", { class: "main" }, this.#viewport, this.#inspector);
  readonly #notice = h("p", { class: "notice", role: "status" });

  /** The buttons, each with its key. */
  readonly #tools = [
    ...zoomTools(this.#camera),
    {
      label: "Go to the initial state",
      keys: ["Home"],
      outline: "M2.5 7.5L8 2.5l5.5 5M4 6.5v7h8v-7",
      run: this.#camera.home.bind(this.#camera),
    },
  ];

  constructor() {
    super();
    const buttons = this.#tools.map(({ label, keys: [key = ""], outline, run }) =>
      h(
        "button",
        { class: "quiet square", "aria-label": label, title: `${label} (${key})`, click: run },
        icon(outline),
      ),
    );
    this.#bar.append(...buttons);
    shadow(this, canvasCss + css).append(
      this.#bar,
      this.#main,
      this.#notice,
      h("p", { id: "keys", hidden: true }, KEYS),
    );

    this.#canvas.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#press(event)) event.preventDefault();
    });
    this.#main.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && this.#selected) this.#close();
    });
    this.#canvas.addEventListener("click", ({ target }) => {
      this.#select(this.#nodeAt(target));
    });
    for (const type of ["pointerover", "pointerleave"] as const) {
      this.#canvas.addEventListener(type, ({ target }) => {
        this.#drawn?.picture.light(this.#nodeAt(target) ?? this.#selected);
      });
    }
    // A listener for focus on an SVG element would make that element focusable.
    this.#viewport.addEventListener("focusin", ({ target }) => {
      const shown = this.#nodeAt(target);
      if (!shown?.element.matches(":focus-visible")) return;
      this.#drawn?.picture.light(shown);
      this.#camera.reveal(shown.box);
    });

    // This module loads on first use, so the properties may have been set on the plain element.
    for (const name of ["graph", "trace"] as const) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  get graph(): Graph | null {
    return this.#graph;
  }

  set graph(graph: Graph | null | undefined) {
    if (same(graph ?? null, this.#graph)) return;
    this.#graph = graph ?? null;
    this.#due = true;
    if (this.isConnected) void this.#draw();
  }

  get trace(): Trace | null {
    return this.#trace;
  }

  set trace(trace: Trace | null | undefined) {
    if (same(trace ?? null, this.#trace)) return;
    this.#trace = trace ?? null;
    this.#mark();
  }

  connectedCallback(): void {
    if (this.#due && !this.#layingOut) void this.#draw();
  }

  disconnectedCallback(): void {
    this.#layingOut?.abort();
    this.#layingOut = undefined;
  }

  async #draw(): Promise<void> {
    this.#layingOut?.abort();
    const { signal } = (this.#layingOut = new AbortController());
    this.#select(undefined);
    this.#drawn = this.#stop = undefined;
    this.#stage.replaceChildren();
    this.#say("Laying out the graph…", "busy");
    const failure = await this.#show(this.#graph, signal).catch(
      (error: unknown) => `The graph could not be laid out: ${error instanceof Error ? error.message : String(error)}.`,
    );
    if (signal.aborted) return;
    this.#layingOut = undefined;
    this.#due = !this.#drawn;
    this.#say(failure ?? "");
  }

  /** Draws the graph, or says why not. */
  async #show(graph: Graph | null, signal: AbortSignal): Promise<string | undefined> {
    if (!graph) return "There is no graph yet.";
    if (graph.states.length === 0) return "This model has no states.";
    const size = `${count(graph.states.length, "state")} and ${count(graph.edges.length, "step")}`;
    const model = graph.states.length <= MOST_STATES ? modelOf(graph) : undefined;
    if (!model || model.links.length > MOST_LINKS) {
      const limit = model ? count(MOST_LINKS, "arrow") : count(MOST_STATES, "state");
      return `With ${size}, this graph is too big to draw well. The limit is ${limit}. ${SMALLER}`;
    }
    const layout = await layOut(model, signal);
    if (signal.aborted || !layout) return `Laying out ${size} took too long. ${SMALLER}`;
    const picture = new Picture(model, layout);
    this.#drawn = { model, picture, marks: marksOf(model, null) };
    this.#stage.append(picture.element);
    this.#mark();
    const scene = picture.scene(this.#drawn.marks);
    this.#stopAt(picture.nodes.find(({ box }) => box === scene.start));
    this.#camera.open(scene);
    return undefined;
  }

  #say(text: string, kind = ""): void {
    this.#notice.textContent = text;
    this.#notice.className = `notice ${kind}`;
    this.#bar.hidden = this.#main.hidden = text !== "";
  }

  #mark(): void {
    if (!this.#drawn || !this.#graph) return;
    const { model, picture } = this.#drawn;
    const marks = (this.#drawn.marks = marksOf(model, this.#trace));
    picture.mark(marks);
    const missing = marks.missing > 0 ? ` (${count(marks.missing, "state")} not in the graph)` : "";
    this.#legend.replaceChildren(
      h(
        "span",
        { class: "size" },
        `${count(model.states.length, "state")}, ${count(this.#graph.edges.length, "step")}`,
      ),
      h("span", { class: "key initial" }, "initial"),
      this.#trace ? h("span", { class: "key marked" }, `counterexample${missing}`) : "",
    );
    this.#select(this.#selected);
  }

  #nodeAt(target: EventTarget | null): Shown | undefined {
    const index = target instanceof Element ? target.closest(".state")?.getAttribute("data-index") : undefined;
    return index ? this.#drawn?.picture.nodes[Number(index)] : undefined;
  }

  #stopAt(shown: Shown | undefined): void {
    this.#stop?.element.setAttribute("tabindex", "-1");
    this.#stop = shown;
    shown?.element.setAttribute("tabindex", "0");
  }

  #select(shown: Shown | undefined): void {
    this.#selected?.element.removeAttribute("aria-current");
    this.#selected = shown;
    this.#inspector.hidden = !shown;
    this.#drawn?.picture.light(shown);
    if (!shown || !this.#drawn) return;
    const { model, marks, picture } = this.#drawn;
    shown.element.setAttribute("aria-current", "true");
    this.#stopAt(shown);
    this.#camera.reveal(shown.box);
    this.#inspector.replaceChildren(
      ...inspect(model, marks, shown.state, {
        follow: (index) => {
          this.#enter(picture.nodes[index]);
        },
        point: (index) => {
          picture.light(picture.nodes[index]);
        },
        explore: () => {
          emit(this, "ravel-explore", { path: shortestPath(model, shown.state) });
        },
        close: () => {
          this.#close();
        },
      }),
    );
  }

  /** Inspects a state, and takes the focus along. */
  #enter(shown: Shown | undefined): void {
    this.#select(shown);
    this.#inspector.querySelector("h2")?.focus({ preventScroll: true });
  }

  #close(): void {
    this.#select(undefined);
    this.#stop?.element.focus({ preventScroll: true });
  }

  /** Whether the key means something here. */
  #press({ key, shiftKey, target }: KeyboardEvent): boolean {
    const [shown, arrow] = [this.#nodeAt(target), ARROWS[key]];
    const tool = this.#tools.find(({ keys }) => keys.includes(key));
    if (tool) tool.run();
    else if (key === "Enter" || key === " ") this.#enter(shown ?? this.#stop);
    else if (!arrow) return false;
    else if (!shown || shiftKey) this.#camera.pan(arrow[0] * 60, arrow[1] * 60);
    else {
      const next = neighbour(this.#drawn?.picture.nodes ?? [], shown, arrow) ?? shown;
      this.#stopAt(next);
      if (this.#selected) this.#select(next);
      next.element.focus({ preventScroll: true });
    }
    return true;
  }
}

define("ravel-graph", RavelGraph);
