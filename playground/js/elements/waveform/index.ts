// <ravel-waveform>: a design's trace, with a lane for each signal. Only what is in view is on the page.

import type { Trace } from "ravel-check";
import { define, h, icon, shadow } from "../../../../wasm/npm/src/ui/dom.js";
import { counted, cut, grouped, visible } from "../../../../wasm/npm/src/ui/words.js";
import common from "../common.css";
import { LANE, LETTER, type Viewport, grid, lane, ruler, stepAt, xOf } from "./drawing.js";
import { RADIXES, type Radix, Signal } from "./signal.js";
import css from "./style.css";

/** The height of the ruler. style.css has it too. */
const RULER = 40;
/** Pixels for each step: the least at which a value can be read, the most at first, and the most of all. */
const [LEGIBLE, AMPLE, WIDEST] = [24, 96, 600];
/** Browsers cannot scroll much further. */
const MOST_PIXELS = 8e6;
/** The room after the last step. */
const MARGIN = 14;
const ZOOM = 1.5;

const KEYS =
  "Left and right arrows move the cursor by a step, and with Shift to the next change of the selected signal. " +
  "Home and End go to the first and last step. Up and down arrows select a signal. Plus and minus zoom, and 0 fits.";

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(most, value));

function tool(label: string, key: string, outline: string, click: () => void): HTMLElement {
  return h("button", { class: "quiet", "aria-label": label, title: `${label} (${key})`, click }, icon(outline));
}

export class RavelWaveform extends HTMLElement {
  #all: Signal[] = [];
  /** Those that pass the filter. */
  #signals: Signal[] = [];
  #steps = 0;
  #loop: number | undefined;
  #cursor = 0;
  #row = 0;
  #radix: Radix = "auto";
  /** Pixels for each step, as far as the room allows. */
  #scale = LEGIBLE;
  /** How many letters the longest name has. */
  #letters = 0;
  /** Whether the cursor has yet to be scrolled into view, which takes a size. */
  #isNew = false;
  #frame = 0;

  readonly #keys: Record<string, (shift: boolean) => void> = {
    ArrowLeft: this.#move.bind(this, -1),
    ArrowRight: this.#move.bind(this, 1),
    Home: this.#go.bind(this, 0),
    End: this.#go.bind(this, Infinity),
    ArrowUp: this.#climb.bind(this, -1),
    ArrowDown: this.#climb.bind(this, 1),
    PageUp: this.#climb.bind(this, -10),
    PageDown: this.#climb.bind(this, 10),
    "+": this.#zoomAtCursor.bind(this, ZOOM),
    "=": this.#zoomAtCursor.bind(this, ZOOM),
    "-": this.#zoomAtCursor.bind(this, 1 / ZOOM),
    "0": this.#zoomAtCursor.bind(this, 0),
  };

  readonly #filter = h("input", {
    type: "text",
    placeholder: "Filter signals",
    "aria-label": "Filter signals",
    spellcheck: "false",
    autocapitalize: "off",
    input: this.#applyFilter.bind(this),
  });
  readonly #step: HTMLInputElement = h("input", {
    type: "number",
    min: 0,
    "aria-label": "Step",
    input: () => {
      if (this.#step.value !== "" && this.#step.validity.valid) this.#go(this.#step.valueAsNumber);
    },
    change: () => {
      this.#go(this.#step.value === "" ? this.#cursor : Math.round(this.#step.valueAsNumber));
    },
  });
  readonly #marks = h("div", { class: "marks", "aria-hidden": "true" });
  readonly #head = h("div", { class: "row head", role: "row", "aria-rowindex": 1 });
  readonly #rows = h("div", { class: "rows", role: "rowgroup" });
  readonly #view = h("div", { class: "view" }, this.#marks, this.#head, this.#rows);
  readonly #extent = h("div", { class: "extent" }, this.#view);
  readonly #scroller = h(
    "div",
    { class: "scroller", role: "grid", tabindex: 0, "aria-label": "Waveform", "aria-describedby": "keys" },
    this.#extent,
  );
  readonly #reading = h("p", { class: "reading", role: "status", tabindex: 0 });

  constructor() {
    super();
    const options = Object.entries(RADIXES).map(([value, name]) => h("option", { value }, name));
    const radix = h("select", { "aria-label": "Radix", title: "Radix" }, ...options);
    radix.addEventListener("change", () => {
      this.#radix = radix.value as Radix;
      this.#update();
    });
    const group = (...parts: HTMLElement[]) => h("div", { class: "group" }, ...parts);
    const bar = h(
      "div",
      { class: "bar" },
      group(this.#filter, radix),
      group(
        tool("Previous step", "←", "M10 3.5 5.5 8l4.5 4.5", this.#move.bind(this, -1, false)),
        this.#step,
        tool("Next step", "→", "M6 3.5 10.5 8 6 12.5", this.#move.bind(this, 1, false)),
      ),
      group(
        tool("Zoom out", "-", "M3.5 8h9", this.#zoomAtCursor.bind(this, 1 / ZOOM)),
        tool("Zoom in", "+", "M3.5 8h9M8 3.5v9", this.#zoomAtCursor.bind(this, ZOOM)),
        tool(
          "Fit all steps",
          "0",
          "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
          this.#zoomAtCursor.bind(this, 0),
        ),
      ),
    );
    shadow(this, common + css).append(bar, this.#scroller, this.#reading, h("p", { id: "keys", hidden: true }, KEYS));
    this.#listen();
  }

  /** The filter and the radix stay, since the next trace is likely to be of the same design. */
  show(trace: Trace, widths: Map<string, number>): void {
    this.#all = trace.vars.map((_, column) => new Signal(trace, column, widths));
    this.#letters = this.#all.reduce((most, { name }) => Math.max(most, name.length), 6);
    this.#steps = trace.states.length;
    this.#loop = trace.loop;
    this.#cursor = trace.loop ?? this.#steps - 1;
    this.#step.max = String(this.#steps - 1);
    this.#step.valueAsNumber = this.#cursor;
    // At first there is room for the words of the last step, unless they are very long.
    const words = this.#all.filter(({ kind }) => kind === "word");
    const digits = words.reduce((most, word) => Math.max(most, word.raw(this.#steps - 1).length), 0);
    this.#scale = clamp(digits * LETTER + 8, LEGIBLE, AMPLE);
    this.#isNew = true;
    this.style.setProperty("--lanes", String(this.#all.length));
    this.#applyFilter();
  }

  #listen(): void {
    const [scroller, view] = [this.#scroller, this.#view];
    new ResizeObserver(this.#schedule.bind(this)).observe(scroller);
    scroller.addEventListener("scroll", this.#schedule.bind(this));
    scroller.addEventListener("keydown", (event) => {
      const act = event.ctrlKey || event.metaKey || event.altKey ? undefined : this.#keys[event.key];
      if (!act) return;
      event.preventDefault();
      act(event.shiftKey);
    });
    const place = (event: MouseEvent) => {
      const { left, top } = view.getBoundingClientRect();
      return { x: event.clientX - left - this.#side, y: event.clientY - top - RULER };
    };
    const point = (event: MouseEvent) => {
      const { x, y } = place(event);
      const row = Math.floor((y + scroller.scrollTop) / LANE);
      if (y >= 0 && row < this.#signals.length) this.#row = row;
      if (x >= 0) this.#go(stepAt(x, this.#viewport));
      else this.#update();
    };
    // A finger that moves scrolls, so it sets the cursor only when it lifts without having done so.
    view.addEventListener("pointerup", (event) => {
      if (event.pointerType === "touch") point(event);
    });
    view.addEventListener("pointerdown", (event) => {
      if (event.pointerType === "touch" || event.button !== 0) return;
      if (place(event).x >= 0) view.setPointerCapture(event.pointerId);
      point(event);
    });
    view.addEventListener("pointermove", (event) => {
      if (view.hasPointerCapture(event.pointerId)) this.#go(stepAt(place(event).x, this.#viewport));
    });
    const wheel = (event: WheelEvent) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.#zoom(ZOOM ** clamp(-event.deltaY / 50, -1, 1), Math.max(place(event).x, 0));
    };
    scroller.addEventListener("wheel", wheel, { passive: false });
  }

  get #valueWidth(): number {
    return this.#scroller.clientWidth < 480 ? 64 : 96;
  }

  /** The width of the names and the values. */
  get #side(): number {
    return Math.round(Math.min(this.#letters * 7.6 + 26, this.#scroller.clientWidth * 0.28, 280)) + this.#valueWidth;
  }

  get #viewport(): Viewport {
    const [width, steps] = [Math.max(this.#scroller.clientWidth - this.#side, 1), this.#steps];
    const fitting = Math.min(Math.max(width - MARGIN, 1) / steps, AMPLE);
    const scale = clamp(this.#scale, fitting, Math.min(WIDEST, MOST_PIXELS / steps));
    return { scale, left: this.#scroller.scrollLeft, width, steps };
  }

  /** A signal passes if its name has any of the words. */
  #applyFilter(): void {
    const words = this.#filter.value.toLowerCase().match(/\S+/g) ?? [""];
    const selected = this.#signals[this.#row]?.name;
    this.#signals = this.#all.filter(({ name }) => words.some((word) => name.toLowerCase().includes(word)));
    this.#row = 0;
    this.#climb(this.#signals.findIndex(({ name }) => name === selected));
  }

  #move(direction: 1 | -1, toChange: boolean): void {
    const signal = toChange ? this.#signals[this.#row] : undefined;
    this.#go(signal ? signal.change(this.#cursor, direction) : this.#cursor + direction);
  }

  #go(step: number): void {
    this.#cursor = clamp(step, 0, this.#steps - 1);
    if (this.#step.valueAsNumber !== this.#cursor) this.#step.valueAsNumber = this.#cursor;
    this.#revealCursor();
    this.#update();
  }

  #revealCursor(): void {
    const { scale, left, width } = this.#viewport;
    this.#scroller.scrollLeft = clamp(left, (this.#cursor + 1) * scale + MARGIN - width, this.#cursor * scale);
  }

  #climb(rows: number): void {
    const scroller = this.#scroller;
    this.#row = clamp(this.#row + rows, 0, this.#signals.length - 1);
    this.#resize();
    const top = this.#row * LANE;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, top + LANE + RULER - scroller.clientHeight), top);
    this.#update();
  }

  #zoomAtCursor(factor: number): void {
    const view = this.#viewport;
    this.#zoom(factor, clamp(xOf(this.#cursor + 0.5, view), 0, view.width));
  }

  /** What is at `x` stays there. */
  #zoom(factor: number, x: number): void {
    const { scale, left } = this.#viewport;
    this.#scale = scale * factor;
    this.#resize();
    this.#scroller.scrollLeft = ((left + x) / scale) * this.#viewport.scale - x;
    this.#draw();
  }

  #resize(): void {
    const { scale, steps } = this.#viewport;
    this.#extent.style.width = `${String(Math.floor(this.#side + scale * steps + MARGIN))}px`;
    this.#extent.style.height = `${String(RULER + this.#signals.length * LANE)}px`;
    this.#view.style.width = `${String(this.#scroller.clientWidth)}px`;
    this.#view.style.height = `${String(this.#scroller.clientHeight)}px`;
    this.#view.style.setProperty("--side", `${String(this.#side)}px`);
    this.#view.style.setProperty("--value", `${String(this.#valueWidth)}px`);
  }

  #schedule(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(this.#draw.bind(this));
  }

  /** Draws, and puts the selected value into words, where it has more room and a screen reader hears it. */
  #update(): void {
    const [signal, cursor, loop] = [this.#signals[this.#row], this.#cursor, this.#loop];
    const role =
      loop === undefined ? cursor === this.#steps - 1 && ", the failing step" : cursor >= loop && ", in the loop";
    const none = this.#all.length > 0 ? "No signal matches the filter." : "The trace has no signals.";
    const bits = signal?.kind === "word" && signal.width ? ` (${counted(signal.width, "bit")})` : "";
    this.#reading.replaceChildren(
      h("span", { class: "muted" }, `Step ${grouped(cursor)}${role || ""}: `),
      signal ? h("code", {}, `${visible(signal.name)} = ${cut(signal.text(cursor, this.#radix), 5000)}`) : none,
      h("span", { class: "muted" }, bits),
    );
    this.#draw();
  }

  #draw(): void {
    const scroller = this.#scroller;
    if (scroller.clientWidth === 0 || this.#steps === 0) return;
    this.#resize();
    if (this.#isNew) {
      // As much as fits of what leads up to the failing step, or of the loop.
      scroller.scrollLeft = (this.#cursor - 2) * this.#viewport.scale;
      this.#revealCursor();
      this.#isNew = false;
    }
    const [view, top, count] = [this.#viewport, scroller.scrollTop, this.#signals.length];
    const first = Math.max(Math.floor(top / LANE), 0);
    const rows = this.#signals.slice(first, Math.ceil((top + scroller.clientHeight - RULER) / LANE));
    this.#rows.replaceChildren(...rows.map((signal, at) => this.#lane(signal, first + at, top, view)));
    scroller.setAttribute("aria-rowcount", String(count + 1));
    const isInView = this.#row >= first && this.#row < first + rows.length;
    if (isInView) scroller.setAttribute("aria-activedescendant", `row-${String(this.#row)}`);
    else scroller.removeAttribute("aria-activedescendant");

    const title = count < this.#all.length ? `${grouped(count)} of ${grouped(this.#all.length)}` : "Signal";
    this.#head.replaceChildren(
      h("div", { class: "name", role: "columnheader" }, title),
      h("div", { class: "value", role: "columnheader" }, `at ${grouped(this.#cursor)}`),
      ruler(view),
    );
    const band = (kind: string, from: number, to: number, label?: string) => {
      const [left, right] = [Math.max(xOf(from, view), -4), Math.min(xOf(to, view), view.width + 4)];
      const element = h(
        "div",
        { class: `band ${kind}`, hidden: right < 0 || left > view.width },
        label && h("span", {}, label),
      );
      element.style.right = `${String(view.width - right)}px`;
      element.style.width = `${String(Math.max(right - left, 2))}px`;
      return element;
    };
    this.#marks.replaceChildren(
      grid(view),
      this.#loop === undefined
        ? band("failing", this.#steps - 1, this.#steps, "fails")
        : band("loop", this.#loop, this.#steps, "↺ loop"),
      band("cursor", this.#cursor, this.#cursor + 1),
    );
  }

  #lane(signal: Signal, row: number, top: number, view: Viewport): HTMLElement {
    const [name, cursor] = [cut(visible(signal.name), 1000), this.#cursor];
    const value = cut(signal.text(cursor, this.#radix), 200);
    const changed = cursor > 0 && signal.raw(cursor) !== signal.raw(cursor - 1);
    const element = h(
      "div",
      {
        id: `row-${String(row)}`,
        class: `row ${signal.kind}`,
        role: "row",
        "aria-rowindex": row + 2,
        "aria-selected": String(row === this.#row),
      },
      h("div", { class: "name mono", role: "rowheader", title: name }, h("bdi", { dir: "ltr" }, name)),
      h("div", { class: `value mono${changed ? " changed" : ""}`, role: "gridcell", title: value }, value),
      lane(signal, this.#radix, view),
    );
    element.style.top = `${String(row * LANE - top)}px`;
    return element;
  }
}

define("ravel-waveform", RavelWaveform);
