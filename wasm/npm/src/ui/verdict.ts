// <ravel-verdict>: what a report says, in the words of verdict.rs, design.rs and net.rs in core/report/src/text.

import type { NetReport, NetRun, Note, Report, Verdict, Violation } from "../api.js";
import diagnosticCss from "./diagnostic.css";
import { diagnostic, hint, prose, snippet } from "./diagnostic.js";
import { define, h, icon, shadow } from "./dom.js";
import headlineCss from "./headline.css";
import { same, upgrade } from "./properties.js";
import css from "./verdict.css";
import { capital, constants, counted, cut, duration, grouped, visible } from "./words.js";

/** The most guards, findings, errors or warnings that are listed. */
const SHOWN = 20;

const ICONS: Record<Verdict, string> = {
  holds: "M3.5 8.5l3 3 6-7",
  violated: "M4.5 4.5l7 7m0-7l-7 7",
  error: "M8 3.5v5.5m0 3.2v.1",
  unknown: "M5.5 5.8a2.5 2.5 0 1 1 3.8 2.1C8.5 8.4 8 8.8 8 9.7m0 2.9v.1",
};

function whatFailed(violation: Violation, states: number): string {
  const name = violation.name === null ? "" : ` ${violation.name}`;
  const place = (words: string) => (states === 0 ? "" : ` ${words} state ${grouped(states)}`);
  const summary = {
    invariant: `invariant${name} is false${place("in")}`,
    deadlock: `deadlock, no action is enabled${place("in")}`,
    "action-property": `property${name} fails${place(states > 1 ? "on the step to" : "in")}`,
    liveness: `property${name} fails on this behaviour`,
    assumption: `assumption${name} is false`,
    assertion: `an assertion fails${place("at")}`,
    postcondition: `postcondition${name} is false`,
  }[violation.kind];
  return violation.message ? `${summary}: ${violation.message}` : summary;
}

/** A design's steps count from 0, as in witnesses and waveforms. */
function whatFailedInDesign({ violation, trace }: Report): string {
  const [name, last] = [violation?.name ?? "", grouped((trace?.states.length ?? 1) - 1)];
  if (trace?.loop === undefined) return `bad state ${name} is reached in step ${last}`;
  const steps = grouped(trace.loop) === last ? `step ${last}` : `steps ${grouped(trace.loop)} to ${last}`;
  return `justice property ${name} fails on a run that repeats ${steps} for ever`;
}

/** Names whatever narrows the claim. */
function whatHoldsInDesign({ properties, declared, constraints }: NonNullable<Report["design"]>): string {
  const count = properties.length;
  const parts = [
    count > 5 ? `all ${grouped(count)} properties` : properties.map((it) => it.name).join(", "),
    count === 0 && "no property was checked",
    count < declared && `the design has ${grouped(declared)} properties`,
    constraints > 0 && `under ${counted(constraints, "constraint")}`,
  ];
  return parts.filter(Boolean).join("; ");
}

const endOf = ({ firings }: NetRun) =>
  firings.length > 0 ? `the marking after ${counted(firings.length, "firing")}` : "the initial marking";

function whatShows(run: NetRun): string {
  if (run.loop_start === null) return endOf(run);
  const [first, last] = [run.loop_start + 1, run.firings.length];
  if (first > last) return `a run that stays in ${endOf(run)}, which is dead`;
  return `a run that repeats firing${first < last ? `s ${grouped(first)} to` : ""} ${grouped(last)} for ever`;
}

function whatIsTrueOfNet({ formula, bound, run }: NetReport, holds: boolean): string {
  if (formula === null) {
    if (holds) return "no deadlock";
    return `deadlock: no transition is enabled in ${run ? endOf(run) : "a reachable marking"}`;
  }
  const claim =
    cut(formula, 400) + (!holds ? " is false" : bound ? ` is ${bound === "+inf" ? "infinite" : bound}` : "");
  return run && !bound ? `${claim}; the ${holds ? "witness" : "counterexample"} is ${whatShows(run)}` : claim;
}

function summary(report: Report): string {
  const { verdict, scope, violation, trace, diagnostics, reason, design, net } = report;
  switch (verdict) {
    case "holds":
      if (net) return whatIsTrueOfNet(net, true);
      if (design) return whatHoldsInDesign(design);
      return [...scope.checked, ...(scope.deadlock ? ["no deadlock"] : [])].join(", ") || "no property was checked";
    case "violated":
      if (net) return whatIsTrueOfNet(net, false);
      if (design) return whatFailedInDesign(report);
      return violation ? whatFailed(violation, trace?.states.length ?? 0) : "there is a counterexample";
    case "error":
      return `no verdict, because of ${counted(diagnostics.filter((it) => it.severity === "error").length, "error")}`;
    case "unknown":
      return reason ?? "there is no answer";
  }
}

/** Whatever narrows the claim, or makes it about something else than the user thinks. */
function caveats({ scope, verdict, proof }: Report): string[] {
  return [
    scope.unsound_symmetry && "Unsound: symmetry was on beside a temporal property.",
    scope.stale_translation && "This is about a stale PlusCal translation, not the algorithm.",
    verdict === "holds" &&
      scope.cut_by_constraints > 0 &&
      `Constraints cut off ${counted(scope.cut_by_constraints, "state")}. What lies beyond was not checked.`,
    verdict === "holds" &&
      !!proof?.constraints.length &&
      `It is proved within ${visible(proof.constraints.join(", "))}. What lies beyond was not checked.`,
  ].filter((caveat) => caveat !== false);
}

function covered({ scope, verdict, proof }: Report): string {
  const holds = verdict === "holds";
  const given = constants(scope);
  const parts = [
    given && `${holds && proof ? "proved only for" : "for"} ${given}`,
    holds && !proof && scope.view && `under view ${scope.view}`,
    holds && !proof && scope.symmetry && `under symmetry ${scope.symmetry}`,
  ];
  return capital(parts.filter(Boolean).join("; "));
}

/** How the answer was found. */
function effort({ stats, verdict, engine, design, net, proof }: Report): (string | false)[] {
  const method = engine !== "none" && `engine ${engine}`;
  if (proof) {
    if (verdict === "holds") return [method, "certificate checked"];
    return [
      verdict === "unknown" ? stats.depth > 0 && `no violation within ${counted(stats.depth - 1, "step")}` : method,
    ];
  }
  if (design ?? net) {
    return [
      verdict !== "unknown" ? method : !net && method && `runs of up to ${counted(stats.depth, "step")} searched`,
    ];
  }
  if (engine === "simulation" || stats.walks > 0) {
    return [counted(stats.walks, "random walk"), `${counted(stats.generated, "state")} generated`];
  }
  // What was ended from outside may have been a proof, which counts no states.
  if (verdict === "unknown" && stats.generated === 0) return [];
  return [
    counted(stats.distinct, "distinct state"),
    `${grouped(stats.generated)} generated`,
    stats.queued > 0 && `${grouped(stats.queued)} queued`,
    `depth ${grouped(stats.depth)}`,
  ];
}

function counts(report: Report): HTMLElement | false {
  const { stats, verdict } = report;
  if (verdict === "error" && stats.generated === 0) return false;
  const spans = [...effort(report), duration(stats.seconds)].flatMap((part) => (part ? h("span", {}, part) : []));
  // A collision can hide a violation, but never make one up.
  if (verdict === "holds" && stats.collision_probability > 0) {
    const chance = stats.collision_probability.toExponential(0);
    const title = `${chance} chance that two states were taken for one`;
    spans.push(h("span", { title }, `collision chance ${chance}`));
  }
  return h("p", { class: "counts muted" }, ...spans.flatMap((span, at) => (at > 0 ? [" · ", span] : span)));
}

function listed<T>(items: T[], show: (item: T) => HTMLElement): HTMLElement[] {
  const rest = items.length > SHOWN ? [h("p", { class: "muted" }, `and ${grouped(items.length - SHOWN)} more`)] : [];
  return [...items.slice(0, SHOWN).map(show), ...rest];
}

/** One for each place, since an action with arguments is often blocked at the same one many times. */
function guards(notes: Note[]): HTMLElement[] {
  const groups = new Map<string, { note: Note; others: number }>();
  for (const note of notes) {
    const place = JSON.stringify([note.file, note.line, note.column]);
    const group = groups.get(place);
    if (group) group.others++;
    else groups.set(place, { note, others: 0 });
  }
  const sorted = [...groups.values()].sort(
    ({ note: a }, { note: b }) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column,
  );
  return listed(sorted, ({ note, others }) => {
    const like = others > 0 && h("span", { class: "muted" }, ` (like ${counted(others, "other")})`);
    return h("div", { class: "guard" }, h("p", {}, cut(visible(note.message), 300), like), snippet(note));
  });
}

export class RavelVerdict extends HTMLElement {
  #report: Report | null = null;
  /** The sections that the user has opened or closed, which stay so when the spec is checked again. */
  readonly #opened = new Map<string, boolean>();
  readonly #status = h("div", { role: "status" });
  readonly #rest = h("div", { class: "rest" });
  readonly #frame = h("div", {}, this.#status, this.#rest);

  constructor() {
    super();
    shadow(this, diagnosticCss + headlineCss + css).append(this.#frame);
    upgrade(this);
  }

  get report(): Report | null {
    return this.#report;
  }

  set report(report: Report | null | undefined) {
    // Only the trace's length is shown, and comparing all of a long one takes time.
    const shown = (it?: Report | null) =>
      it && { ...it, trace: [it.trace?.states.length, it.trace?.loop], coverage: null };
    const changed = !same(shown(report), shown(this.#report));
    this.#report = report ?? null;
    if (changed) this.#draw();
  }

  #draw(): void {
    const report = this.#report;
    this.#frame.className = report ? `verdict is-${report.verdict}` : "";
    this.#status.replaceChildren();
    this.#rest.replaceChildren();
    if (!report) return;

    const [scope, said] = [covered(report), cut(visible(summary(report)), 600)];
    this.#status.append(
      h(
        "p",
        { class: "headline" },
        h("span", { class: "badge" }, icon(ICONS[report.verdict])),
        h("strong", {}, `${capital(report.verdict)}:`),
        " ",
        ...(report.verdict === "unknown" ? prose(said) : [said]),
      ),
      ...caveats(report).map((caveat) => h("p", { class: "caveat" }, caveat)),
    );
    const details = this.#details(report);
    const rest = [
      counts(report),
      scope !== "" && h("p", { class: "scope muted" }, visible(scope)),
      details.length > 0 && h("div", { class: report.trace ? "details brief" : "details" }, ...details),
    ];
    this.#rest.append(...rest.filter((part) => part !== false));
  }

  #details({ violation, diagnostics, further, trace, design }: Report): HTMLElement[] {
    const errors = diagnostics.filter((it) => it.severity === "error");
    const warnings = diagnostics.filter((it) => it.severity === "warning");
    const blocked = guards(violation?.notes ?? []);
    const findings = listed(design ? [] : further, (it) =>
      h("p", {}, capital(cut(visible(whatFailed(it.violation, it.trace?.states.length ?? 0)), 600))),
    );
    const warned = listed(warnings, (it) => diagnostic(it));
    return [
      violation?.location && snippet(violation.location),
      violation?.hint && hint(violation.hint),
      ...listed(errors, (it) => diagnostic(it)),
      this.#section("guards", "The guards that are false", blocked, blocked.length <= 3),
      this.#section("further", counted(further.length, "more violation"), findings, true),
      // A warning may be why a pass means nothing, so only a trace or an error may push it out of sight.
      ...(trace || errors.length > 0
        ? [this.#section("warnings", counted(warnings.length, "warning"), warned, false)]
        : warned),
    ].filter((part) => part instanceof HTMLElement);
  }

  #section(name: string, title: string, parts: HTMLElement[], open: boolean): HTMLElement | false {
    if (parts.length === 0) return false;
    const click = () => this.#opened.set(name, !section.open);
    const section: HTMLDetailsElement = h(
      "details",
      { class: name, open: this.#opened.get(name) ?? open },
      h("summary", { click }, title),
      ...parts,
    );
    return section;
  }
}

define("ravel-verdict", RavelVerdict);

declare global {
  interface HTMLElementTagNameMap {
    "ravel-verdict": RavelVerdict;
  }
}
