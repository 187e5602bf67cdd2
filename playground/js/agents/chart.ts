// A run's chart. The picture lies over a list of the steps, which is what the keyboard and a screen reader use.

import type { FlawKind, ProtocolReport, Topology } from "ravel-check";
import { h } from "../../../wasm/npm/src/ui/dom.js";
import { counted, grouped } from "../../../wasm/npm/src/ui/words.js";
import { short } from "./headline.js";
import { history, sentence, standing } from "./history.js";
import { inkOf, laneWidth, Picture, type Scene } from "./picture.js";

/** Of a longer run, only the end is drawn. */
const MOST_STEPS = 1000;
const MOST_RESOURCES = 20;
const MOST_FACTS = 8;

/** The flaws that the last step of their run commits. */
const AT_LAST_STEP: FlawKind[] = ["type", "lock-discipline", "undeclared-label", "wrong-channel-end", "property"];

/** Below this width, steps go without their labels. */
const ROOMY = 560;

/** A row that can be chosen. */
interface Entry {
  element: HTMLElement;
  label: string;
  text: string;
  /** The step after which things stand as they do here. */
  step: number;
}

export class Chart {
  readonly element: HTMLElement;
  readonly #scene: Scene;
  readonly #entries: Entry[] = [];
  readonly #choose: (label: string) => void;
  #chosen = -1;
  #width = 0;

  readonly #list = h("div", { role: "listbox", tabindex: 0, "aria-label": "The steps of the run" });
  readonly #picture = h("div", { class: "picture" });
  readonly #sheet: HTMLElement;
  readonly #caption = h("p", { class: "caption muted" }, "Choose a step to see who holds what.");

  /** `choose` gets the PlusCal label of each step that the user chooses. */
  constructor(report: ProtocolReport, topology: Topology, choose: (label: string) => void) {
    this.#choose = choose;
    this.#scene = this.#lay(report, topology);
    const names = topology.agents.map(({ id }) => h("span", {}, h("b", { title: short(id, 200) }, short(id))));
    this.#sheet = h(
      "div",
      { class: "sheet" },
      h("div", { class: "agents" }, ...names),
      h("div", { class: "body" }, this.#list, this.#picture),
    );
    const scroller = h("div", { class: "scroller" }, this.#sheet);
    const title = report.verdict === "holds" ? "One of its runs" : "The run that shows it";
    const head = h("div", { class: "legend" }, h("h2", {}, title), ...this.#legend());
    this.element = h(
      "section",
      { class: "chart", "aria-label": "Message sequence chart" },
      head,
      scroller,
      this.#caption,
    );
    this.#list.addEventListener("keydown", (event) => {
      this.#press(event);
    });
    new ResizeObserver(() => {
      // Drawing changes the size that is observed.
      requestAnimationFrame(() => {
        this.#draw(scroller.clientWidth);
      });
    }).observe(scroller);
  }

  /** Fills the list, and so gives each step its row. */
  #lay({ run, loop_start: loop, flaw }: ProtocolReport, topology: Topology): Scene {
    const [first, waits, rows] = [Math.max(0, run.length - MOST_STEPS), flaw?.waits ?? [], [] as number[]];
    let [height, band] = [0, ""];
    const announce = (kind: string, text: string) => {
      this.#list.append(h("div", { class: `row notice ${(band = kind)}`, "aria-hidden": "true" }, h("span", {}, text)));
      height++;
    };
    const add = (number: string, entry: Omit<Entry, "element">) => {
      const at = this.#entries.length;
      const click = () => {
        this.#select(at);
      };
      const name = `${number && `${number}. `}${entry.text}${band === "loop" ? ", again and again" : ""}`;
      const element = h(
        "div",
        {
          class: `row ${band}`,
          id: `step-${String(at)}`,
          role: "option",
          "aria-selected": "false",
          "aria-label": name,
          title: entry.text,
          click,
        },
        h("span", { class: "number" }, number),
        h("span", { class: "label mono" }, short(entry.label)),
      );
      this.#entries.push({ ...entry, element });
      this.#list.append(element);
      return height++;
    };
    if (first > 0) announce("", `${counted(first, "earlier step")} not shown`);
    for (const [at, step] of run.entries()) {
      if (at < first) continue;
      if (loop !== null && at === Math.max(loop, first)) {
        const steps =
          loop + 1 < run.length
            ? `Steps ${grouped(loop + 1)} to ${grouped(run.length)} repeat`
            : `Step ${grouped(run.length)} repeats`;
        announce("loop", `↻ ${steps} for ever`);
      }
      rows.push(add(grouped(at + 1), { label: step.label, text: short(sentence(step), 300), step: at }));
    }
    if (loop !== null && loop >= run.length) announce("loop", "↻ It stays so for ever");
    if (waits.length > 0) announce("stuck", flaw?.kind === "deadlock" ? "Deadlock" : "Waiting");
    const waitRow = height;
    for (const { label, text } of waits)
      add("", { label, text: short(text.replaceAll("`", ""), 300), step: run.length - 1 });
    if (flaw && AT_LAST_STEP.includes(flaw.kind) && loop === null) this.#entries.at(-1)?.element.classList.add("stuck");
    const loopRow = rows[Math.max((loop ?? Infinity) - first, 0)] ?? Infinity;
    return { topology, loopRow, run, history: history(run, topology), waits, first, rows, waitRow, height };
  }

  #legend(): HTMLElement[] {
    const { topology, history } = this.#scene;
    const key = (kind: string, text: string) => h("span", { class: "key" }, h("i", { class: kind }), text);
    const resources = topology.resources.slice(0, MOST_RESOURCES).map(({ id, units }) => {
      const ink = inkOf(topology, id);
      return units === null
        ? key(ink, `lock ${short(id)}`)
        : key(`${ink} unit`, `${short(id)} (${counted(units, "unit")})`);
    });
    const isLost = history.messages.some(({ received }) => received === undefined);
    return [...resources, ...(isLost ? [key("lost", "not received")] : [])];
  }

  #draw(width: number): void {
    if (width === 0 || width === this.#width) return;
    this.#width = width;
    const gutter = width < ROOMY ? 34 : 150;
    const lane = laneWidth(width - gutter, this.#scene.topology.agents.length);
    this.#sheet.classList.toggle("tight", width < ROOMY);
    this.#sheet.style.setProperty("--gutter", `${String(gutter)}px`);
    this.#sheet.style.setProperty("--lane", `${String(lane)}px`);
    this.#picture.replaceChildren(new Picture(this.#scene, lane).element);
  }

  #press(event: KeyboardEvent): void {
    const [at, last] = [this.#chosen, this.#entries.length - 1];
    const keys: Partial<Record<string, number>> = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + 10,
      PageUp: at - 10,
      Home: 0,
      End: last,
    };
    const wanted = keys[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    this.#select(Math.max(0, Math.min(wanted, last)));
    this.#entries[this.#chosen]?.element.scrollIntoView({ block: "nearest" });
  }

  #select(at: number): void {
    const entry = this.#entries[at];
    if (!entry) return;
    this.#entries[this.#chosen]?.element.setAttribute("aria-selected", "false");
    entry.element.setAttribute("aria-selected", "true");
    this.#list.setAttribute("aria-activedescendant", entry.element.id);
    this.#chosen = at;
    const facts = standing(this.#scene.history, entry.step);
    const more = facts.length > MOST_FACTS ? [`${grouped(facts.length - MOST_FACTS)} more`] : [];
    const now = [...facts.slice(0, MOST_FACTS).map((fact) => short(fact, 200)), ...more].join("; ");
    this.#caption.replaceChildren(
      h("b", {}, entry.text),
      h("br"),
      now ? `Now ${now}.` : "Nothing is held, and no message is on its way.",
    );
    this.#choose(entry.label);
  }
}
