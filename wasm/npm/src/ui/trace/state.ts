// The current state, and the watched expressions below it.

import type { Evaluation, Location, Trace } from "../../api.js";
import { diagnostic } from "../diagnostic.js";
import { h, icon } from "../dom.js";
import { cut, visible } from "../words.js";
import type { Series } from "./series.js";
import { call, metaAt, stateName, type Step } from "./step.js";
import { iconButton } from "./transport.js";
import { Tree } from "./tree.js";
import type { Item } from "./values.js";

/** The width of a character, and of what is beside the text in a row, in pixels. */
const CHARACTER = 7.6;
const MARGINS = 40;

export interface StateView {
  trace: Trace;
  step: Step;
  watches: string[];
  /** The values of `watches`. Without an engine there are none. */
  values: Series | undefined;
  /** Whether there is an engine to evaluate a new one. */
  watchable: boolean;
  opens: (location: Location) => boolean;
}

const item = (text: string, before?: string | null): Item =>
  before && before !== text ? { key: "", text, before } : { key: "", text };

export class StatePane {
  readonly #title = h("span", { class: "pane-title" });
  readonly #action = h("span", { class: "muted pane-note" });
  readonly #variables = h("div", { class: "variables mono" });
  readonly #watches = h("div", { class: "watches mono" });
  readonly #input = h("input", {
    type: "text",
    class: "mono",
    placeholder: "Watch an expression",
    "aria-label": "Watch an expression",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "done",
  });
  readonly #adder = h("label", { class: "adder" }, icon("M8 3.5v9M3.5 8h9"), this.#input);
  readonly #values = h("div", { class: "values", role: "group", "aria-label": "Values", tabindex: 0 });
  readonly element = h(
    "div",
    { class: "pane state" },
    h("div", { class: "pane-head" }, this.#title, this.#action),
    this.#values,
    this.#adder,
  );
  readonly #tree = new Tree(() => {
    this.#draw();
  });
  readonly #watch: (watches: string[]) => void;
  #view: StateView | undefined;
  #columns = 0;
  /** A watch has just been added, and should be scrolled into view. */
  #added = false;

  constructor(watch: (watches: string[]) => void) {
    this.#watch = watch;
    this.#values.append(this.#variables, this.#watches);
    this.#input.addEventListener("keydown", (event) => {
      const [expression, watches] = [this.#input.value.trim(), this.#view?.watches ?? []];
      if (event.key !== "Enter" || event.isComposing || expression === "") return;
      this.#input.value = "";
      this.#added = !watches.includes(expression);
      if (this.#added) watch([...watches, expression]);
    });
    new ResizeObserver(() => {
      if (this.#measure()) this.#draw();
    }).observe(this.element);
  }

  show(view: StateView): void {
    this.#view = view;
    if (this.#columns === 0) this.#measure();
    this.#draw();
  }

  /** Whether the room in a row has changed. */
  #measure(): boolean {
    const before = this.#columns;
    this.#columns = Math.max(0, Math.floor((this.element.clientWidth - MARGINS) / CHARACTER));
    return this.#columns !== before;
  }

  #draw(): void {
    if (!this.#view) return;
    const { trace, step, watches, values, watchable } = this.#view;
    const focus = this.#values.querySelector<HTMLElement>(":focus")?.dataset.focus;
    this.#title.textContent = stateName(step.index);
    this.#action.textContent = step.action && step.from !== undefined ? `after ${call(step.action)}` : "";
    this.#adder.hidden = !watchable;

    this.#tree.start(this.#columns || Infinity);
    const [now, before] = [metaAt(trace, step.index)?.text, metaAt(trace, step.from)?.text];
    const rows = trace.vars.flatMap((name, at) => {
      // An ALIAS may leave a field out of a state.
      const text = now?.[at];
      return text ? this.#tree.row(name, name, item(text, before?.[at])) : [];
    });
    this.#variables.replaceChildren(...rows);

    const [results, earlier] = [values?.at(step.index), values?.at(step.from)];
    this.#watches.replaceChildren(...watches.map((it, at) => this.#watched(it, results?.[at], earlier?.[at])));
    if (this.#added && results) {
      this.#values.scrollTop = this.#values.scrollHeight;
      this.#added = false;
    }

    if (focus === undefined) return;
    const controls = [...this.#values.querySelectorAll<HTMLElement>("[data-focus]")];
    (controls.find((it) => it.dataset.focus === focus) ?? this.#values).focus({ preventScroll: true });
  }

  #watched(expression: string, result?: Evaluation, earlier?: Evaluation): HTMLElement {
    const remove = iconButton(`Stop watching ${visible(cut(expression, 60))}`, "M4.5 4.5l7 7m0-7l-7 7", () => {
      this.#watch(this.#view?.watches.filter((it) => it !== expression) ?? []);
    });
    remove.dataset.focus = `remove ${expression}`;
    const value = item(result?.text ?? (result ? "" : "…"), result?.text && earlier?.text);
    const row = this.#tree.row(`watch ${expression}`, expression, value);
    if (result?.error) row.append(diagnostic(result.error, this.#view?.opens));
    return h("div", { class: "watch" }, row, remove);
  }
}
