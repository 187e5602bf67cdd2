// The buttons, the scrubber and the speed. The styles are in transport.css.

import { h, icon } from "../dom.js";
import { capital, grouped } from "../words.js";

/** How long a step is shown at normal speed, in milliseconds. */
export const BEAT = 1000;

const PLAY = "M5 3.2v9.6L12.8 8z";
const PAUSE = "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z";
const SPEEDS = [0.5, 1, 2, 4, 16];

export type Commands = Record<"first" | "previous" | "toggle" | "next" | "last", () => void> & {
  seek: (index: number) => void;
};

/** The last position, and for a lasso the one at which its loop starts. */
export interface Course {
  last: number;
  loop: number | undefined;
}

export function iconButton(label: string, outline: string, click: () => void, key?: string): HTMLButtonElement {
  const title = key ? `${label} (${key})` : label;
  return h("button", { type: "button", class: "quiet square", "aria-label": label, title, click }, icon(outline));
}

export class Transport {
  readonly element: HTMLElement;
  readonly #first: number;
  readonly #back: HTMLElement[];
  readonly #next: HTMLElement;
  readonly #last: HTMLElement;
  readonly #play: HTMLElement;
  readonly #range = h("input", { type: "range", step: 1 });
  readonly #band = h("div", { class: "band", title: "The loop" });
  readonly #scrubber = h("div", { class: "scrubber" }, h("div", { class: "track" }, this.#band), this.#range);
  readonly #position = h("span", { class: "position muted" });
  readonly #speed = h(
    "select",
    { "aria-label": "Speed", title: "Speed" },
    ...SPEEDS.map((speed) => h("option", { value: speed, selected: speed === 1 }, `${String(speed)}×`)),
  );

  /** A position is called a `noun`, and they are counted from `first`. */
  constructor(commands: Commands, noun: string, first: number) {
    this.#first = first;
    this.#range.min = String(first);
    this.#range.setAttribute("aria-label", capital(noun));
    this.#back = [
      iconButton(`First ${noun}`, "M4 3.5v9M12 3.5L7.5 8l4.5 4.5", commands.first, "Home"),
      iconButton(`Previous ${noun}`, "M10 3.5L5.5 8l4.5 4.5", commands.previous, "Left arrow"),
    ];
    this.#play = h("button", { type: "button", class: "primary play", click: commands.toggle }, icon(PLAY));
    this.#next = iconButton(`Next ${noun}`, "M6 3.5L10.5 8 6 12.5", commands.next, "Right arrow");
    this.#last = iconButton(`Last ${noun}`, "M12 3.5v9M4 3.5L8.5 8 4 12.5", commands.last, "End");
    this.#range.addEventListener("input", () => {
      commands.seek(this.#range.valueAsNumber - first);
    });
    this.element = h(
      "div",
      { class: "transport", role: "group", "aria-label": "Player" },
      h("div", { class: "buttons" }, ...this.#back, this.#play, this.#next, this.#last),
      this.#scrubber,
      this.#position,
      this.#speed,
    );
  }

  get speed(): number {
    return Number(this.#speed.value);
  }

  show({ last, loop }: Course, index: number, playing: boolean, violated: boolean): void {
    const lasso = loop !== undefined;
    // A button that is really disabled would drop the focus at the end of the trace.
    const idle = (button: HTMLElement, is: boolean) => (button.ariaDisabled = String(is));
    for (const button of this.#back) idle(button, index === 0);
    idle(this.#next, index === last && (!lasso || loop === last));
    idle(this.#last, index === last);
    idle(this.#play, last === 0);
    this.#play.ariaLabel = playing ? "Pause" : "Play";
    this.#play.title = `${this.#play.ariaLabel} (Space)`;
    this.#play.querySelector("path")?.setAttribute("d", playing ? PAUSE : PLAY);

    const [at, count] = [grouped(index + this.#first), grouped(last + this.#first)];
    this.#range.max = String(last + this.#first);
    this.#range.value = String(index + this.#first);
    this.#range.ariaValueText = `${at} of ${count}`;
    this.#position.textContent = `${at} / ${count}`;
    this.#position.style.minWidth = `${String(2 * count.length + 2)}ch`;
    const share = (state: number) => `${String((100 * state) / Math.max(last, 1))}%`;
    this.#scrubber.style.setProperty("--done", share(index));
    this.#scrubber.classList.toggle("failed", violated && !lasso && last > 0);
    this.#band.hidden = !lasso;
    this.#band.style.left = share(loop ?? 0);
  }
}
