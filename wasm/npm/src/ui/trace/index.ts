// <ravel-trace>: plays a trace.

import type { Location, Project, Trace } from "../../api.js";
import animationCss from "../animation/animation.css";
import { AnimationPane } from "../animation/index.js";
import diagnosticCss from "../diagnostic.css";
import { define, emit, h, shadow } from "../dom.js";
import { download } from "../download.js";
import { same, upgrade } from "../properties.js";
import { grouped } from "../words.js";
import { press } from "./keys.js";
import { processes } from "./lanes.js";
import { ROW, StepList } from "./list.js";
import listCss from "./list.css";
import { Series, type Source } from "./series.js";
import { StatePane } from "./state.js";
import stateCss from "./state.css";
import { closingOf, lastOf, sameTrace, sourceOf, spoken, type Step, stepTo, stutters, summary } from "./step.js";
import css from "./trace.css";
import transportCss from "./transport.css";
import { BEAT, type Commands, iconButton, Transport } from "./transport.js";

/** The longest that the picture takes to move, in milliseconds. */
const MOTION = 500;

type Property = "ravel" | "project" | "trace" | "index" | "watches" | "animated" | "violated" | "lanes";

export class RavelTrace extends HTMLElement {
  #ravel: Source["ravel"] | null = null;
  #project: Project | null = null;
  #trace: Trace | null = null;
  #watches: string[] = [];
  #follow = false;
  #animated = false;
  #violated = false;

  /** The properties that were set in this task. They take effect together, so their order does not matter. */
  readonly #changed = new Set<Property>();
  #wanted: number | undefined;
  #step: Step = { index: 0, from: undefined, action: undefined };
  #playing = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #movedAt = 0;
  #processes: string[] = [];
  #lanes = false;
  #watched: Series | undefined;

  readonly #commands: Commands = {
    first: () => {
      this.#commands.seek(0);
    },
    previous: () => {
      this.#commands.seek(this.index - 1);
    },
    toggle: () => {
      if (this.#playing) this.pause();
      else this.play();
    },
    next: () => {
      this.#choose(this.#following());
    },
    last: () => {
      this.#commands.seek(Infinity);
    },
    seek: (index) => {
      if (this.#trace) this.#choose(stepTo(this.#trace, this.#within(index)));
    },
  };

  readonly #animation = new AnimationPane((location) => this.#opens(location));
  readonly #transport = new Transport(this.#commands, "state", 1);
  readonly #list = new StepList((step) => {
    this.#choose(step);
  });
  readonly #state = new StatePane((watches) => {
    this.watches = watches;
    emit(this, "ravel-watches", { watches });
  });
  readonly #lanesButton = h(
    "button",
    { type: "button", class: "quiet", title: "One column for each process" },
    "Lanes",
  );
  readonly #announcement = h("div", { class: "unseen", role: "status", "aria-live": "polite" });
  readonly #panes = h("div", { class: "panes" });
  readonly #player = h("div", { class: "player", tabindex: -1, hidden: true });

  constructor() {
    super();
    const save = iconButton("Export as ITF", "M8 2.5v8m-3-3l3 3 3-3M3 13.5h10", () => {
      this.#export();
    });
    this.#lanesButton.addEventListener("click", () => {
      this.#lanes = !this.#lanes;
      this.#change("lanes");
    });
    const head = h("div", { class: "pane-head" }, h("span", { class: "pane-title" }, "Steps"), this.#lanesButton, save);
    this.#panes.append(h("div", { class: "pane steps" }, head, this.#list.element), this.#state.element);
    this.#player.append(this.#animation.element, this.#transport.element, this.#panes, this.#announcement);
    this.addEventListener("keydown", (event) => {
      press(event, this.#commands, this.index);
    });
    shadow(this, diagnosticCss + transportCss + css + listCss + stateCss + animationCss).append(this.#player);
    upgrade(this);
  }

  get ravel(): Source["ravel"] | null {
    return this.#ravel;
  }

  set ravel(ravel: Source["ravel"] | null | undefined) {
    if ((ravel ?? null) !== this.#ravel) this.#change("ravel");
    this.#ravel = ravel ?? null;
  }

  get project(): Project | null {
    return this.#project;
  }

  set project(project: Project | null | undefined) {
    if (!same(project, this.#project)) this.#change("project");
    this.#project = project ?? null;
  }

  get trace(): Trace | null {
    return this.#trace;
  }

  set trace(given: Trace | null | undefined) {
    const trace = given?.states.length ? given : null;
    if (sameTrace(trace, this.#trace)) return;
    this.#trace = trace;
    this.#change("trace");
  }

  get index(): number {
    const start = this.#follow ? Infinity : 0;
    return this.#within(this.#wanted ?? (this.#changed.has("trace") ? start : this.#step.index));
  }

  set index(index: number | null | undefined) {
    if (typeof index !== "number" || Number.isNaN(index)) return;
    this.#wanted = index;
    this.#change("index");
  }

  get follow(): boolean {
    return this.#follow;
  }

  set follow(follow: boolean | null | undefined) {
    this.#follow = follow ?? false;
  }

  get watches(): string[] {
    return this.#watches;
  }

  set watches(watches: readonly string[] | null | undefined) {
    if (!same(watches ?? [], this.#watches)) this.#change("watches");
    this.#watches = [...(watches ?? [])];
  }

  get animated(): boolean {
    return this.#animated;
  }

  set animated(animated: boolean | null | undefined) {
    if ((animated ?? false) !== this.#animated) this.#change("animated");
    this.#animated = animated ?? false;
  }

  get violated(): boolean {
    return this.#violated;
  }

  set violated(violated: boolean | null | undefined) {
    if ((violated ?? false) !== this.#violated) this.#change("violated");
    this.#violated = violated ?? false;
  }

  /** Plays on from the current state, or from the start if there is no state after it. */
  play(): void {
    this.#update();
    const trace = this.#trace;
    if (!trace || this.#playing || lastOf(trace) === 0) return;
    this.#playing = true;
    const ended = !this.#following();
    this.#go(ended ? stepTo(trace, 0) : this.#step);
    // A press of the button should be answered soon.
    this.#wait(ended ? 1 : 0.3);
  }

  pause(): void {
    if (!this.#playing) return;
    this.#stop();
    this.#announce();
  }

  disconnectedCallback(): void {
    this.#stop();
  }

  #change(property: Property): void {
    if (this.#changed.size === 0) {
      queueMicrotask(() => {
        this.#update();
      });
    }
    this.#changed.add(property);
  }

  #update(): void {
    if (this.#changed.size === 0) return;
    const [changed, index, trace] = [new Set(this.#changed), this.index, this.#trace];
    const any = (...properties: Property[]) => properties.some((it) => changed.has(it));
    this.#changed.clear();
    this.#wanted = undefined;
    this.#player.hidden = !trace;

    const [ravel, project] = [this.#ravel, this.#project];
    const source = ravel && project && trace ? { ravel, project, trace } : undefined;
    if (any("ravel", "project", "trace", "animated")) this.#animation.load(this.#animated ? source : undefined);
    if (any("ravel", "project", "trace", "watches")) this.#loadWatches(source);
    if (any("trace")) this.#stop();
    if (!trace) {
      if (any("trace")) emit(this, "ravel-step", { index: 0, location: null });
      return;
    }

    if (any("trace")) {
      this.#processes = processes(trace);
      const rows = Math.max((trace.states.length + (closingOf(trace) ? 1 : 0)) * ROW, trace.vars.length * 24 + 80);
      this.#panes.style.setProperty("--natural", `${String(rows)}px`);
    }
    if (any("trace", "watches", "violated", "lanes")) this.#drawList();
    // The host may only be repeating what `ravel-step` told it, which must not undo a step round the loop.
    if (any("trace") || index !== this.#step.index) this.#go(stepTo(trace, index), any("trace"));
    else if (changed.size > 1 || !any("index")) this.#draw(0);
  }

  #loadWatches(source: Source | undefined): void {
    this.#watched?.close();
    this.#watched = undefined;
    if (!source || this.#watches.length === 0) return;
    this.#watched = new Series(source, this.#watches, { size: 200, reach: 10 }, () => {
      this.#drawList();
      this.#drawState();
    });
  }

  #within(index: number): number {
    return Math.max(0, Math.min(Math.floor(index), this.#trace ? lastOf(this.#trace) : 0));
  }

  #following(): Step | undefined {
    const [trace, index] = [this.#trace, this.index];
    if (!trace) return undefined;
    if (index < lastOf(trace)) return stepTo(trace, index + 1);
    return stutters(trace) ? undefined : closingOf(trace);
  }

  /** The user has picked a step. */
  #choose(step: Step | undefined): void {
    // Drawing the player twice would cost a scrub a second layout.
    if (this.#playing) this.#stop();
    if (step) this.#go(step);
    this.#announce();
  }

  #go(step: Step, fresh = false): void {
    const moved = fresh || step.index !== this.#step.index || step.from !== this.#step.from;
    this.#step = step;
    // The faster the steps come, the sooner the picture has to be there.
    const now = performance.now();
    const gap = this.#playing ? BEAT / this.#transport.speed : now - this.#movedAt;
    this.#movedAt = now;
    this.#draw(Math.min(MOTION, 0.8 * gap));
    if (moved) emit(this, "ravel-step", { index: step.index, location: sourceOf(step) });
  }

  #wait(beats: number): void {
    clearTimeout(this.#timer);
    if (!this.#playing) return;
    const advance = () => {
      const step = this.#following();
      if (step) this.#go(step);
      if (this.#following()) this.#wait(1);
      else this.pause();
    };
    this.#timer = setTimeout(advance, (beats * BEAT) / this.#transport.speed);
  }

  #stop(): void {
    clearTimeout(this.#timer);
    this.#playing = false;
    this.#drawTransport();
  }

  #draw(motion: number): void {
    this.#watched?.seek(this.#step.index);
    this.#list.select(this.#step.index);
    this.#drawTransport();
    this.#drawState();
    this.#animation.show(this.#step.index, motion);
  }

  #drawTransport(): void {
    if (!this.#trace) return;
    const course = { last: lastOf(this.#trace), loop: closingOf(this.#trace)?.index };
    this.#transport.show(course, this.#step.index, this.#playing, this.#violated);
  }

  #drawState(): void {
    if (!this.#trace) return;
    this.#state.show({
      trace: this.#trace,
      step: this.#step,
      watches: this.#watches,
      values: this.#watched,
      watchable: this.#ravel !== null && this.#project !== null,
      opens: (location) => this.#opens(location),
    });
  }

  #drawList(): void {
    const trace = this.#trace;
    if (!trace) return;
    const lanes = this.#lanes ? this.#processes : [];
    this.#lanesButton.hidden = this.#processes.length === 0;
    this.#lanesButton.ariaPressed = String(this.#lanes);
    this.#panes.classList.toggle("wide", lanes.length > 0);
    this.#panes.style.setProperty("--digits", String(grouped(trace.states.length).length));
    this.#list.show({ trace, lanes, violated: this.#violated, summary: (step) => this.#summary(trace, step) });
  }

  #summary(trace: Trace, step: Step): string {
    const [before, after] = [this.#watched?.at(step.from), this.#watched?.at(step.index)];
    const watched = this.#watches.map((name, at): [string, string, string] => [
      /^\w+$/.test(name) ? name : `(${name})`,
      before?.[at]?.text ?? "",
      after?.[at]?.text ?? "",
    ]);
    return summary(trace, step, before ? watched : []);
  }

  /** Playing is not announced step by step, which would be faster than speech. */
  #announce(): void {
    const [trace, step] = [this.#trace, this.#step];
    if (!trace) return;
    this.#announcement.textContent = spoken(trace, step, this.#summary(trace, step), this.#violated);
  }

  #opens({ file }: Location): boolean {
    return Object.hasOwn(this.#project?.files ?? {}, file);
  }

  #export(): void {
    const name = this.#project?.spec.replace(/^.*\/|\.tla$/g, "") ?? "trace";
    const file = { "#meta": { format: "ITF", description: "A trace from Ravel" }, ...this.#trace };
    download(`${name}.itf.json`, `${JSON.stringify(file)}\n`, "application/json");
  }
}

define("ravel-trace", RavelTrace);

declare global {
  interface HTMLElementTagNameMap {
    "ravel-trace": RavelTrace;
  }
}
