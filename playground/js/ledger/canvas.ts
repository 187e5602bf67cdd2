// The graph of a ledger, which the pointer and the keys move over.

import { h, icon } from "../../../wasm/npm/src/ui/dom.js";
import { ARROWS, Camera, zoomTools } from "../../../wasm/npm/src/ui/drawing/camera.js";
import { s } from "../../../wasm/npm/src/ui/drawing/shapes.js";
import { neighbour } from "../graph/neighbour.js";
import type { Sight } from "./messages.js";
import { Picture, type Shown } from "./picture.js";

const KEYS =
  "Arrow keys pan, plus and minus zoom, and 0 fits the graph. Tab goes on to the entries. " +
  "There the arrow keys move between entries, and Enter shows the impact of one.";

export class Canvas {
  readonly #stage = s("g");
  readonly #svg = s(
    "svg",
    { class: "canvas", tabindex: 0, role: "application", "aria-label": "Ledger graph", "aria-describedby": "keys" },
    this.#stage,
  );
  readonly #notice = h("p", { class: "notice", role: "status" });
  readonly element = h(
    "div",
    { class: "viewport" },
    this.#svg,
    this.#notice,
    h("p", { id: "keys", hidden: true }, KEYS),
  );
  readonly #camera = new Camera(this.#svg, this.#stage, () => undefined);
  readonly #tools = zoomTools(this.#camera);
  readonly buttons = this.#tools.map(({ label, keys: [key = ""], outline, run }) =>
    h("button", { class: "quiet square", "aria-label": label, title: `${label} (${key})`, click: run }, icon(outline)),
  );

  readonly #select: (id: string | undefined, enter: boolean) => void;
  #sight: Sight | undefined;
  #picture: Picture | undefined;
  /** The entries that are drawn, or are being laid out. */
  #key = "";
  #layingOut: AbortController | undefined;
  /** The one entry that Tab stops at. */
  #stop: Shown | undefined;

  /** With `enter`, the focus should go on to what is said about the entry. */
  constructor(select: (id: string | undefined, enter: boolean) => void) {
    this.#select = select;
    this.#svg.addEventListener("click", ({ target }) => {
      select(this.#nodeAt(target)?.id, false);
    });
    this.#svg.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#press(event)) event.preventDefault();
    });
    // A listener for focus on an SVG element would make that element focusable.
    this.element.addEventListener("focusin", ({ target }) => {
      const shown = this.#nodeAt(target);
      if (shown?.element.matches(":focus-visible")) this.#camera.reveal(shown.box);
    });
  }

  show(sight: Sight): void {
    const [before, key] = [this.#sight, JSON.stringify(sight.drawn.map(({ id }) => id))];
    this.#sight = sight;
    if (key !== this.#key) {
      this.#key = key;
      void this.#draw(sight);
    } else if (!this.#layingOut) {
      this.#picture?.mark(sight);
      const selected = this.#named(sight.selection?.id);
      if (!selected || selected.id === before?.selection?.id) return;
      this.#stopAt(selected);
      this.#camera.reveal(selected.box);
    }
  }

  focus(): void {
    (this.#stop?.element ?? this.#svg).focus({ preventScroll: true });
  }

  close(): void {
    this.#layingOut?.abort();
  }

  async #draw(sight: Sight): Promise<void> {
    this.#layingOut?.abort();
    const { signal } = (this.#layingOut = new AbortController());
    const picture = sight.entries > 0 ? await Picture.of(sight, signal).catch(() => undefined) : undefined;
    if (signal.aborted) return;
    const [latest, hadFocus] = [this.#sight ?? sight, this.#stage.matches(":focus-within")];
    [this.#picture, this.#layingOut] = [picture, undefined];
    this.#stage.replaceChildren(picture?.element ?? "");
    const failure = sight.entries > 0 ? "The graph could not be laid out. Find still works." : "It has no entries.";
    this.#notice.textContent = picture ? "" : failure;
    this.#stopAt(this.#named(latest.selection?.id ?? latest.centre) ?? picture?.nodes[0]);
    if (!picture || !this.#stop) return;
    picture.mark(latest);
    // The camera begins at the top of `start`, and what the entry cites should show too.
    const [{ bounds }, { box }] = [picture, this.#stop];
    const y = Math.max(bounds.y - (bounds.height - box.height) / 2, box.y - this.#svg.clientHeight / 3);
    this.#camera.open({ bounds, start: { ...box, y }, largest: 1.1 });
    if (hadFocus) this.focus();
  }

  #named(id: string | undefined): Shown | undefined {
    return this.#picture?.nodes.find((shown) => shown.id === id);
  }

  #nodeAt(target: EventTarget | null): Shown | undefined {
    const index = target instanceof Element ? target.closest(".state")?.getAttribute("data-index") : undefined;
    return index ? this.#picture?.nodes[Number(index)] : undefined;
  }

  #stopAt(shown: Shown | undefined): void {
    this.#stop?.element.setAttribute("tabindex", "-1");
    this.#stop = shown;
    shown?.element.setAttribute("tabindex", "0");
  }

  /** Whether the key means something here. */
  #press({ key, shiftKey, target }: KeyboardEvent): boolean {
    const [shown, arrow] = [this.#nodeAt(target), ARROWS[key]];
    const tool = this.#tools.find(({ keys }) => keys.includes(key));
    if (tool) tool.run();
    else if (key === "Enter" || key === " ") this.#select((shown ?? this.#stop)?.id, true);
    else if (!arrow) return false;
    else if (!shown || shiftKey) this.#camera.pan(arrow[0] * 60, arrow[1] * 60);
    else {
      this.#stopAt(neighbour(this.#picture?.nodes ?? [], shown, arrow) ?? shown);
      this.focus();
    }
    return true;
  }
}
