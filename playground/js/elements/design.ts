// <ravel-design>: the result of each property of a design, and the waveform of a violated one.

import type { Export, PropertyReport, Ravel, Trace } from "ravel-check";
import { define, h, icon, shadow } from "../../../wasm/npm/src/ui/dom.js";
import { download } from "../../../wasm/npm/src/ui/download.js";
import { same, upgrade } from "../../../wasm/npm/src/ui/properties.js";
import { cut, grouped, visible } from "../../../wasm/npm/src/ui/words.js";
import common from "./common.css";
import css from "./design.css";
import { ICONS, type Result, button, stem } from "./result.js";
import { RavelWaveform } from "./waveform/index.js";
import { widthsIn } from "./waveform/signal.js";

/** How many properties are listed at first, and then at each request for more. */
const BATCH = 100;

/** In the order of the list. */
const VERDICTS = [
  { verdict: "violated", tone: "bad", outline: ICONS.cross, word: "violated" },
  { verdict: "unknown", tone: "warn", outline: ICONS.question, word: "open" },
  { verdict: "holds", tone: "good", outline: ICONS.tick, word: "holds" },
] as const;

const EXTENSIONS: Record<Export, string> = { vcd: "vcd", witness: "wit" };

interface Counterexample {
  property: PropertyReport;
  trace: Trace;
  /** The files that are known to hold this very run. */
  files: Partial<Record<Export, string>>;
}

/** The report's findings are those of its violated properties, in order. The app has asked for the first as VCD. */
function counterexamples({ report }: Result): Counterexample[] {
  const traces = [report, ...report.further].map((finding) => finding.trace);
  const violated = report.design?.properties.filter((property) => property.verdict === "violated") ?? [];
  return violated.flatMap((property, at) => {
    const trace = traces[at];
    return trace ? { property, trace, files: { vcd: trace.export } } : [];
  });
}

const isSameRun = (a: Trace, b: Trace) => a.loop === b.loop && same(a.states, b.states);

class RavelDesign extends HTMLElement {
  declare ravel: Ravel | undefined;
  #result: Result | undefined;
  #found: Counterexample[] = [];
  #chosen: Counterexample | undefined;
  #widths = new Map<string, number>();
  #listed = BATCH;
  #searching: AbortController | undefined;

  readonly #list = h("ul", { "aria-label": "Properties", tabindex: 0 });
  readonly #waveform = new RavelWaveform();
  readonly #note = h("p", { class: "muted", role: "status" });
  readonly #stop = button(ICONS.stop, "Stop", () => this.#searching?.abort(), "Stop the search");
  readonly #downloads = h(
    "div",
    { class: "strip" },
    this.#note,
    this.#stop,
    button(ICONS.download, "VCD", () => void this.#download("vcd"), "Download as VCD"),
    button(ICONS.download, "Witness", () => void this.#download("witness"), "Download as a witness"),
  );

  constructor() {
    super();
    shadow(this, common + css).append(this.#list, this.#waveform, this.#downloads);
    upgrade(this);
  }

  disconnectedCallback(): void {
    this.#searching?.abort();
  }

  set result(result: Result | null) {
    if (result?.report === this.#result?.report) return;
    this.#result = result ?? undefined;
    this.#found = result ? counterexamples(result) : [];
    this.#widths = widthsIn(this.#found[0]?.files.vcd ?? "");
    this.#drawList();
    this.#choose(this.#found.find((it) => it.property.id === this.#chosen?.property.id) ?? this.#found[0]);
  }

  #drawList(): void {
    const properties = this.#result?.report.design?.properties ?? [];
    const found = new Map(this.#found.map((it) => [it.property, it]));
    const sorted = VERDICTS.flatMap((kind) =>
      properties.filter((it) => it.verdict === kind.verdict).map((property) => ({ property, ...kind })),
    );
    const items = sorted.slice(0, this.#listed).map(({ property, tone, outline, word }) => {
      const { id, name, engine } = property;
      const title = engine === null ? `${id}: not decided` : `${id}: decided by ${engine}`;
      const parts = [icon(outline), h("bdi", { class: "mono" }, cut(visible(name), 200)), " ", h("span", {}, word)];
      const counterexample = found.get(property);
      const attributes = { class: `property ${tone}`, title };
      const click = () => {
        this.#choose(counterexample);
      };
      const item = counterexample
        ? h("button", { ...attributes, "data-id": id, click }, ...parts)
        : h("span", attributes, ...parts);
      return h("li", {}, item);
    });
    const more = () => {
      this.#listed += BATCH;
      this.#drawList();
      this.#list.focus();
    };
    const rest = sorted.length - items.length;
    if (rest > 0) items.push(h("li", {}, h("button", { class: "quiet", click: more }, `${grouped(rest)} more`)));
    this.#list.replaceChildren(...items);
    this.#list.hidden = properties.length < 2;
    this.#markChosen();
  }

  #markChosen(): void {
    for (const item of this.#list.querySelectorAll<HTMLElement>("[data-id]")) {
      item.ariaPressed = String(item.dataset.id === this.#chosen?.property.id);
    }
  }

  #choose(chosen: Counterexample | undefined): void {
    this.#searching?.abort();
    this.#searching = undefined;
    this.#chosen = chosen;
    this.#markChosen();
    this.#say("");
    this.#waveform.hidden = this.#downloads.hidden = !chosen;
    this.toggleAttribute("filled", chosen !== undefined);
    if (chosen) this.#waveform.show(chosen.trace, this.#widths);
  }

  #say(text: string): void {
    this.#note.textContent = text;
    this.#stop.hidden = !this.#searching;
  }

  async #download(form: Export): Promise<void> {
    const [result, chosen] = [this.#result, this.#chosen];
    if (!result || !chosen) return;
    const text = chosen.files[form] ?? (await this.#search(result, chosen, form));
    const suffix = this.#list.hidden ? "" : `-${chosen.property.id}`;
    if (text !== undefined) download(`${stem(result.project.spec)}${suffix}.${EXTENSIONS[form]}`, text, "text/plain");
  }

  /** A check writes one file, so any other takes a new search. The waveform then shows the run that the file holds. */
  async #search({ project, workers }: Result, chosen: Counterexample, form: Export): Promise<string | undefined> {
    this.#searching?.abort();
    const searching = (this.#searching = new AbortController());
    this.#say("Searching again, to write the file…");
    const options = { ...project, workers, property: chosen.property.id, export: form, signal: searching.signal };
    const report = await this.ravel?.check(options);
    if (searching !== this.#searching) return undefined;
    this.#searching = undefined;
    const trace = report?.trace;
    if (trace?.export === undefined) {
      this.#say(`No file was written: ${report?.reason ?? report?.diagnostics[0]?.message ?? "no run was found"}.`);
      return undefined;
    }
    if (isSameRun(trace, chosen.trace)) this.#say("");
    else {
      Object.assign(chosen, { trace, files: {} });
      this.#waveform.show(trace, this.#widths);
      this.#say("The waveform now shows the run that is in the file.");
    }
    return (chosen.files[form] = trace.export);
  }
}

define("ravel-design", RavelDesign);
