// The verdict on a protocol, in its own terms, above the chart of its run.

import type { FlawKind, Location, ProtocolReport, Stats } from "ravel-check";
import { hint, prose, snippet } from "../../../wasm/npm/src/ui/diagnostic.js";
import { emit, h } from "../../../wasm/npm/src/ui/dom.js";
import { capital, counted, duration } from "../../../wasm/npm/src/ui/words.js";
import { button, ICONS } from "../elements/result.js";
import { Chart } from "./chart.js";
import { diagnostics, headline, some } from "./headline.js";

const SPEC = "Protocol.tla";
const MOST_LISTED = 12;

const FLAWS: Record<FlawKind, string> = {
  deadlock: "Deadlock",
  type: "Wrong type",
  "orphan-lock": "Lock left held",
  "undrained-channel": "Message left unread",
  "lock-discipline": "Lock misused",
  "undeclared-label": "Undeclared label",
  "wrong-channel-end": "Wrong end of a channel",
  "leaked-counter": "Counter leaked",
  endless: "Endless run",
  property: "Property violated",
};

function summary({ verdict, flaw, reason, diagnostics }: ProtocolReport): [word: string, rest: string] {
  switch (verdict) {
    case "holds":
      return ["Holds", "no run of this protocol has a flaw"];
    case "violated":
      return flaw ? [FLAWS[flaw.kind], flaw.message.replace(/^deadlock: /i, "")] : ["Violated", "there is a flaw"];
    case "error":
      return [
        "Error",
        `no verdict, because of ${counted(diagnostics.filter((it) => it.severity === "error").length, "error")}`,
      ];
    case "unknown":
      return ["Unknown", reason ?? "there is no answer"];
  }
}

function effort({ as_written, by_call }: ProtocolReport): string {
  const count = (stats: Stats | null, how: string) => (stats ? [`${counted(stats.distinct, "state")} ${how}`] : []);
  const searches = [...count(as_written, "as written"), ...count(by_call, "call by call")];
  const seconds = (as_written?.seconds ?? 0) + (by_call?.seconds ?? 0);
  return searches.length > 0 ? [...searches, duration(seconds).replaceAll(" ", "\u00a0")].join(" · ") : "";
}

/** Where a PlusCal label stands. */
function place(text: string, label: string): Location | null {
  for (const [at, source] of text.split(/\r?\n/).entries()) {
    const code = source.replace(/\\\*.*/, "");
    const found = Array.from(code.matchAll(/\b(\w+)\s*:(?![=>:])/g)).find((match) => match[1] === label);
    if (!found) continue;
    const [line, column] = [at + 1, found.index + 1];
    return { file: SPEC, line, column, end_line: line, end_column: column + label.length, source };
  }
  return null;
}

export class ProtocolView {
  readonly #status = h("div", { role: "status" });
  readonly #rest = h("div");
  readonly #verdict = h("div", {}, this.#status, this.#rest);
  readonly element = h("div", { class: "view protocol" }, this.#verdict);
  #report: ProtocolReport | undefined;
  #chart: Chart | undefined;
  #current = false;
  readonly #allowEndless: () => void;

  constructor(allowEndless: () => void) {
    this.#allowEndless = allowEndless;
  }

  show(report: ProtocolReport, files: Record<string, string>, current: boolean, quick: boolean): void {
    this.#current = current;
    if (report === this.#report) return;
    this.#report = report;
    const { verdict, flaw, topology, run, notes } = report;
    const [word, rest] = summary(report);
    this.#verdict.className = `verdict is-${verdict}`;
    this.#status.replaceChildren(headline(verdict, word, ...prose(rest)));

    const again = () => {
      emit(this.element, "ravel-run");
    };
    const details = [
      ...some(flaw?.waits ?? [], MOST_LISTED, ({ text }) => h("p", { class: "waiting" }, ...prose(text))),
      flaw?.location && snippet(flaw.location),
      // Its end may be worded for the command line.
      flaw && hint(flaw.hint.replace(/;[^;]*--allow-endless.*/, "")),
      flaw?.kind === "endless" && button(ICONS.again, "Allow endless runs", this.#allowEndless),
      ...some(notes, MOST_LISTED, (note) => h("p", { class: "muted" }, ...prose(capital(note)))),
      ...diagnostics(report.diagnostics),
      quick && !!report.reason?.includes("limit") && button(ICONS.play, "Run it in full", again),
    ];
    this.#rest.replaceChildren(
      h("p", { class: "counts muted" }, effort(report)),
      h("div", { class: "details" }, ...details),
    );

    const choose = (label: string) => {
      // After an edit, its lines are no longer those of the editor.
      if (this.#current) emit(this.element, "ravel-step", { location: place(files[SPEC] ?? "", label) });
    };
    this.#chart?.element.remove();
    this.#chart =
      topology && run.length + (flaw?.waits.length ?? 0) > 0 ? new Chart(report, topology, choose) : undefined;
    if (this.#chart) this.element.append(this.#chart.element);
  }
}
