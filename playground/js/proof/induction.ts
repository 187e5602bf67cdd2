// <ravel-induction>: the field for an invariant, and whether it is inductive, conjunct by conjunct.

import { type InductOptions, type InductionReport, type Location, type Project, Ravel, type Work } from "ravel-check";
import diagnosticCss from "../../../wasm/npm/src/ui/diagnostic.css";
import { define, emit, h, icon, shadow } from "../../../wasm/npm/src/ui/dom.js";
import tokensCss from "../../../wasm/npm/src/ui/editor/tokens.css";
import headlineCss from "../../../wasm/npm/src/ui/headline.css";
import { same, upgrade } from "../../../wasm/npm/src/ui/properties.js";
import stateCss from "../../../wasm/npm/src/ui/trace/state.css";
import common from "../elements/common.css";
import { ICONS } from "../elements/result.js";
import { CounterexampleView, actionOf, marksOf } from "./counterexample.js";
import inductionCss from "./induction.css";
import { predicates } from "./source.js";
import css from "./style.css";
import { type Failure, Table, failures } from "./table.js";
import { Types } from "./types.js";
import { verdict } from "./verdict.js";

/** How long the typing must pause, in milliseconds, before a table follows it. */
const PAUSE = 400;
/** What starts by itself gets as little as a quick check. */
const QUICK = { workers: 1, timeout: 2, memory: 128 << 20 };
const MOST_SUGGESTED = 200;
/** The file of a place that is in the invariant's own text. */
const FIELD = "expression";

/** What the app hands over after each change, while the tab is shown. */
interface Situation {
  /** For short questions. */
  ravel: Ravel;
  work: Work;
  workers: number;
  /** Whether a table may be made again without being asked for. */
  follows: boolean;
}

const projectOf = ({ spec, files, config, settings }: Work): Project => ({
  spec,
  files,
  config,
  translate: settings?.translate,
});

class RavelInduction extends HTMLElement {
  /** An engine of its own, so that a long check does not keep it waiting. */
  readonly #ravel = new Ravel();
  #situation: Situation | null = null;
  #result: { question: InductOptions; report: InductionReport } | undefined;
  #chosen: Failure | undefined;
  #running: { stop: AbortController; isQuick: boolean } | undefined;
  /** The last question that was put, and the project whose definitions are suggested. */
  #asked: InductOptions | undefined;
  #read: Project | undefined;
  /** The work's invariant. While it has none, the field holds a guess. */
  #given: string | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  readonly #input = h("textarea", {
    id: "invariant",
    class: "mono",
    rows: 1,
    wrap: "off",
    placeholder: "A name or an expression",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    enterkeyhint: "go",
  });
  readonly #picker = h("select", { "aria-label": "Pick a definition", hidden: true });
  readonly #action = h("button", { type: "button", class: "primary" });
  readonly #state = h("p", { class: "standing", role: "status" });
  readonly #verdict = h("div", { role: "status" });
  readonly #table = new Table((failure) => {
    this.#choose(failure);
  });
  readonly #counterexample = new CounterexampleView();
  readonly #outcome = h("div", { class: "outcome" }, this.#verdict, this.#table.element, this.#counterexample.element);
  readonly #types = new Types();
  readonly #welcome = h(
    "div",
    { class: "welcome muted" },
    h("h2", {}, "Is your invariant inductive?"),
    h(
      "p",
      {},
      "It is if the initial states satisfy it, and no step from a state that satisfies it breaks it. " +
        "Run it to see which action breaks which conjunct, and how.",
    ),
  );

  constructor() {
    super();
    const field = h("div", { class: "field" }, h("label", { for: "invariant" }, "Invariant"), this.#input);
    field.append(this.#picker, this.#action, this.#state);
    const keys = h("p", { id: "keys", hidden: true }, "Shows its counterexample. The arrow keys go to the others.");
    const parts = [field, this.#welcome, this.#outcome, this.#types.element, keys];
    shadow(this, diagnosticCss + stateCss + tokensCss + headlineCss + common + css + inductionCss).append(...parts);
    this.#listen();
    this.#draw();
    upgrade(this);
  }

  disconnectedCallback(): void {
    clearTimeout(this.#timer);
    this.#running = undefined;
    this.#types.close();
    this.#ravel.close();
  }

  set situation(situation: Situation | null) {
    const isFirst = this.#read === undefined;
    this.#situation = situation;
    clearTimeout(this.#timer);
    if (!situation) return;
    const { invariant } = situation.work;
    if (invariant !== this.#given && invariant !== this.#input.value) this.#input.value = invariant ?? "";
    this.#given = invariant;
    if (this.#running?.isQuick && !same(this.#asked, this.#question())) this.#abandon();
    this.#draw();
    this.#timer = setTimeout(this.#follow.bind(this), isFirst ? 0 : PAUSE);
    // The app is still in the middle of the change that it has handed over.
    setTimeout(this.#markEditor.bind(this));
  }

  run(): void {
    // The button that led here has gone with its tab.
    if (document.activeElement === document.body) this.#action.focus({ preventScroll: true });
    if (this.#input.value.trim() === "") this.#input.focus();
    else void this.#induct(false);
  }

  #listen(): void {
    this.#input.addEventListener("input", () => {
      emit(this, "ravel-invariant", this.#input.value);
    });
    this.#input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.run();
    });
    this.#picker.addEventListener("change", () => {
      this.#input.value = this.#picker.value;
      emit(this, "ravel-invariant", this.#input.value);
      this.run();
    });
    this.addEventListener("ravel-open", (event) => {
      const { location } = (event as CustomEvent<{ location: Location }>).detail;
      if (location.file === FIELD) this.#input.focus();
    });
    this.#action.addEventListener("click", () => {
      if (this.#running?.isQuick === false) this.#running.stop.abort();
      else this.run();
    });
  }

  #question(): InductOptions | undefined {
    const work = this.#situation?.work;
    return work && { ...projectOf(work), noDeadlock: work.settings?.noDeadlock, invariant: this.#input.value };
  }

  get #isStale(): boolean {
    return this.#result !== undefined && !same(this.#result.question, this.#question());
  }

  /** Catches up with an edit, or with the invariant that the work came with. */
  #follow(): void {
    if (!this.#situation) return;
    const { ravel, work, follows } = this.#situation;
    const isNews = !same(this.#asked, this.#question()) && this.#input.value.trim() !== "";
    const isWanted = this.#result ? follows : work.invariant !== undefined;
    // Half an expression is not worth an error.
    if (isNews && isWanted && !this.#running && !this.#input.matches(":focus")) void this.#induct(true);
    this.#types.show({ ravel, project: projectOf(work) });
    void this.#suggest(ravel, work);
  }

  async #suggest(ravel: Ravel, work: Work): Promise<void> {
    const project = projectOf(work);
    if (same(project, this.#read)) return;
    this.#read = project;
    const { symbols } = await ravel.parse(project);
    if (this.#read !== project || symbols.length === 0) return;
    const named = (kind: string) => symbols.filter((it) => it.kind === kind && it.signature === it.name);
    const [definitions, variables] = [named("definition"), named("variable")].map((all) => all.map((it) => it.name));
    const names = predicates(definitions?.slice(-MOST_SUGGESTED) ?? [], variables ?? [], work.files);
    const prompt = h("option", { value: "", disabled: true }, "Pick…");
    this.#picker.replaceChildren(prompt, ...names.map((name) => h("option", {}, name)));
    this.#picker.hidden = names.length === 0;
    if (this.#situation?.work.invariant === undefined && this.#input.value === "" && !this.#input.matches(":focus")) {
      this.#input.value = names.findLast((name) => /Inv/.test(name)) ?? names.at(-1) ?? "";
    }
    this.#draw();
  }

  #abandon(): void {
    this.#running?.stop.abort();
    this.#running = undefined;
  }

  async #induct(isQuick: boolean): Promise<void> {
    const question = this.#question();
    if (!question || !this.#situation) return;
    this.#abandon();
    const running = (this.#running = { stop: new AbortController(), isQuick });
    const limits = isQuick
      ? QUICK
      : { workers: this.#situation.workers, timeout: this.#situation.work.settings?.timeout };
    this.#asked = question;
    this.#draw();
    const report = await this.#ravel.induct({ ...question, ...limits, signal: running.stop.signal });
    if (running !== this.#running) return;
    this.#running = undefined;
    // An old table is of more use than one that ran out of time.
    const ranOut = report.seconds >= QUICK.timeout || (report.reason?.includes("limit") ?? false);
    if (!isQuick || !ranOut) this.#show(question, report);
    this.#draw();
  }

  #show(question: InductOptions, report: InductionReport): void {
    const all = failures(report);
    this.#result = { question, report };
    this.#verdict.replaceChildren(verdict(report));
    this.#table.element.hidden = report.conjuncts.length === 0;
    this.#outcome.hidden = false;
    this.#table.show(report, all);
    this.#choose(all.find((it) => it.key === this.#chosen?.key) ?? all.find((it) => it.counterexample === 0) ?? all[0]);
  }

  get #shown() {
    return this.#chosen && this.#result?.report.counterexamples[this.#chosen.counterexample];
  }

  #choose(failure: Failure | undefined): void {
    this.#chosen = failure;
    this.#table.mark(failure);
    const action = this.#result?.report.actions[failure?.column ?? -1];
    this.#counterexample.show(this.#shown, action, this.#result?.question.invariant);
    this.#markEditor();
  }

  /** Lights up the action, and underlines the conjunct. The places of a stale table are those of the spec as it was. */
  #markEditor(): void {
    if (!this.#situation) return;
    const [report, shown] = this.#isStale ? [] : [this.#result?.report, this.#shown];
    emit(this, "ravel-marks", report ? [...report.diagnostics, ...(shown ? marksOf(shown) : [])] : null);
    emit(this, "ravel-step", { location: shown ? (actionOf(shown) ?? shown.location) : null });
  }

  #draw(): void {
    const [isRunning, isStale] = [this.#running?.isQuick === false, this.#isStale];
    // It stays one button, so that it keeps the focus. Its contents stay too, or a click that is under way is lost.
    const word = isRunning ? "Stop" : "Run";
    if (this.#action.textContent !== word)
      this.#action.replaceChildren(icon(isRunning ? ICONS.stop : ICONS.play), word);
    this.#action.classList.toggle("stop", isRunning);
    this.#action.ariaLabel = `${word} the induction`;
    this.#action.title = isRunning ? "Stop, and keep the cells that are decided" : "Make the table (Ctrl+Enter)";
    this.#picker.value = [...this.#picker.options].some((it) => it.value === this.#input.value)
      ? this.#input.value
      : "";
    const standing = isRunning ? "Checking each action…" : isStale ? "Edited since. Run it again." : "";
    if (this.#state.textContent !== standing) this.#state.textContent = standing;
    this.#outcome.classList.toggle("stale", isStale || isRunning);
    this.#outcome.hidden = !this.#result;
    this.#welcome.hidden = this.#result !== undefined;
  }
}

define("ravel-induction", RavelInduction);
