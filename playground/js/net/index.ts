// <ravel-petri>: all the tabs of a net. The app puts its verdict inside. None of this is part of the first load.

import type { Location, NetRun, NetView, Ravel, Work } from "ravel-check";
import "ravel-check/ui/net";
import diagnosticCss from "../../../wasm/npm/src/ui/diagnostic.css";
import { define, emit, h, shadow } from "../../../wasm/npm/src/ui/dom.js";
import { upgrade } from "../../../wasm/npm/src/ui/properties.js";
import common from "../elements/common.css";
import type { Result } from "../elements/result.js";
import { Examinations } from "./examinations.js";
import { FormulaField } from "./formula.js";
import css from "./style.css";

/** What the app hands over, after each change. */
interface Situation {
  ravel: Ravel;
  pane: "result" | "game" | "examinations";
  work: Work;
  result: Result | null;
  workers: number;
}

class RavelPetri extends HTMLElement {
  #situation: Situation | undefined;
  /** The last run that has played by itself. */
  #played: NetRun | undefined;
  #tooLarge = false;

  readonly #net = document.createElement("ravel-net");
  /** It stands in for the picture of a net that is too large. */
  readonly #trace = document.createElement("ravel-trace");
  readonly #formula = new FormulaField(
    (formula) => {
      emit(this, "ravel-formula", formula);
    },
    () => {
      emit(this, "ravel-run");
    },
  );
  readonly #examinations = new Examinations(() => {
    this.#draw();
  });

  constructor() {
    super();
    const parts = [this.#formula.element, h("slot"), this.#examinations.element, this.#net, this.#trace];
    shadow(this, diagnosticCss + common + css).append(...parts);
    this.#net.addEventListener("ravel-net", (event) => {
      const { net } = (event as CustomEvent<{ net: NetView | null }>).detail;
      this.#tooLarge = net?.too_large ?? false;
      this.#formula.suggest(net);
      this.#draw();
    });
    // A place that is in none of the files is in the formula.
    this.addEventListener("ravel-open", (event) => {
      const { location } = (event as CustomEvent<{ location: Location }>).detail;
      if (!Object.hasOwn(this.#situation?.work.files ?? {}, location.file)) this.#formula.select(location);
    });
    upgrade(this);
  }

  disconnectedCallback(): void {
    this.#examinations.close();
  }

  set situation(situation: Situation) {
    this.#situation = situation;
    this.#formula.show(situation.work.formula ?? "");
    this.#examinations.show(situation.work, situation.workers);
    this.#draw();
  }

  #draw(): void {
    if (!this.#situation) return;
    const { ravel, pane, work, result } = this.#situation;
    const { spec, files, game } = work;
    // A run means nothing in a net that has been edited since.
    const report = pane === "result" && result?.project.files?.[spec] === files[spec] ? result?.report : undefined;
    const watched = pane === "examinations" ? this.#examinations.watched : undefined;
    const run = report?.net?.run ?? watched?.run ?? null;
    const violated = report?.verdict === "violated" || watched?.value === "FALSE";
    const trace = this.#tooLarge ? (report?.trace ?? null) : null;

    this.#formula.element.hidden = pane !== "result";
    this.#examinations.element.hidden = pane !== "examinations";
    this.#trace.hidden = !trace;
    // The verdict has the net's errors, too.
    const isFaulty = report?.diagnostics.some((it) => it.severity === "error" && it.file === spec) ?? false;
    this.#net.hidden = trace !== null || isFaulty || (pane === "examinations" && !run);
    Object.assign(this.#trace, { trace, violated });
    Object.assign(this.#net, { ravel, project: { spec, files }, game, run, violated });

    if (!run || run === this.#played) return;
    this.#played = run;
    const isTyping = document.activeElement?.localName === "ravel-editor";
    if (!isTyping && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.#net.play();
  }
}

define("ravel-petri", RavelPetri);
