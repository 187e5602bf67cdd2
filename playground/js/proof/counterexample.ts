// A counterexample to induction: its states side by side, the places that it is about, and what to do next.

import type { Action, Counterexample, Diagnostic, Location } from "ravel-check";
import { hint, prose, snippet } from "../../../wasm/npm/src/ui/diagnostic.js";
import { h } from "../../../wasm/npm/src/ui/dom.js";
import { call, metaAt, sourceOf, stepTo } from "../../../wasm/npm/src/ui/trace/step.js";
import { Tree } from "../../../wasm/npm/src/ui/trace/tree.js";
import { capital } from "../../../wasm/npm/src/ui/words.js";

/** A value that is longer opens into rows. */
const COLUMNS = 72;

const ADVICE = {
  initial: "This is how the spec can start. So what it breaks says too much, or the spec has a bug.",
  state: "If this state cannot be reached, add a conjunct that rules it out. If it can, the spec has a bug.",
  step: "If the first state cannot be reached, add a conjunct that rules it out. If it can, the conjunct or the action is wrong.",
};

/** The action of a counterexample that is a step. */
export const actionOf = ({ trace }: Counterexample): Location | null =>
  trace.states.length > 1 ? sourceOf(stepTo(trace, 1)) : null;

/** What the editor underlines. */
export function marksOf({ summary, location }: Counterexample): Diagnostic[] {
  if (!location) return [];
  const about = { severity: "warning", phase: "evaluation", code: "induction" } as const;
  return [{ ...about, ...location, message: summary, hint: null, notes: [] }];
}

export class CounterexampleView {
  readonly #summary = h("p", { class: "summary", role: "status" });
  readonly #places = h("div", { class: "places" });
  readonly #states = h("div", { class: "states" });
  readonly #advice = h("div");
  readonly element = h(
    "section",
    { class: "counterexample", "aria-label": "Counterexample" },
    this.#summary,
    this.#states,
    this.#places,
    this.#advice,
  );
  /** One for both states, so that a value opens in both at once. */
  readonly #tree = new Tree(() => {
    this.#drawStates();
  });
  #shown: Counterexample | undefined;
  #isInitial = false;

  show(shown: Counterexample | undefined, action: Action | undefined, invariant = ""): void {
    // A state that is only known to satisfy the invariant is labelled with its name, if it has one.
    const label = shown?.trace.states[0]?.["#meta"].action ?? "";
    this.#isInitial = action?.initial ?? !["Invariant", ...invariant.split(/[^\w!]+/)].includes(label);
    this.#shown = shown;
    this.element.hidden = !shown;
    if (!shown) return;
    const place = (title: string, location: Location | null | undefined) =>
      location ? [h("span", { class: "muted" }, title), snippet(location)] : [];
    this.#summary.replaceChildren(...prose(capital(shown.summary)));
    this.#places.replaceChildren(
      ...place("Action", metaAt(shown.trace, 1)?.location ?? action?.location),
      ...place(action ? "Conjunct" : "Goal", shown.location),
    );
    const kind = this.#isInitial ? "initial" : shown.trace.states.length > 1 ? "step" : "state";
    this.#advice.replaceChildren(hint(ADVICE[kind]));
    this.#drawStates();
  }

  #drawStates(): void {
    if (!this.#shown) return;
    const { trace } = this.#shown;
    const focused = this.#states.querySelector<HTMLElement>(":focus");
    const side = [...this.#states.children].findIndex((it) => it.contains(focused));
    this.#tree.start(COLUMNS);
    const panes = trace.states.map(({ "#meta": meta }, index) => {
      const rows = trace.vars.map((name, at) => {
        const [text = "", before = text] = [meta.text[at], metaAt(trace, index - 1)?.text[at]];
        return this.#tree.row(name, name, before === text ? { key: "", text } : { key: "", text, before });
      });
      const first = this.#isInitial ? "An initial state" : "A state that satisfies the invariant";
      const title = h("h3", {}, index === 0 ? first : `After ${call(meta)}`);
      return h("div", { class: "state" }, title, h("div", { class: "variables mono" }, ...rows));
    });
    this.#states.replaceChildren(...panes);
    const controls = [...(panes[side]?.querySelectorAll<HTMLElement>("[data-focus]") ?? [])];
    controls.find((it) => it.dataset.focus === focused?.dataset.focus)?.focus();
  }
}
