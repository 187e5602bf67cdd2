// What an induction's report comes to, in words.

import type { InductionReport } from "ravel-check";
import { diagnostic, prose } from "../../../wasm/npm/src/ui/diagnostic.js";
import { h, icon } from "../../../wasm/npm/src/ui/dom.js";
import { constants, counted, cut, duration, grouped, visible } from "../../../wasm/npm/src/ui/words.js";
import { ICONS } from "../elements/result.js";
import { fails } from "./table.js";

const MOST_DIAGNOSTICS = 20;

const LOOKS = {
  yes: ["good", ICONS.tick],
  no: ["bad", ICONS.cross],
  error: ["bad", ICONS.alert],
  unknown: ["warn", ICONS.question],
} as const;

function headline({ inductive, reason, conjuncts, goals, scope }: InductionReport): [string, string] {
  const cells = conjuncts.flatMap((it) => it.cells);
  const [failed, missed] = [cells.filter(fails).length, goals.filter((it) => fails(it.cell)).map((it) => it.name)];
  const subject = conjuncts.some((it) => it.assumed) ? "with the assumed rows, it" : "it";
  const proved = [...scope.checked, ...(scope.deadlock ? ["no deadlock"] : [])].join(", ");
  switch (inductive) {
    case "yes":
      return [
        "Inductive",
        proved ? `${subject} proves ${proved}` : `${subject} is true in every state that can be reached`,
      ];
    case "error":
      return ["Error", "the invariant was not checked"];
    case "unknown":
      return ["Unknown", reason ?? "there is no answer"];
    case "no":
      if (failed === 0) {
        const but = cells.every((it) => it.met) ? "it is inductive, but" : "it";
        return ["Too weak", `${but} does not imply ${missed.join(", ")}`];
      }
      return ["Not inductive", `${grouped(failed)} of ${counted(cells.length, "cell")} fail${failed === 1 ? "s" : ""}`];
  }
}

export function verdict(report: InductionReport): HTMLElement {
  const { inductive, scope, constraints, seconds, diagnostics } = report;
  const [[tone, outline], [word, rest], given] = [LOOKS[inductive], headline(report), constants(scope)];
  const badge = h("span", { class: "badge" }, icon(outline));
  const caveat = (text: string) => h("p", { class: "caveat" }, text);
  const facts = [given && `For ${visible(given)}`, duration(seconds)].filter(Boolean).join(" · ");
  return h(
    "div",
    { class: `verdict ${tone}` },
    h("p", { class: "headline" }, badge, h("strong", {}, `${word}:`), " ", ...prose(cut(rest, 600))),
    scope.stale_translation && caveat("This is about a stale PlusCal translation, not the algorithm."),
    inductive === "yes" &&
      constraints.length > 0 &&
      caveat(`It is proved within ${visible(constraints.join(", "))}. What lies beyond was not checked.`),
    inductive !== "error" && h("p", { class: "muted" }, facts),
    ...diagnostics.slice(0, MOST_DIAGNOSTICS).map((it) => diagnostic(it)),
  );
}
