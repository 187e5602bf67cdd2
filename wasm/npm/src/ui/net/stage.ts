// Shows a marking: in the picture of the net, or else as a table.

import type { NetPosition, NetView } from "../../api.js";
import { h } from "../dom.js";
import { ARROWS, Camera, zoomTools } from "../drawing/camera.js";
import { s } from "../drawing/shapes.js";
import { iconButton } from "../trace/transport.js";
import { counted, grouped } from "../words.js";
import { layOut } from "./layout.js";
import { Picture } from "./picture.js";
import { coloursOf, line, sizeOf } from "./text.js";

const MOST_NODES = 2000;
const MOST_ARCS = 5000;
const MOST_ROWS = 500;

const KEYS = "Arrow keys pan, plus and minus zoom, and 0 fits the net. The button Table lists its tokens.";

export class Stage {
  readonly element: HTMLElement;
  #net: NetView | undefined;
  #picture: Picture | undefined;
  /** Why there will be no picture. */
  #failure = "";
  #wantsTable = false;
  #shown: { position: NetPosition; fired: number | undefined } | undefined;

  readonly #layer = s("g");
  readonly #canvas = s(
    "svg",
    { class: "canvas", tabindex: 0, role: "application", "aria-label": "Petri net", "aria-describedby": "keys" },
    this.#layer,
  );
  readonly #busy = h("p", { class: "notice busy" }, "Laying out the net…");
  readonly #viewport = h("div", { class: "viewport" }, this.#canvas, this.#busy);
  readonly #camera = new Camera(this.#canvas, this.#layer, () => undefined);
  readonly #table = h("div", { class: "marking", tabindex: 0, role: "group", "aria-label": "Marking" });
  readonly #size = h("span", { class: "size muted" });
  readonly #switch = h("button", { type: "button", class: "quiet", title: "List the tokens of each place" }, "Table");
  readonly #tools = zoomTools(this.#camera);
  readonly #zoom = h("span", {}, ...this.#tools.map((it) => iconButton(it.label, it.outline, it.run, it.keys[0])));

  /** `choose` hears of a click on an enabled transition. */
  constructor(choose: (transition: number, anchor: Element) => void) {
    const bar = h("div", { class: "bar" }, this.#size, this.#switch, this.#zoom);
    const keys = h("p", { id: "keys", hidden: true }, KEYS);
    this.element = h("div", { class: "stage" }, bar, this.#viewport, this.#table, keys);
    const found = (target: EventTarget | null, selector: string) =>
      target instanceof Element ? target.closest<SVGElement>(selector) : null;
    this.#switch.addEventListener("click", () => {
      this.#wantsTable = !this.#wantsTable;
      this.#arrange();
    });
    this.#canvas.addEventListener("click", ({ target }) => {
      const element = found(target, ".enabled");
      if (element) choose(Number(element.dataset.index), element);
    });
    for (const type of ["pointerover", "pointerleave"] as const) {
      this.#canvas.addEventListener(type, ({ target }) => {
        this.light(Number(found(target, ".transition")?.dataset.index ?? -1));
      });
    }
    this.#canvas.addEventListener("keydown", (event) => {
      const [tool, arrow] = [this.#tools.find(({ keys }) => keys.includes(event.key)), ARROWS[event.key]];
      if (event.ctrlKey || event.metaKey || event.altKey || !(tool ?? arrow)) return;
      event.preventDefault();
      tool?.run();
      if (arrow) this.#camera.pan(arrow[0] * 60, arrow[1] * 60);
    });
  }

  /** The marking can be shown at once. It gets into the picture when that is ready. */
  async open(net: NetView, initial: NetPosition, signal: AbortSignal): Promise<void> {
    this.#net = net;
    this.#picture = this.#shown = undefined;
    this.#failure = "";
    this.#layer.replaceChildren();
    this.#size.textContent = sizeOf(net.size);
    this.#arrange();
    const failure = await this.#draw(net, initial, signal).catch(
      (error: unknown) => `The net could not be laid out: ${error instanceof Error ? error.message : String(error)}.`,
    );
    if (signal.aborted) return;
    this.#failure = failure ?? "";
    this.#arrange();
  }

  show(position: NetPosition, fired: number | undefined, milliseconds: number): void {
    this.#shown = { position, fired };
    this.#picture?.show(position, fired, milliseconds);
    this.#list();
  }

  light(transition: number | undefined): void {
    this.#picture?.light(transition);
  }

  reveal(transition: number): void {
    const box = this.#picture?.boxOf(transition);
    if (box && !this.#viewport.hidden && !this.#camera.shows(box)) this.#camera.reveal(box);
  }

  async #draw(net: NetView, initial: NetPosition, signal: AbortSignal): Promise<string | undefined> {
    const nodes = net.places.length + net.transitions.length;
    if (nodes === 0) return "This net is empty.";
    if (nodes > MOST_NODES || net.arcs.length > MOST_ARCS) {
      const limit = `${counted(MOST_NODES, "node")} and ${counted(MOST_ARCS, "arc")}`;
      return `This net is too large to draw. The limit is ${limit}.`;
    }
    const marked = initial.marking.map(({ place }) => place);
    const layout = await layOut(net, marked, signal);
    if (signal.aborted || !layout) return "Laying out this net took too long.";
    const picture = (this.#picture = new Picture(net, layout, initial));
    picture.show(this.#shown?.position ?? initial, this.#shown?.fired, 0);
    this.#layer.append(picture.element);
    this.#camera.survey(picture.scene);
    return undefined;
  }

  #arrange(): void {
    const tabled = this.#wantsTable || this.#failure !== "";
    this.#viewport.hidden = tabled;
    this.#zoom.inert = tabled;
    this.#table.hidden = !tabled;
    this.#switch.hidden = this.#zoom.hidden = this.#failure !== "";
    this.#switch.ariaPressed = String(tabled);
    this.#busy.hidden = this.#picture !== undefined;
    this.#list();
  }

  #list(): void {
    const [net, position] = [this.#net, this.#shown?.position];
    if (this.#table.hidden || !net) return;
    const { marking = [], more = false } = position ?? {};
    const rows = marking.slice(0, MOST_ROWS).map((held) => {
      const name = h("th", { scope: "row" }, line(net.places[held.place]?.name ?? "", 200));
      const colours = h("td", { class: "colours" }, line(coloursOf(held), 2000));
      return h("tr", {}, name, h("td", { class: "amount" }, grouped(held.tokens)), colours);
    });
    const rest = more || marking.length > rows.length ? "Other places may have tokens too." : "";
    const remark = (text: string) => (text ? [h("p", { class: "muted" }, text)] : []);
    this.#table.replaceChildren(
      ...remark(this.#failure),
      ...(rows.length > 0 ? [h("table", { class: "mono" }, ...rows)] : remark(position ? "No place has a token." : "")),
      ...remark(rest),
    );
  }
}
