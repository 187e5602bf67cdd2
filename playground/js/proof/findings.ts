// <ravel-proof>: what Prove has found besides its verdict: the inductive invariant, and the variables' domains.

import type { Ravel } from "ravel-check";
import diagnosticCss from "../../../wasm/npm/src/ui/diagnostic.css";
import { prose } from "../../../wasm/npm/src/ui/diagnostic.js";
import { define, emit, h, shadow } from "../../../wasm/npm/src/ui/dom.js";
import tokensCss from "../../../wasm/npm/src/ui/editor/tokens.css";
import { upgrade } from "../../../wasm/npm/src/ui/properties.js";
import common from "../elements/common.css";
import { ICONS, type Result, button, stem } from "../elements/result.js";
import { coloured, freshName, namesIn, withDefinition } from "./source.js";
import css from "./style.css";
import { Types } from "./types.js";

/** A longer invariant is shown as plain text. */
const MOST_LINES = 1000;

class RavelProof extends HTMLElement {
  #ravel: Ravel | undefined;
  #result: Result | undefined;
  readonly #root = shadow(this, diagnosticCss + tokensCss + common + css);
  readonly #types = new Types();
  readonly #note = h("p", { class: "muted note", role: "status" });

  constructor() {
    super();
    upgrade(this);
  }

  disconnectedCallback(): void {
    this.#types.close();
  }

  set ravel(ravel: Ravel) {
    this.#ravel = ravel;
    this.#draw();
  }

  set result(result: Result) {
    this.#result = result;
    this.#draw();
  }

  #draw(): void {
    if (!this.#ravel || !this.#result) return;
    const [ravel, { report, project }] = [this.#ravel, this.#result];
    const invariant = report.proof?.invariant;
    this.#types.show({ ravel, project, domains: report.proof?.domains });
    this.#root.replaceChildren(...(invariant ? [this.#invariant(invariant)] : []), this.#types.element);
  }

  #invariant(text: string): HTMLElement {
    const induct = () => {
      emit(this, "ravel-induct", text);
    };
    const pieces = text.split(/(?<=\n)/);
    const lines = pieces.length > MOST_LINES ? [text] : pieces.map((line) => h("span", {}, ...coloured(line)));
    return h(
      "section",
      { class: "invariant", "aria-labelledby": "title" },
      h("h2", { id: "title" }, "The inductive invariant"),
      h("p", { class: "muted" }, "It is true at the start, no step breaks it, and it implies all that was asked."),
      h("pre", { tabindex: 0, role: "group", "aria-label": "The invariant in TLA+" }, ...lines),
      h(
        "div",
        { class: "buttons" },
        button(ICONS.copy, "Copy", () => void this.#copy(text)),
        button(ICONS.plus, "Add to spec", () => void this.#add(text)),
        button(ICONS.table, "Open in Induction", induct),
      ),
      this.#note,
    );
  }

  async #copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.#note.textContent = "Copied.";
    } catch {
      this.#note.textContent = "This browser does not allow copying. Select the text, and copy it with the keyboard.";
    }
  }

  async #add(invariant: string): Promise<void> {
    if (!this.#ravel || !this.#result) return;
    const [ravel, { project, report }] = [this.#ravel, this.#result];
    const texts = project.files as Record<string, string>;
    const [name, config] = [freshName("IndInv", Object.values(texts)), project.config ?? `${stem(project.spec)}.cfg`];
    // A module can name a model value only through a constant.
    const known = new Set((await ravel.parse(project)).symbols.map((it) => it.name));
    const given = namesIn(Object.values(report.scope.constants).join("\n"));
    const values = [...namesIn(invariant)].filter((it) => given.has(it) && !known.has(it));
    const added = withDefinition(project.spec, texts[project.spec] ?? "", name, invariant, values);
    const files = { [project.spec]: added?.text ?? "" };
    if (values.length > 0 && config.endsWith(".cfg") && Object.hasOwn(texts, config)) {
      files[config] = `${texts[config]?.trimEnd() ?? ""}\nCONSTANTS ${values.map((it) => `${it} = ${it}`).join(" ")}\n`;
    }
    const { diagnostics } = await ravel.parse({ ...project, files: { ...texts, ...files } });
    const fault = diagnostics.find((it) => it.severity === "error");
    if (fault) this.#note.replaceChildren("It cannot be added to this module: ", ...prose(fault.message), ".");
    else emit(this, "ravel-add", { name, files, location: added?.location });
  }
}

define("ravel-proof", RavelProof);
