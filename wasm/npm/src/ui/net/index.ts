// <ravel-net>: a Petri net, in which one plays the token game or watches a run.

import type { Firing, NetOptions, NetPosition, NetRun, Report } from "../../api.js";
import diagnosticCss from "../diagnostic.css";
import { diagnostic } from "../diagnostic.js";
import { define, emit, h, icon, shadow } from "../dom.js";
import canvasCss from "../drawing/canvas.css";
import { same, upgrade } from "../properties.js";
import { press } from "../trace/keys.js";
import transportCss from "../trace/transport.css";
import { BEAT, type Commands, Transport } from "../trace/transport.js";
import { counted, grouped, visible } from "../words.js";
import { Choices } from "./choices.js";
import { History } from "./history.js";
import css from "./net.css";
import { Stage } from "./stage.js";
import { sizeOf } from "./text.js";
import { type Source, Walk, isReport } from "./walk.js";

/** The longest that tokens take to move, in a run and in the game, in milliseconds. */
const MOTION = { run: 700, game: 380 };
/** The net may be a stranger's, and is read without anyone asking for it. */
const LIMITS = { timeout: 30, memory: 1 << 30 };

const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * It emits `ravel-net` with `{ net }` when it has read the net or failed to, `ravel-game` with `{ game }` when the user
 * changes the game, and then `ravel-continue` if that was by leaving a run.
 */
export class RavelNet extends HTMLElement {
  #ravel: Source["ravel"] | null = null;
  #project: NetOptions | null = null;
  #run: NetRun | null = null;
  #game: Firing[] = [];
  #violated = false;

  /** What has to be done again. Properties that are set in one task take effect together. */
  readonly #due = new Set<"net" | "walk">();
  #reading: AbortController | undefined;
  #source: Source | undefined;
  #walk: Walk | undefined;
  /** How many firings have been taken, and how many of them the picture shows. */
  #index = 0;
  #shown: number | undefined;
  /** Counts the requests for a position, so that a late answer is dropped. */
  #asked = 0;
  #pending: Promise<unknown> | undefined;
  #playing = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  readonly #commands: Commands = {
    first: () => {
      this.#commands.seek(0);
    },
    previous: () => {
      this.#commands.seek(this.#index - 1);
    },
    toggle: () => {
      if (this.#playing) this.pause();
      else this.play();
    },
    next: () => {
      this.#commands.seek(this.#following() ?? this.#index);
    },
    last: () => {
      this.#commands.seek(Infinity);
    },
    seek: (index) => {
      this.pause();
      void this.#go(index);
      if (!this.#run) this.#tell();
    },
  };

  readonly #stage = new Stage((transition, anchor) => {
    if (!this.#run) this.#choices.choose(transition, anchor);
  });
  readonly #choices = new Choices({
    fire: (firing) => {
      // What is enabled is known only of the marking that is shown.
      if (this.#shown !== this.#index) return;
      this.#walk?.branch(this.#index, firing);
      this.#commands.seek(this.#index + 1);
    },
    point: (transition, focused) => {
      this.#stage.light(transition);
      if (focused && transition !== undefined) this.#stage.reveal(transition);
    },
  });
  readonly #history = new History(this.#commands.seek);
  readonly #transport = new Transport(this.#commands, "step", 0);
  readonly #undo = button("M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7", "Undo", this.#commands.previous);
  readonly #reset = button("M2.8 6.5A5.4 5.4 0 1 1 3 10M2.5 3v3.5H6", "Reset", () => {
    this.#walk?.cut(0);
    this.#commands.first();
  });
  readonly #continue = button("M6 3.5 10.5 8 6 12.5", "Continue by hand", () => {
    this.run = null;
    this.#tell();
    emit(this, "ravel-continue");
  });
  readonly #remark = h("p", { class: "remark" });
  readonly #announcement = h("div", { class: "unseen", role: "status" });
  readonly #notice = h("div", { class: "notice", role: "status" });
  readonly #main = h("div", { class: "main", hidden: true }, this.#stage.element);

  constructor() {
    super();
    const past = h("div", { class: "row" }, this.#history.element, this.#undo, this.#reset, this.#continue);
    this.#stage.element.append(this.#remark);
    this.#main.append(this.#choices.element, this.#transport.element, past, this.#choices.menu, this.#announcement);
    this.addEventListener("keydown", (event) => {
      const [target] = event.composedPath();
      if (event.defaultPrevented || !(target instanceof Element) || target.matches(".marking")) return;
      if (event.key === "Backspace") this.#commands.previous();
      else if (this.#run || target.closest(".history")) press(event, this.#commands, this.#index);
    });
    shadow(this, diagnosticCss + transportCss + canvasCss + css).append(this.#main, this.#notice);
    upgrade(this);
  }

  /** The engine that reads the net and fires its transitions. */
  get ravel(): Source["ravel"] | null {
    return this.#ravel;
  }

  set ravel(ravel: Source["ravel"] | null | undefined) {
    if ((ravel ?? null) !== this.#ravel) this.#change("net");
    this.#ravel = ravel ?? null;
  }

  /** The net's path as `spec`, and `files`. */
  get project(): NetOptions | null {
    return this.#project;
  }

  set project(project: NetOptions | null | undefined) {
    const text = project?.files?.[project.spec];
    const own = project ? { spec: project.spec, files: text === undefined ? {} : { [project.spec]: text } } : null;
    if (!same(own, this.#project)) this.#change("net");
    this.#project = own;
  }

  /** A run to watch, from a report or an answer. Without one, the token game is shown. */
  get run(): NetRun | null {
    return this.#run;
  }

  set run(run: NetRun | null | undefined) {
    if (same(run, this.#run)) return;
    this.pause();
    this.#run = run ?? null;
    this.#change("walk");
  }

  /** Whether the run is a counterexample. */
  get violated(): boolean {
    return this.#violated;
  }

  set violated(violated: boolean | null | undefined) {
    this.#violated = violated ?? false;
    this.#drawTransport();
  }

  /** The steps of the token game. */
  get game(): Firing[] {
    return this.#game;
  }

  set game(game: readonly Firing[] | null | undefined) {
    if (same(game ?? [], this.#game)) return;
    this.#game = [...(game ?? [])];
    if (!this.#run) this.#change("walk");
  }

  /** How many steps of the run or the game lead to the marking that is shown. */
  get index(): number {
    return this.#shown ?? 0;
  }

  /** Plays the run on, or from the start if it is at its end. It waits for a net that is still being read. */
  play(): void {
    if (!this.#run?.firings.length || this.#playing) return;
    this.#playing = true;
    if (!this.#walk || this.#due.size > 0) return;
    if (this.#following() === undefined) void this.#go(0);
    else this.#wait(0.3);
    this.#drawTransport();
  }

  pause(): void {
    clearTimeout(this.#timer);
    this.#playing = false;
    this.#drawTransport();
  }

  connectedCallback(): void {
    if (!this.#reading) this.#change("net");
  }

  disconnectedCallback(): void {
    this.pause();
    this.#reading?.abort();
    this.#reading = undefined;
  }

  #change(what: "net" | "walk"): void {
    if (this.#due.size === 0) {
      queueMicrotask(() => {
        const reads = this.#due.has("net");
        this.#due.clear();
        this.#walk = this.#shown = undefined;
        this.#asked++;
        clearTimeout(this.#timer);
        if (this.isConnected) void (reads ? this.#read() : this.#start());
      });
    }
    this.#due.add(what);
  }

  async #read(): Promise<void> {
    this.#reading?.abort();
    const { signal } = (this.#reading = new AbortController());
    const [ravel, project] = [this.#ravel, this.#project];
    this.#source = undefined;
    if (!ravel || !project) {
      this.#say("");
      return;
    }
    if (this.#main.hidden) this.#say(h("p", { class: "busy" }, "Reading the net…"));
    const options = { ...project, ...LIMITS, signal };
    const net = await ravel.net(options);
    const initial = isReport(net) || net.too_large ? undefined : await ravel.netPosition({ ...options, firings: [] });
    if (signal.aborted) return;
    emit(this, "ravel-net", { net: isReport(net) ? null : net });
    if (isReport(net)) this.#fail(net);
    else if (!initial) this.#say(`With ${sizeOf(net.size)}, this net is too large to show. It can still be checked.`);
    else if (isReport(initial)) this.#fail(initial);
    else {
      this.#source = { ravel, options, net };
      await Promise.all([this.#stage.open(net, initial, signal), this.#start()]);
    }
  }

  /** Begins the run, or goes to the end of the game. */
  async #start(): Promise<void> {
    const [source, run, asked] = [this.#source, this.#run, ++this.#asked];
    if (!source) return;
    const walk = run ? new Walk(source, run.firings) : Walk.of(source, this.#game);
    if (!run) await walk.trim();
    if (asked !== this.#asked) return;
    this.#walk = walk;
    const kept = walk.firings.length;
    const lost = !run && kept < this.#game.length;
    await this.#go(run ? 0 : kept, lost ? `Step ${grouped(kept + 1)} of the game cannot fire in this net.` : "");
  }

  #say(message: Node | string): void {
    this.#main.hidden = true;
    this.#notice.replaceChildren(message);
  }

  #fail({ diagnostics, reason }: Report): void {
    const error = diagnostics.find(({ severity }) => severity === "error");
    this.pause();
    this.#say(error ? diagnostic(error) : `The net cannot be shown: ${visible(reason ?? "there is no answer")}.`);
  }

  #tell(): void {
    if (!this.#walk) return;
    this.#game = this.#walk.game(this.#index);
    emit(this, "ravel-game", { game: this.#game });
  }

  /** The last marking of a lasso is also that at the start of its loop. */
  #following(): number | undefined {
    const [length, loop] = [this.#walk?.firings.length ?? 0, this.#run?.loop_start ?? Infinity];
    return this.#index < length ? this.#index + 1 : loop < length ? loop + 1 : undefined;
  }

  async #go(to: number, warning = ""): Promise<void> {
    const walk = this.#walk;
    if (!walk) return;
    const index = Math.max(0, Math.min(to, walk.firings.length));
    const fires = this.#shown === this.#index && index === this.#following();
    const asked = ++this.#asked;
    this.#index = index;
    this.#drawTransport();
    // A drag of the slider asks for far more positions than the engine should work out.
    await this.#pending;
    if (asked !== this.#asked) return;
    const position = await (this.#pending = walk.at(index));
    if (asked !== this.#asked) return;
    if (isReport(position)) this.#fail(position);
    else this.#draw(walk, position, fires, warning);
  }

  #draw(walk: Walk, position: NetPosition, fires: boolean, warning: string): void {
    const [run, index] = [this.#run, (this.#shown = this.#index)];
    const hadFocus = this.#main.matches(":focus-within");
    this.#main.hidden = false;
    this.#main.classList.toggle("watching", run !== null);
    this.#notice.replaceChildren();
    this.#choices.element.hidden = this.#undo.hidden = this.#reset.hidden = run !== null;
    this.#transport.element.hidden = this.#continue.hidden = run === null;
    this.#undo.ariaDisabled = String(index === 0);
    this.#reset.ariaDisabled = String(walk.firings.length === 0);

    const fired = walk.transition(index - 1);
    const motion = run ? Math.min(MOTION.run, (0.8 * BEAT) / this.#transport.speed) : MOTION.game;
    this.#stage.show(position, fired, fires && !calm() ? motion : 0);
    if (run && fired !== undefined) this.#stage.reveal(fired);
    this.#history.show(walk, index, run?.loop_start ?? undefined);
    this.#choices.show(walk.source.net, position);
    // The button that was pressed may be gone.
    if (hadFocus && !this.#main.querySelector(":focus")?.checkVisibility()) this.#history.focus();

    const dead = position.enabled.length === 0;
    const remark = warning || (run ? remarkOn(run, index, dead, this.#violated) : "");
    this.#remark.textContent = remark;
    this.#remark.className = `remark ${warning || run?.loop_start !== null ? "warn" : dead || this.#violated ? "bad" : "good"}`;
    if (this.#following() === undefined) this.pause();
    if (this.#playing) this.#wait(1);
    else {
      // Playing is not announced step by step, which would be faster than speech.
      const step = index === 0 ? "Initial marking" : `Step ${grouped(index)}: ${walk.name(index - 1)}`;
      const choices = dead ? "Deadlock" : `${counted(position.enabled.length, "transition")} enabled`;
      this.#announcement.textContent = `${step}. ${remark || choices}`;
    }
  }

  #wait(beats: number): void {
    clearTimeout(this.#timer);
    const next = this.#following();
    if (next === undefined) return;
    void this.#walk?.at(next);
    this.#timer = setTimeout(() => void this.#go(next), (beats * BEAT) / this.#transport.speed);
  }

  #drawTransport(): void {
    if (!this.#run) return;
    const { firings, loop_start } = this.#run;
    const course = { last: firings.length, loop: loop_start ?? undefined };
    this.#transport.show(course, this.#index, this.#playing, this.#violated);
  }
}

function button(outline: string, text: string, click: () => void): HTMLButtonElement {
  return h("button", { type: "button", title: text, click }, icon(outline), h("span", { class: "word" }, text));
}

function remarkOn({ firings: { length }, loop_start: loop }: NetRun, index: number, dead: boolean, violated: boolean) {
  if (dead) return loop === null ? "Deadlock: no transition is enabled." : "Deadlock: this marking stays for ever.";
  if (loop !== null && index >= loop) {
    const [first, last] = [grouped(loop + 1), grouped(length)];
    return first === last ? `Step ${last} repeats for ever.` : `Steps ${first} to ${last} repeat for ever.`;
  }
  return index < length ? "" : `The ${violated ? "counterexample" : "witness"} ends in this marking.`;
}

define("ravel-net", RavelNet);

declare global {
  interface HTMLElementTagNameMap {
    "ravel-net": RavelNet;
  }
}
