// The examinations of the Model Checking Contest: the choice of one, and its answers as they come.

import { type Examination, type ExaminationReport, type NetAnswer, Ravel, type Work } from "ravel-check";
import { diagnostic } from "../../../wasm/npm/src/ui/diagnostic.js";
import { h, icon } from "../../../wasm/npm/src/ui/dom.js";
import { line } from "../../../wasm/npm/src/ui/net/text.js";
import { counted, duration, grouped, visible } from "../../../wasm/npm/src/ui/words.js";
import { ICONS, button } from "../elements/result.js";

const OF_THE_NET = {
  StateSpace: "How many markings and steps are there, and how many tokens at most?",
  ReachabilityDeadlock: "Can a marking be reached in which no transition is enabled?",
  QuasiLiveness: "Can every transition fire at least once?",
  StableMarking: "Is there a place whose number of tokens never changes?",
  Liveness: "Can every transition always fire again?",
  OneSafe: "Does no place ever hold more than one token?",
};

const FROM_A_FILE = {
  UpperBounds: "How many tokens can these places hold together?",
  ReachabilityCardinality: "Are these conditions on tokens true of some, or of all, reachable markings?",
  ReachabilityFireability: "Are these conditions on transitions true of some, or of all, reachable markings?",
  CTLCardinality: "Are these CTL formulas about tokens true?",
  CTLFireability: "Are these CTL formulas about enabled transitions true?",
  LTLCardinality: "Are these LTL formulas about tokens true of every run?",
  LTLFireability: "Are these LTL formulas about enabled transitions true of every run?",
};

const QUESTIONS: Record<Examination, string> = { ...OF_THE_NET, ...FROM_A_FILE };

const MOST_ROWS = 1000;

/** An examination that is under way or over. */
interface Sitting {
  /** The texts that it read. */
  inputs: (string | undefined)[];
  /** By position in the file. While it runs there are gaps. */
  answers: (NetAnswer | undefined)[];
  report?: ExaminationReport;
}

const valueOf = (value: string) =>
  value === "+inf" ? "unbounded" : /^\d+$/.test(value) ? BigInt(value).toLocaleString("en-US") : value;

export class Examinations {
  readonly element: HTMLElement;
  /** The answer whose run is shown. */
  watched: NetAnswer | undefined;

  /** An engine of its own, so that neither a check nor the token game waits for it. */
  readonly #ravel = new Ravel();
  readonly #sittings = new Map<Examination, Sitting>();
  readonly #changed: () => void;
  #work: Work | undefined;
  #workers = 1;
  #running: { examination: Examination; stop: AbortController; since: number } | undefined;

  readonly #choice = h("select", { "aria-label": "Examination" });
  readonly #action = h("button", { type: "button", class: "primary", click: this.#toggle.bind(this) });
  readonly #runs = h("input", { type: "checkbox", checked: true });
  readonly #question = h("p", { class: "muted" });
  readonly #status = h("div", { role: "status" });
  readonly #clock = h("span", { class: "muted", "aria-hidden": "true" });
  readonly #rows = h("tbody");
  readonly #table = h("table", { "aria-label": "Answers" }, this.#rows);

  /** `changed` hears when `watched` does. */
  constructor(changed: () => void) {
    this.#changed = changed;
    const group = (label: string, questions: object) =>
      h("optgroup", { label }, ...Object.keys(questions).map((name) => h("option", {}, name)));
    this.#choice.append(group("Of the net alone", OF_THE_NET), group("With a file of formulas", FROM_A_FILE));
    this.#choice.addEventListener("change", () => {
      this.#watch(undefined);
    });
    const title = "An answer that one run can show then comes with it. This may take longer.";
    const runs = h("label", { title }, this.#runs, "Find runs to watch");
    const answers = h("div", { class: "answers", tabindex: 0, role: "group", "aria-label": "Outcome" });
    answers.append(this.#question, this.#status, this.#table);
    const field = h("div", { class: "field" }, this.#choice, this.#action, runs);
    this.element = h("div", { class: "examinations" }, field, answers);
  }

  show(work: Work, workers: number): void {
    [this.#work, this.#workers] = [work, workers];
    // Answers about files that have changed would mislead.
    for (const [examination, { inputs }] of this.#sittings) {
      if (this.#inputs(examination).every((text, at) => text === inputs[at])) continue;
      this.#sittings.delete(examination);
      if (this.#running?.examination === examination) this.#running.stop.abort();
      if (this.#chosen === examination) this.watched = undefined;
    }
    this.#draw();
  }

  close(): void {
    this.#ravel.close();
  }

  get #chosen(): Examination {
    return this.#choice.value as Examination;
  }

  #inputs(examination: Examination): (string | undefined)[] {
    const { spec = "", files = {} } = this.#work ?? {};
    return examination in FROM_A_FILE ? [files[spec], files[`${examination}.xml`]] : [files[spec]];
  }

  #toggle(): void {
    if (this.#running) this.#running.stop.abort();
    else if (this.#work) void this.#examine(this.#chosen, this.#work);
  }

  async #examine(examination: Examination, { spec, files, settings }: Work): Promise<void> {
    const sitting: Sitting = { inputs: this.#inputs(examination), answers: [] };
    const { stop, since } = (this.#running = { examination, stop: new AbortController(), since: performance.now() });
    this.#sittings.set(examination, sitting);
    this.#clock.textContent = "";
    this.#watch(undefined);
    const ticking = setInterval(() => {
      this.#clock.textContent = ` ${duration((performance.now() - since) / 1000)}`;
    }, 200);
    let frame = 0;
    const onAnswer = (answer: NetAnswer, index: number) => {
      sitting.answers[index] = answer;
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(this.#draw.bind(this));
    };
    const limits = { timeout: settings?.timeout, workers: this.#workers, signal: stop.signal };
    sitting.report = await this.#ravel.examine({
      spec,
      files,
      examination,
      runs: this.#runs.checked,
      onAnswer,
      ...limits,
    });
    // The answer that is being watched must stay the same object.
    sitting.answers = sitting.report.answers.map((answer, at) => sitting.answers[at] ?? answer);
    clearInterval(ticking);
    this.#running = undefined;
    this.#draw();
  }

  #watch(answer: NetAnswer | undefined): void {
    this.watched = answer;
    this.#draw();
    this.#changed();
  }

  #draw(): void {
    const [chosen, running] = [this.#chosen, this.#running !== undefined];
    const [sitting, lacksFile] = [this.#sittings.get(chosen), this.#inputs(chosen).includes(undefined)];
    this.#question.textContent = QUESTIONS[chosen];
    this.#choice.disabled = this.#runs.disabled = running;
    this.#action.disabled = lacksFile && !running;
    // It stays one button, so that it keeps the focus.
    if (this.#action.textContent !== (running ? "Stop" : "Run")) {
      this.#action.replaceChildren(icon(running ? ICONS.stop : ICONS.play), running ? "Stop" : "Run");
      this.#action.setAttribute("aria-label", `${running ? "Stop" : "Run"} the examination`);
      this.#action.classList.toggle("stop", running);
    }
    const file = h("code", {}, `${chosen}.xml`);
    const missing = h(
      "p",
      { class: "missing warn" },
      "This examination needs the file ",
      file,
      ". Open it, or drop it here.",
    );
    this.#status.replaceChildren(...(lacksFile ? [missing] : sitting ? this.#summary(sitting) : []));

    const focused = this.#rows.querySelector<HTMLElement>(":focus")?.dataset.at;
    const answers = sitting?.answers.slice(0, MOST_ROWS) ?? [];
    this.#rows.replaceChildren(...answers.flatMap((answer, at) => (answer ? this.#row(answer, at) : [])));
    this.#table.hidden = !this.#rows.hasChildNodes();
    if (focused) this.#rows.querySelector<HTMLElement>(`[data-at="${focused}"]`)?.focus({ preventScroll: true });
  }

  #summary({ answers, report }: Sitting): HTMLElement[] {
    const known = answers.filter((answer) => answer?.value).length;
    const say = (tone: string, word: string, ...rest: (string | Node)[]) =>
      h("p", { class: `summary ${tone}` }, h("strong", {}, `${word}:`), " ", ...rest);
    if (!report) return [say("", "Running", `${counted(known, "answer")} so far`, this.#clock)];
    const listed = answers.length > MOST_ROWS ? `; the first ${grouped(MOST_ROWS)} are listed` : "";
    const time = `in ${duration(report.seconds)}${listed}`;
    const share = answers.length > 0 ? `${grouped(known)} of ${counted(answers.length, "answer")}` : "no answer";
    const headline = {
      complete: say("good", "Complete", `${counted(known, "answer")} ${time}`),
      incomplete: say("warn", "Incomplete", `${share} ${time}; ${visible(report.reason ?? "the rest is open")}`),
      error: say("bad", "Error", "the examination could not start"),
    }[report.status];
    return [headline, ...report.diagnostics.slice(0, 20).map((it) => diagnostic(it))];
  }

  #row(answer: NetAnswer, at: number): HTMLElement {
    const { id, value, engine, run } = answer;
    const name = line(id, 200);
    const toggle = () => {
      this.#watch(this.watched === answer ? undefined : answer);
      // The list has just made room for the run.
      this.#rows.querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
    };
    const watch = run && button(ICONS.play, "Watch", toggle, `Watch the run of ${name}`);
    watch?.setAttribute("aria-pressed", String(this.watched === answer));
    watch?.setAttribute("data-at", String(at));
    const tone = value === null ? "warn" : value === "TRUE" ? "good" : value === "FALSE" ? "bad" : "";
    return h(
      "tr",
      {},
      h("th", { scope: "row", class: "mono" }, name),
      h(
        "td",
        { class: "value" },
        h("span", { class: tone && `tag ${tone}` }, value === null ? "open" : valueOf(value)),
      ),
      h("td", { class: "engine muted" }, engine),
      h("td", { class: "watch" }, watch),
    );
  }
}
