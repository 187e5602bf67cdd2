// The steps, as a list or in one lane for each process. Only the rows in view exist.

import type { Trace } from "../../api.js";
import { h, icon } from "../dom.js";
import { cut, grouped, visible } from "../words.js";
import { laneOf } from "./lanes.js";
import { call, closingOf, lastOf, stateName, type Step, stepTo, stutters } from "./step.js";

/** The height of a row, in pixels. */
export const ROW = 42;
/** Rows beyond each edge of the view. */
const SPARE = 3;

const LOOP = "M3 7.5V7a3 3 0 0 1 3-3h7l-2-2m2 2l-2 2m2 2.5V9a3 3 0 0 1-3 3H3l2 2m-2-2l2-2";

export interface Listing {
  trace: Trace;
  violated: boolean;
  /** The processes, or none for a plain list. */
  lanes: string[];
  summary: (step: Step) => string;
}

export class StepList {
  readonly #head = h("div", { class: "lane-names mono", "aria-hidden": "true" });
  readonly #body = h("div", { class: "rows", role: "presentation" });
  readonly element = h("div", { class: "list", role: "listbox", "aria-label": "Steps", tabindex: 0 });
  readonly #rows = new Map<number, HTMLElement>();
  readonly #choose: (step: Step) => void;
  #listing: Listing | undefined;
  #current = 0;

  constructor(choose: (step: Step) => void) {
    this.#choose = choose;
    this.element.append(this.#head, this.#body);
    this.element.style.setProperty("--row", `${String(ROW)}px`);
    this.element.addEventListener("scroll", () => {
      this.#fill();
    });
    new ResizeObserver(() => {
      this.select(this.#current);
    }).observe(this.element);
  }

  /** Draws every row anew, and stays where the user has scrolled to. */
  show(listing: Listing): void {
    this.#listing = listing;
    this.#rows.clear();
    this.#body.replaceChildren();
    this.#body.style.height = `${String(this.#count * ROW)}px`;
    this.element.classList.toggle("lanes", listing.lanes.length > 0);
    this.element.style.setProperty("--lanes", String(listing.lanes.length));
    this.#head.replaceChildren(...listing.lanes.map((name) => h("span", {}, visible(cut(name, 60)))));
    this.#fill();
  }

  select(index: number): void {
    this.#current = index;
    const view = this.element;
    const room = view.clientHeight - this.#head.offsetHeight;
    // Keep a neighbour in view as well, to show what comes next.
    const margin = Math.max(0, Math.min(ROW, (room - ROW) / 2));
    view.scrollTop = Math.min(index * ROW - margin, Math.max(view.scrollTop, (index + 1) * ROW + margin - room));
    // The lane is measured by its heading, before any row changes, so that the browser lays out only once.
    const { trace, lanes = [] } = this.#listing ?? {};
    const lane = trace && lanes.length > 0 && index <= lastOf(trace) ? laneOf(trace, lanes, stepTo(trace, index)) : -1;
    const [first, name] = [this.#head.children[0], this.#head.children[lane]];
    if (first instanceof HTMLElement && name instanceof HTMLElement) {
      const [left, right] = [name.offsetLeft - first.offsetLeft, name.offsetLeft + name.offsetWidth - view.clientWidth];
      view.scrollLeft = Math.min(left, Math.max(view.scrollLeft, right));
    }
    this.#fill();
  }

  /** A lasso has one more row, for the way back. */
  get #count(): number {
    const trace = this.#listing?.trace;
    return trace ? trace.states.length + (closingOf(trace) ? 1 : 0) : 0;
  }

  #fill(): void {
    const listing = this.#listing;
    if (!listing) return;
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW) - SPARE);
    const end = Math.min(this.#count, Math.ceil((scrollTop + clientHeight) / ROW) + SPARE);
    const wanted = new Set(Array.from({ length: Math.max(0, end - first) }, (_, at) => first + at));
    // A screen reader needs the current row even when it is out of view.
    if (this.#current < this.#count) wanted.add(this.#current);
    for (const [at, row] of this.#rows) {
      if (wanted.has(at)) continue;
      row.remove();
      this.#rows.delete(at);
    }
    let following: HTMLElement | null = null;
    for (const at of [...wanted].sort((a, b) => b - a)) {
      const row: HTMLElement = this.#rows.get(at) ?? this.#body.insertBefore(this.#row(listing, at), following);
      this.#rows.set(at, row);
      row.setAttribute("aria-selected", String(at === this.#current));
      following = row;
    }
    this.element.setAttribute("aria-activedescendant", `step-${String(this.#current)}`);
  }

  #row({ trace, violated, lanes, summary }: Listing, at: number): HTMLElement {
    const closing = at > lastOf(trace) ? closingOf(trace) : undefined;
    const step = closing ?? stepTo(trace, at);
    const loops = at >= (trace.loop ?? Infinity);
    const failed = violated && at === lastOf(trace) && !loops;

    let [title, detail] = [step.action ? call(step.action) : "", summary(step)];
    if (closing && stutters(trace)) [title, detail] = ["Stutters for ever", "nothing changes any more"];
    else if (closing) [title, detail] = [`Back to ${stateName(step.index).toLowerCase()}, for ever`, title];
    const tag = failed ? "violation" : at === trace.loop && !stutters(trace) && "loop starts";

    const lane = lanes.length > 0 && !closing ? laneOf(trace, lanes, step) : -1;
    // The lane already says whose step it is.
    const own = lane >= 0 && step.action?.arguments[0] === lanes[lane] ? step.action : undefined;
    const name = own ? call({ ...own, arguments: own.arguments.slice(1) }) : title;
    const card = h(
      "div",
      { class: lane >= 0 ? "card owned" : "card", title: `${title}\n${detail}` },
      h(
        "div",
        { class: "title" },
        lane >= 0 && h("span", { class: "unseen" }, `${visible(lanes[lane] ?? "")}: `),
        h("span", { class: "action" }, name),
        tag && h("span", { class: lane >= 0 ? "unseen" : "tag" }, tag),
      ),
      h("div", { class: "detail mono" }, detail),
    );
    if (lane >= 0) card.style.gridColumn = String(lane + 2);

    const marks = [loops && "loop", at === trace.loop && "opening", closing && "closing", failed && "failed"];
    const row = h(
      "div",
      {
        class: ["step", lane >= 0 && "laned", ...marks].filter(Boolean).join(" "),
        id: `step-${String(at)}`,
        role: "option",
        "aria-posinset": at + 1,
        "aria-setsize": this.#count,
        click: () => {
          this.#choose(step);
        },
      },
      h("span", { class: "ordinal" }, closing ? icon(LOOP) : grouped(at + 1)),
      card,
    );
    row.style.top = `${String(at * ROW)}px`;
    return row;
  }
}
