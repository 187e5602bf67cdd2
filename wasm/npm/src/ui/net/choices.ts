// What can fire: a button for each enabled transition, and a menu where it has several bindings.

import type { EnabledTransition, NetPosition, NetView } from "../../api.js";
import { h } from "../dom.js";
import { counted, grouped } from "../words.js";
import { line } from "./text.js";

const MOST_LISTED = 500;
/** The gap between the menu and the edge of the window. */
const EDGE = 8;

interface Listeners {
  fire: (firing: number) => void;
  /** The pointer is on this transition, or the focus is. */
  point: (transition: number | undefined, focused: boolean) => void;
}

export class Choices {
  readonly element = h("div", { class: "chips enabled", role: "toolbar", "aria-label": "Enabled transitions" });
  readonly menu = h("div", { class: "menu", popover: "auto", role: "menu", "aria-label": "Bindings" });
  readonly #listeners: Listeners;
  #enabled: EnabledTransition[] = [];

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
    for (const list of [this.element, this.menu]) {
      list.addEventListener("keydown", (event) => {
        rove(list, event);
      });
    }
    this.menu.addEventListener("keydown", ({ key }) => {
      if (key === "Tab") this.close();
    });
  }

  show({ transitions }: NetView, { enabled, more }: NetPosition): void {
    this.close();
    this.#enabled = enabled;
    const before = this.element.querySelector<HTMLElement>(":focus")?.dataset.index;
    const buttons = enabled.slice(0, MOST_LISTED).map(({ transition, count }) => {
      const point = (focused: boolean) => () => {
        this.#listeners.point(transition, focused && button.matches(":focus-visible"));
      };
      const leave = () => {
        this.#listeners.point(undefined, false);
      };
      const click = () => {
        this.choose(transition, button);
      };
      const listeners = { click, pointerenter: point(false), focus: point(true), pointerleave: leave, blur: leave };
      const button: HTMLElement = h(
        "button",
        { type: "button", tabindex: -1, "data-index": transition, "aria-haspopup": count > 1 && "menu", ...listeners },
        h("bdi", {}, line(transitions[transition]?.name ?? "", 60)),
        count > 1 && " ",
        count > 1 && h("span", { class: "binding" }, counted(count, "way")),
      );
      return button;
    });
    const rest = more || enabled.length > buttons.length ? [h("span", { class: "muted" }, "and perhaps more")] : [];
    const dead = h("strong", { class: "dead" }, "Deadlock: no transition is enabled.");
    this.element.replaceChildren(...(buttons.length > 0 ? [...buttons, ...rest] : [dead]));
    const stop = buttons.find(({ dataset }) => dataset.index === before) ?? buttons[0];
    if (stop) stop.tabIndex = 0;
    if (before !== undefined) stop?.focus({ preventScroll: true });
  }

  /** Fires a transition, or asks beside `anchor` in which way. */
  choose(transition: number, anchor: Element): void {
    const { bindings = [], count = 0 } = this.#enabled.find((it) => it.transition === transition) ?? {};
    if (count <= 1) {
      if (bindings[0]) this.#listeners.fire(bindings[0].firing);
      return;
    }
    const items = bindings.slice(0, MOST_LISTED).map(({ firing, text }) => {
      const click = () => {
        this.close();
        this.#listeners.fire(firing);
      };
      return h("button", { type: "button", class: "mono", role: "menuitem", tabindex: -1, click }, line(text, 200));
    });
    const rest = count - items.length;
    this.menu.replaceChildren(...items, rest > 0 ? h("p", { class: "muted" }, `and ${grouped(rest)} more`) : "");
    this.menu.togglePopover(true);
    const [{ left, top, bottom }, { width, height }] = [
      anchor.getBoundingClientRect(),
      this.menu.getBoundingClientRect(),
    ];
    const y = bottom + height + EDGE < innerHeight ? bottom + 2 : top - height - 2;
    const x = Math.min(left, innerWidth - width - EDGE);
    Object.assign(this.menu.style, { left: `${String(Math.max(x, EDGE))}px`, top: `${String(Math.max(y, EDGE))}px` });
    items[0]?.focus({ preventScroll: true });
  }

  close(): void {
    if (this.menu.matches(":popover-open")) this.menu.hidePopover();
  }
}

/** The arrow keys move the focus among a list's buttons, and Tab stops at only one of them. */
function rove(list: HTMLElement, event: KeyboardEvent): void {
  const buttons = Array.from(list.querySelectorAll("button"));
  const from = buttons.findIndex((button) => button === event.target);
  const moves = { ArrowLeft: from - 1, ArrowUp: from - 1, ArrowRight: from + 1, ArrowDown: from + 1, Home: 0, End: -1 };
  const next = buttons.at((moves as Record<string, number>)[event.key] ?? Infinity);
  if (!next) return;
  event.preventDefault();
  for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
  next.focus();
}
