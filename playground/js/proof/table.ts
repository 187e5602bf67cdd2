// The obligations of an induction: a row for each conjunct, a column for each action, and the goals below.

import type { Cell, Conjunct, Goal, InductionReport, Location } from "ravel-check";
import { emit, h, icon } from "../../../wasm/npm/src/ui/dom.js";
import { counted, cut, visible } from "../../../wasm/npm/src/ui/words.js";
import { ICONS } from "../elements/result.js";

/** With more actions, their names are turned on their side. */
const UPRIGHT = 6;
/** With more rows or columns, a failure could be scrolled out of sight. */
const IN_SIGHT = 12;
/** How many cells are drawn at first, and then at each request for more. */
const BATCH = 3000;

/** A cell that has a counterexample. A goal's has no column. */
export interface Failure {
  row: number;
  column: number | undefined;
  counterexample: number;
  /** It stays the same when the table is made again after an edit. */
  key: string;
}

export const fails = (cell: Cell): boolean => cell.counterexample !== null;

const line = (text: string, most: number) => visible(cut(text.replace(/\s+/g, " "), most));

const KINDS = {
  met: { tone: "good", outline: ICONS.tick, word: "met" },
  fails: { tone: "bad", outline: ICONS.cross, word: "fails" },
  open: { tone: "warn", outline: ICONS.question, word: "not decided" },
};

const kindOf = (cell: Cell) => (fails(cell) ? KINDS.fails : cell.met ? KINDS.met : KINDS.open);

export function failures({ actions, conjuncts, goals }: InductionReport): Failure[] {
  const of = ({ counterexample }: Cell, row: number, column: number | undefined, ...names: string[]) =>
    counterexample === null ? [] : [{ row, column, counterexample, key: JSON.stringify([column, ...names]) }];
  return [
    ...conjuncts.flatMap(({ text, cells }, row) =>
      cells.flatMap((cell, column) => of(cell, row, column, text, actions[column]?.name ?? "")),
    ),
    ...goals.flatMap(({ name, cell }, row) => of(cell, row, undefined, name)),
  ];
}

export class Table {
  readonly element = h("div", { class: "obligations" });
  readonly #filter = h("input", { type: "checkbox", checked: true, change: this.#draw.bind(this) });
  readonly #scroller = h("div", { class: "scroller", role: "group", "aria-label": "Conjuncts and actions" });
  readonly #goals = h("div", { class: "goals" });
  readonly #legend = h("p", { class: "legend muted" });
  readonly #option = h("label", { class: "muted" }, this.#filter, "Only what is left");
  readonly #choose: (failure: Failure) => void;
  #buttons = new Map<Failure, HTMLElement>();
  #report: InductionReport | undefined;
  #failures: Failure[] = [];
  #chosen: Failure | undefined;
  #most = BATCH;

  constructor(choose: (failure: Failure) => void) {
    this.#choose = choose;
    this.#scroller.tabIndex = 0;
    this.element.append(h("div", { class: "above" }, this.#legend, this.#option), this.#scroller, this.#goals);
    this.element.addEventListener("keydown", (event) => {
      this.#move(event);
    });
  }

  show(report: InductionReport, all: Failure[]): void {
    [this.#report, this.#failures] = [report, all];
    this.#draw();
  }

  /** Only the chosen cell is a stop for Tab, since there may be hundreds. */
  mark(chosen: Failure | undefined): void {
    this.#chosen = chosen;
    const stop = (chosen && this.#buttons.get(chosen)) ?? [...this.#buttons.values()][0];
    for (const [failure, button] of this.#buttons) {
      button.ariaPressed = String(failure === chosen);
      button.tabIndex = button === stop ? 0 : -1;
    }
    if (stop && this.#scroller.contains(stop)) this.#approach(stop);
  }

  /** `scrollIntoView` would move the page as well, and knows nothing of the headings that stay put. */
  #approach(button: HTMLElement): void {
    const [cell, frame] = [button.getBoundingClientRect(), this.#scroller.getBoundingClientRect()];
    const corner = this.#scroller.querySelector("th")?.getBoundingClientRect() ?? frame;
    const way = (from: number, to: number, start: number, end: number) =>
      from < start || to > end ? (from + to - start - end) / 2 : 0;
    this.#scroller.scrollBy(
      way(cell.left, cell.right, corner.right, frame.right),
      way(cell.top, cell.bottom, corner.bottom, frame.bottom),
    );
  }

  /** Left and Right go through the failures row by row, and Up and Down column by column. */
  #move(event: KeyboardEvent): void {
    const order = [...this.#buttons.keys()];
    const place = (it: Failure) => it.column ?? Number.MAX_SAFE_INTEGER;
    if (["ArrowUp", "ArrowDown"].includes(event.key)) order.sort((a, b) => place(a) - place(b));
    const at = order.findIndex((it) => this.#buttons.get(it) === event.target);
    const steps = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: -1 };
    const to = at < 0 || event.altKey ? undefined : (steps[event.key as keyof typeof steps] as number | undefined);
    const next = to === undefined ? undefined : order.at(to % order.length);
    if (!next) return;
    event.preventDefault();
    this.#choose(next);
    this.#buttons.get(next)?.focus();
  }

  #draw(): void {
    if (!this.#report) return;
    const { actions, conjuncts, goals } = this.#report;
    const byPlace = new Map(this.#failures.map((it) => [String([it.row, it.column]), it]));
    const sign = (cell: Cell, row: number, column: number | undefined, label: () => string) =>
      this.#sign(cell, byPlace.get(String([row, column])), label);
    this.#buttons = new Map();

    const isLeft = (cell: Cell | undefined) => cell?.met === false;
    const isLarge = actions.length > IN_SIGHT || conjuncts.length > IN_SIGHT;
    this.#option.hidden = !isLarge || !conjuncts.some((it) => it.cells.some(isLeft));
    const all = this.#option.hidden || !this.#filter.checked;
    const rows = [...conjuncts.entries()].filter(([, it]) => all || it.cells.some(isLeft));
    const columns = [...actions.entries()].filter(([at]) => all || rows.some(([, it]) => isLeft(it.cells[at])));
    const drawn = rows.slice(0, Math.ceil(this.#most / Math.max(columns.length, 1)));

    const head = columns.map(([, { name, location }]) => h("th", { scope: "col" }, this.#name(name, location, 40)));
    const body = drawn.map(([row, conjunct]) => {
      const cells = columns.map(([column, { name, initial }]) => {
        const [cell, what] = [conjunct.cells[column], initial ? "does not imply" : "breaks"];
        return h("td", {}, cell && sign(cell, row, column, () => `${name} ${what} ${line(conjunct.text, 100)}`));
      });
      return h("tr", { class: conjunct.assumed && "assumed" }, this.#heading(conjunct), ...cells);
    });
    const table = h(
      "table",
      { class: columns.length > UPRIGHT && "turned" },
      h("thead", {}, h("tr", {}, h("th", { scope: "col", class: "muted" }, "Conjunct"), ...head)),
      h("tbody", {}, ...body),
    );
    const more = () => {
      this.#most += BATCH;
      this.#draw();
      this.#scroller.focus();
    };
    const rest = rows.length - drawn.length;
    this.#scroller.replaceChildren(table);
    if (rest > 0) this.#scroller.append(h("button", { class: "quiet", click: more }, counted(rest, "more conjunct")));

    const items = goals.map(({ name, location, cell }, row) => {
      const verdict = sign(cell, row, undefined, () => `The invariant does not imply ${line(name, 100)}`);
      return h("li", {}, verdict, this.#name(name, location, 60));
    });
    this.#goals.replaceChildren(h("h3", { class: "muted" }, "Goals"), h("ul", {}, ...items));
    this.#goals.hidden = goals.length === 0;
    this.#drawLegend(
      drawn.map(([, it]) => it),
      goals,
    );
    this.mark(this.#chosen);
  }

  #drawLegend(conjuncts: Conjunct[], goals: Goal[]): void {
    const present = new Set([...conjuncts.flatMap((it) => it.cells), ...goals.map((it) => it.cell)].map(kindOf));
    const kinds = Object.values(KINDS).filter((kind) => present.has(kind));
    this.#legend.replaceChildren(
      ...kinds.map(({ tone, outline, word }) =>
        h("span", {}, h("span", { class: `sign ${tone}` }, icon(outline)), word),
      ),
    );
    if (!conjuncts.some((it) => it.assumed)) return;
    this.#legend.append(
      h("span", {}, h("span", { class: "tag" }, "assumed"), "a bound that Ravel added, and checks too"),
    );
  }

  #sign(cell: Cell, failure: Failure | undefined, label: () => string): HTMLElement {
    const { tone, outline, word } = kindOf(cell);
    if (!failure) return h("span", { class: `sign ${tone}`, role: "img", "aria-label": word }, icon(outline));
    const click = () => {
      this.#choose(failure);
    };
    const about = { "aria-label": label(), title: label(), "aria-describedby": "keys" };
    const button = h("button", { type: "button", class: `sign ${tone}`, click, ...about }, icon(outline));
    this.#buttons.set(failure, button);
    return button;
  }

  #heading({ text, location, assumed }: Conjunct): HTMLElement {
    const tag = assumed && h("span", { class: "tag" }, "assumed");
    return h("th", { scope: "row" }, h("div", {}, this.#name(text, location, 300), " ", tag));
  }

  /** A click goes to its place. The counterexample has the same places as buttons, for the keyboard. */
  #name(text: string, location: Location | null, most: number): HTMLElement {
    const click = () => {
      if (location) emit(this.element, "ravel-open", { location, library: null });
    };
    return h("code", { title: visible(cut(text, 2000)), click }, line(text, most));
  }
}
