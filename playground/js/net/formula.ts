// The field for the formula that is checked, with examples of the syntax in the net's own names.

import type { Location, NetNode, NetView } from "ravel-check";
import { h } from "../../../wasm/npm/src/ui/dom.js";
import { line } from "../../../wasm/npm/src/ui/net/text.js";

const written = ({ id }: NetNode) => (/^[A-Za-z_]\w*$/.test(id) ? id : JSON.stringify(id));

/** Each formula with its meaning. */
function examples(p: string, q: string, t: string): [string, string][] {
  return [
    [`AG (${p} + ${q} <= 1)`, "Is this so in every reachable marking?"],
    [`EF (${p} = 0 && ${q} > 0)`, "Is this so in some reachable marking?"],
    [`AG EF fireable(${t})`, "Can it always become enabled again? (CTL)"],
    [`G F fireable(${t})`, "Is it enabled again and again on every run? (LTL)"],
    [`bound(${p})`, "How many tokens can it hold?"],
  ];
}

export class FormulaField {
  readonly element: HTMLElement;
  readonly #input = h("input", {
    type: "text",
    id: "formula",
    class: "mono",
    placeholder: "default: no deadlock",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });
  readonly #examples = h("ul", { id: "examples", hidden: true });
  readonly #changed: () => void;

  /** `change` gets null for an empty field. */
  constructor(change: (formula: string | null) => void, check: () => void) {
    this.#changed = () => {
      change(this.#input.value.trim() ? this.#input.value : null);
    };
    this.#input.addEventListener("input", this.#changed);
    const toggle = () => {
      help.ariaExpanded = String(!this.#examples.toggleAttribute("hidden"));
    };
    const state = { "aria-expanded": "false", "aria-controls": "examples" };
    const help: HTMLElement = h("button", { type: "button", class: "quiet", click: toggle, ...state }, "Syntax");
    const submit = (event: Event) => {
      event.preventDefault();
      check();
    };
    const label = h("label", { for: "formula" }, "Formula");
    this.element = h("form", { submit }, h("div", { class: "field" }, label, this.#input, help), this.#examples);
    this.suggest(null);
  }

  show(formula: string): void {
    if (formula.trim() !== this.#input.value.trim()) this.#input.value = formula;
  }

  suggest(net: NetView | null): void {
    const [[p = "p", q = p], [t = "t"]] = [
      net?.places.slice(0, 2).map(written) ?? [],
      net?.transitions.slice(0, 1).map(written) ?? [],
    ];
    const item = ([formula, meaning]: [string, string]) => {
      const click = () => {
        this.#input.value = formula;
        this.#input.focus();
        this.#changed();
      };
      const parts = [h("code", {}, line(formula, 100)), " ", h("span", {}, meaning)];
      return h("li", {}, h("button", { type: "button", class: "quiet", click }, ...parts));
    };
    this.#examples.replaceChildren(...examples(p, q, t).map(item));
  }

  /** Columns count characters, and a selection counts their halves. */
  select({ column, end_column }: Location): void {
    const offset = (to: number) =>
      Array.from(this.#input.value)
        .slice(0, to - 1)
        .join("").length;
    this.#input.focus();
    this.#input.setSelectionRange(offset(column), offset(end_column));
  }
}
