// <ravel-explanation>: says why the trace beside it is a counterexample. Its places and its states can be clicked.

import type { Explanation, Finding, Location, Project, Reason, Report, Stretch } from "ravel-check";
import { prose } from "../../../wasm/npm/src/ui/diagnostic.js";
import { define, emit, h, shadow } from "../../../wasm/npm/src/ui/dom.js";
import { same, upgrade } from "../../../wasm/npm/src/ui/properties.js";
import { capital, visible } from "../../../wasm/npm/src/ui/words.js";
import { LIMITS, ravel } from "./engine.js";
import css from "./explanation.css";

interface Subject {
  project?: Project;
  /** The report, or one of its further findings. */
  finding: Report | Finding | null;
}

/** Whether the user has asked for it, which loads a large module. That outlasts the result. */
let wanted = false;

const WORKING = "Working it out…";

class RavelExplanation extends HTMLElement {
  readonly #root = shadow(this, css);
  #subject: Subject | undefined;
  #work: AbortController | undefined;

  constructor() {
    super();
    upgrade(this);
  }

  set subject({ project, finding }: Subject) {
    if (finding === this.#subject?.finding && same(project, this.#subject.project)) return;
    this.#subject = { ...(project && { project }), finding };
    this.#refresh();
  }

  #refresh(): void {
    const { project, finding } = this.#subject ?? {};
    this.#work?.abort();
    if (!project || !finding || !(finding.trace ?? finding.violation?.kind === "assumption"))
      this.#root.replaceChildren();
    else if (wanted) void this.#explain(finding, project);
    else this.#show(h("p", { class: "muted" }, WORKING));
  }

  disconnectedCallback(): void {
    this.#work?.abort();
  }

  async #explain(finding: Report | Finding, project: Project): Promise<void> {
    const { signal } = (this.#work = new AbortController());
    // The last explanation keeps its room meanwhile, so that the trace does not jump at each keystroke.
    const old = this.#root.querySelector<HTMLElement>(".body");
    if (old) old.inert = true;
    else this.#show(h("p", { class: "muted" }, WORKING));
    const explanation = await ravel.explain(finding, { ...project, ...LIMITS, timeout: 5, signal });
    if (!signal.aborted) this.#show(...this.#sections(explanation));
  }

  #show(...content: HTMLElement[]): void {
    const toggle = () => {
      const opens = details.open && !wanted;
      wanted = details.open;
      if (opens) this.#refresh();
    };
    const body = h("div", { class: "body" }, ...content);
    const summary = h("summary", {}, "Explain why");
    const details = h("details", { open: wanted, toggle }, summary, body);
    const isAwaited = this.#root.activeElement?.localName === "summary";
    this.#root.replaceChildren(details);
    if (!isAwaited) return;
    // The user has just opened it, and it lies under the trace, mostly out of view.
    summary.focus({ preventScroll: true });
    details.scrollIntoView({ block: "nearest" });
  }

  #sections({ outcome, summary, causes, last_changes, fairness, cut }: Explanation): HTMLElement[] {
    if (outcome !== "violated" && outcome !== "failed") {
      return [h("p", { class: "muted" }, "There is none: ", ...prose(summary), ".")];
    }
    const sections = [
      [capital(visible(summary)), causes],
      ["Last changes", last_changes],
      ["Fairness", fairness],
    ] as const;
    return [
      ...sections.flatMap(([title, reasons]) => (reasons.length > 0 ? [h("h2", {}, title), this.#list(reasons)] : [])),
      ...(cut ? [h("p", { class: "muted" }, "Some reasons are left out, since a limit was reached.")] : []),
    ];
  }

  #list(reasons: readonly Reason[]): HTMLElement {
    const item = ({ text, states, location, values, because }: Reason) =>
      h(
        "li",
        {},
        h(
          "div",
          { class: "line" },
          h("p", {}, ...prose(text), ...this.#when(states)),
          location && this.#place(location),
        ),
        ...values.map(({ expression, value }) =>
          h("p", { class: "value mono" }, visible(expression), " = ", h("b", {}, visible(value))),
        ),
        because.length > 0 && this.#list(because),
      );
    return h("ul", {}, ...reasons.map(item));
  }

  #when(states: Stretch | null): (string | HTMLElement)[] {
    if (!states) return [];
    const { first, last } = states;
    if (first === last) return [" in ", this.#state(first)];
    return [" from ", this.#state(first), " to ", this.#state(last)];
  }

  #state(number: number): HTMLElement {
    const click = () => {
      const player = this.parentElement?.querySelector("ravel-trace");
      if (!player) return;
      player.pause();
      player.index = number - 1;
      player.scrollIntoView({ block: "nearest" });
    };
    const label = `Show state ${String(number)}`;
    return h("button", { type: "button", class: "state", "aria-label": label, click }, `state ${String(number)}`);
  }

  #place(location: Location): HTMLElement {
    const line = String(location.line);
    const file = visible(location.file.split("/").at(-1) ?? "");
    const click = () => {
      emit(this, "ravel-open", { location, library: null });
    };
    const text = location.file === this.#subject?.project?.spec ? `line ${line}` : `${file}:${line}`;
    return h("button", { type: "button", class: "place", title: `Go to ${file}:${line}`, click }, text);
  }
}

define("ravel-explanation", RavelExplanation);
