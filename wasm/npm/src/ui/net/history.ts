// The steps of a game or a run, in a row. Each can be gone to.

import { h } from "../dom.js";
import { grouped } from "../words.js";
import type { Walk } from "./walk.js";

/** How many steps are listed on either side of the present one. */
const REACH = 25;

export class History {
  readonly element = h("ol", { class: "chips history", "aria-label": "History" });
  readonly #seek: (index: number) => void;
  #drawn = 0;

  constructor(seek: (index: number) => void) {
    this.#seek = seek;
  }

  /** The steps after `loop` of them repeat. */
  show(walk: Walk, index: number, loop: number | undefined): void {
    const length = walk.firings.length;
    const [first, last] = [Math.max(1, index - REACH), Math.min(length, index + REACH)];
    const wanting: { step: number; binding: HTMLElement }[] = [];
    const chip = (to: number, ...parts: (Node | string)[]) => {
      const click = () => {
        this.#seek(to);
      };
      const kinds = [to > index && "later", loop !== undefined && to > loop && "looped"].filter(Boolean).join(" ");
      // Tab stops once in the row, however long it is.
      const state = { "aria-current": to === index && "step", tabindex: to === index ? 0 : -1 };
      return h("li", {}, h("button", { type: "button", class: kinds, click, ...state }, ...parts));
    };
    const step = (to: number) => {
      const binding = h("span", { class: "binding" });
      binding.textContent = binding.title = walk.binding(to - 1) ?? "";
      if (walk.binding(to - 1) === undefined) wanting.push({ step: to - 1, binding });
      return chip(to, h("span", { class: "number" }, grouped(to)), " ", h("bdi", {}, walk.name(to - 1)), " ", binding);
    };
    const gap = (is: boolean) => (is ? [h("li", { class: "muted" }, "…")] : []);
    const hadFocus = this.element.matches(":focus-within");
    this.element.replaceChildren(
      chip(0, "start"),
      ...gap(first > 1),
      ...Array.from({ length: last - first + 1 }, (_, at) => step(first + at)),
      ...gap(last < length - 1),
      ...(last < length ? [step(length)] : []),
    );
    if (hadFocus) this.focus();
    this.#scroll();
    void this.#learn(
      walk,
      wanting.sort((a, b) => Math.abs(a.step - index) - Math.abs(b.step - index)),
    );
  }

  focus(): void {
    this.#current()?.focus({ preventScroll: true });
  }

  #current(): HTMLElement | null {
    return this.element.querySelector("[aria-current]");
  }

  /** `scrollIntoView` would move the page as well. */
  #scroll(): void {
    const { offsetLeft = 0, offsetWidth = 0 } = this.#current() ?? {};
    this.element.scrollLeft = offsetLeft + (offsetWidth - this.element.clientWidth) / 2;
  }

  /** One at a time, so that the next step does not wait for them all. */
  async #learn(walk: Walk, wanting: { step: number; binding: HTMLElement }[]): Promise<void> {
    const drawn = ++this.#drawn;
    for (const { step, binding } of wanting) {
      if (walk.binding(step) === undefined) await walk.learn(step);
      if (drawn !== this.#drawn) return;
      binding.textContent = binding.title = walk.binding(step) ?? "";
      this.#scroll();
    }
  }
}
