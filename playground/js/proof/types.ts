// The fold with the type and the domain of each variable. They are inferred when it is opened.

import type { Domain, DomainOrigin, Project, Ravel, TypeReport } from "ravel-check";
import { diagnostic, prose } from "../../../wasm/npm/src/ui/diagnostic.js";
import { h } from "../../../wasm/npm/src/ui/dom.js";
import { same } from "../../../wasm/npm/src/ui/properties.js";
import { capital, cut, visible } from "../../../wasm/npm/src/ui/words.js";
import { coloured } from "./source.js";

const SECONDS = 30;
const LONGEST = 2000;

const ORIGINS: Record<DomainOrigin, [word: string, meaning: string]> = {
  declared: ["declared", "an invariant gives it"],
  closed: ["inferred", "it has all that the spec can assign"],
  assumed: ["assumed", "it has the values that were seen, and a proof has to show that there are no others"],
};

interface Subject {
  ravel: Ravel;
  project: Project;
  /** Those that a proof had in the end, which may be wider than the first guess. */
  domains?: Domain[] | undefined;
}

function described({ variables, reason, diagnostics }: TypeReport, final: Domain[]): (HTMLElement | false)[] {
  const domains = variables.map(({ name, domain }) => final.find((it) => it.variable === name) ?? domain);
  const rows = variables.map(({ name, type }, at) => {
    const domain = domains[at];
    const set = domain
      ? [
          h("code", {}, ...coloured(cut(domain.set, LONGEST))),
          " ",
          h("span", { class: "tag" }, ORIGINS[domain.origin][0]),
        ]
      : [h("span", { class: "muted" }, "none found")];
    const cells = [h("td", { class: "mono" }, visible(cut(type, LONGEST))), h("td", {}, ...set)];
    return h("tr", {}, h("th", { scope: "row", class: "mono" }, visible(name)), ...cells);
  });
  const head = h("tr", {}, ...["Variable", "Type", "Domain"].map((title) => h("th", { scope: "col" }, title)));
  const origins = Object.entries(ORIGINS).filter(([origin]) => domains.some((it) => it?.origin === origin));
  const legend = origins.map(([, [word, meaning]]) => `${capital(word)}: ${meaning}.`).join(" ");
  return [
    rows.length > 0 && h("table", {}, h("thead", {}, head), h("tbody", {}, ...rows)),
    legend !== "" && h("p", { class: "muted" }, legend),
    reason !== null && h("p", { class: "muted" }, ...prose(`${capital(reason)}.`)),
    ...diagnostics.filter((it) => it.severity === "error").map((it) => diagnostic(it)),
  ];
}

export class Types {
  readonly #body = h("div", { "aria-live": "polite" });
  readonly element = h("details", { class: "types" }, h("summary", {}, "Types and domains"), this.#body);
  #subject: Subject | undefined;
  /** What is shown, or on its way. */
  #asked: { project: Project; stop: AbortController } | undefined;

  constructor() {
    this.element.addEventListener("toggle", () => void this.#infer());
  }

  show(subject: Subject): void {
    this.#subject = subject;
    void this.#infer();
  }

  close(): void {
    this.#asked?.stop.abort();
    this.#asked = undefined;
  }

  async #infer(): Promise<void> {
    if (!this.#subject || !this.element.open || same(this.#asked?.project, this.#subject.project)) return;
    this.close();
    const { ravel, project, domains = [] } = this.#subject;
    const { stop } = (this.#asked = { project, stop: new AbortController() });
    if (!this.#body.hasChildNodes()) this.#body.append(h("p", { class: "muted" }, "Inferring them…"));
    this.#body.classList.add("stale");
    const report = await ravel.typecheck({ ...project, timeout: SECONDS, signal: stop.signal });
    if (stop.signal.aborted) return;
    this.#body.classList.remove("stale");
    this.#body.replaceChildren(...described(report, domains).filter((part) => part !== false));
  }
}
