// <ravel-agents>: a protocol's verdict and chart, or a policy's calls. None of this is part of the first load.

import type { ProtocolReport, Ravel, VerifyProtocolOptions } from "ravel-check";
import diagnosticCss from "../../../wasm/npm/src/ui/diagnostic.css";
import { define, emit, shadow } from "../../../wasm/npm/src/ui/dom.js";
import headlineCss from "../../../wasm/npm/src/ui/headline.css";
import { upgrade } from "../../../wasm/npm/src/ui/properties.js";
import verdictCss from "../../../wasm/npm/src/ui/verdict.css";
import common from "../elements/common.css";
import { CALLS, type Judgement } from "./calls.js";
import chartCss from "./chart.css";
import guardCss from "./guard.css";
import { GuardView } from "./guard.js";
import { judge } from "./judge.js";
import { ProtocolView } from "./protocol.js";
import css from "./style.css";

type Texts = Record<string, string>;

/** The options that the app has for any check. */
export interface Question extends VerifyProtocolOptions {
  spec: string;
  config?: string;
  files: Texts;
}

/** It lasts for one check, so that it cannot weaken the verdict on an edit or on other work. */
let allowsEndless = false;

export function check(ravel: Ravel, question: Question): Promise<ProtocolReport | Judgement> {
  const { spec, config, files, signal, timeout, memory, onProgress } = question;
  const allowEndless = allowsEndless;
  allowsEndless = false;
  if (Object.hasOwn(files, CALLS)) return judge({ policy: spec, config, files, timeout }, signal);
  return ravel.verifyProtocol({ files, allowEndless, signal, timeout, memory, onProgress });
}

/** What the app hands over, after each change. */
interface Situation {
  report: ProtocolReport | Judgement;
  /** What was checked. */
  project: { files: Texts };
  /** The files as they are now. */
  files: Texts;
  /** Whether nothing has changed since the check. */
  current: boolean;
  /** Whether it started by itself, with tight limits. */
  quick: boolean;
}

class RavelAgents extends HTMLElement {
  readonly #root = shadow(this, diagnosticCss + headlineCss + verdictCss + common + css + chartCss + guardCss);
  readonly #protocol = new ProtocolView(() => {
    allowsEndless = true;
    emit(this, "ravel-run");
  });
  readonly #guard = new GuardView();

  constructor() {
    super();
    upgrade(this);
  }

  set situation(situation: Situation | null) {
    if (!situation) return;
    const { report, project, files, current, quick } = situation;
    if ("flaw" in report) this.#protocol.show(report, project.files, current, quick);
    else this.#guard.show(report, files[CALLS] ?? "");
    const { element } = "flaw" in report ? this.#protocol : this.#guard;
    element.classList.toggle("stale", !current);
    if (!element.parentNode) this.#root.replaceChildren(element);
  }
}

define("ravel-agents", RavelAgents);
