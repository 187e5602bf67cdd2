// Values as rows that fold, with what has changed marked down to the element.

import { h, icon } from "../dom.js";
import { counted, cut, grouped, visible } from "../words.js";
import { compare, type Compound, type Item, parts, selector, SYNTAX } from "./values.js";

/** The characters of a folded value, and the items of an open one, that are shown before the user asks for more. */
const LINE = 160;
const PIECE = 50;
/** Values open by themselves only this deep, and only while there are fewer rows than this. */
const DEPTH = 4;
const ROWS = 150;

const CHEVRON = "M6 4l4 4-4 4";

const differs = (item: Item) => item.mark !== undefined || item.before !== undefined;

function atom(text: string, most: number): HTMLElement {
  const kind = text.startsWith('"') ? "string" : /^(-?\d|TRUE$|FALSE$)/.test(text) ? "number" : "name";
  return h("span", { class: /^[-"\w]/.test(text) ? kind : undefined }, visible(cut(text, most)));
}

/** A value on one line. `room` is how many characters are left on it. */
function inline(item: Item, room: { left: number }): Node {
  const { text, before, mark } = item;
  if (mark) return h(mark === "added" ? "ins" : "del", {}, inline({ key: "", text }, room));
  const compound = before === undefined ? parts(text) : compare(before, text);
  if (!compound && before !== undefined) {
    const old = h("span", { class: "old" }, visible(cut(before, 40)));
    const now = h("mark", {}, inline({ key: "", text }, room));
    return h("span", { class: "change" }, old, " → ", now);
  }
  if (!compound) {
    const shown = atom(text, Math.max(room.left, 12));
    room.left -= text.length;
    return shown;
  }
  const { open, comma, sign, close } = SYNTAX[compound.kind];
  const line = h("span", {}, open);
  room.left -= open.length + close.length;
  for (const [at, part] of compound.items.entries()) {
    if (at > 0) line.append(comma);
    if (room.left <= 0) {
      line.append("…");
      break;
    }
    room.left -= comma.length + (sign ? sign.length + part.key.length : 0);
    if (sign) line.append(visible(cut(part.key, 60)) + sign);
    line.append(inline(part, room));
  }
  line.append(close);
  return line;
}

function size({ kind, items }: Compound): string {
  const { open, close } = SYNTAX[kind];
  const noun = { set: "element", sequence: "item", record: "field", function: "value" }[kind];
  return `${open}${counted(items.filter((item) => item.mark !== "removed").length, noun)}${close}`;
}

/** Remembers what is open and how much of it is shown, by the path to the value, so that it lasts from step to step. */
export class Tree {
  readonly #open = new Map<string, boolean>();
  readonly #pieces = new Map<string, number>();
  readonly #redraw: () => void;
  #rows = 0;
  #columns = 0;

  constructor(redraw: () => void) {
    this.#redraw = redraw;
  }

  /** Begins a drawing, in which a row has room for so many characters. */
  start(columns: number): void {
    [this.#rows, this.#columns] = [0, columns];
  }

  row(path: string, label: string, item: Item, depth = 0): HTMLElement {
    this.#rows++;
    const { text, before, mark } = item;
    const compound = (before === undefined ? undefined : compare(before, text)) ?? parts(text);
    const name = label !== "" && h("span", { class: "key" }, visible(cut(label, 200)));
    const row = h("div", { class: ["row", mark, differs(item) && "changed"].filter(Boolean).join(" ") });
    const said = differs(item) && h("span", { class: "unseen" }, `${mark ?? "changed"}: `);
    const node = h("div", { class: "node" }, row);

    if (!compound?.items.length) {
      const most = LINE * this.#piecesOf(path) ** 2;
      row.append(h("div", { class: "line" }, said, name, " ", inline(item, { left: most })));
      if (!compound && text.length > most) node.append(this.#more(path, counted(text.length - most, "more character")));
      return node;
    }

    // What has opened by itself stays open, or the rows would jump about as the value grows and shrinks.
    const long = label.length + Math.max(text.length, before?.length ?? 0) + 2 * depth > this.#columns;
    if (long && !this.#open.has(path) && depth < DEPTH && this.#rows < ROWS && !mark) this.#open.set(path, true);
    const open = this.#open.get(path) ?? false;
    const click = () => {
      this.#open.set(path, !open);
      this.#redraw();
    };
    const about = { "aria-expanded": String(open), "aria-label": `Parts of ${visible(cut(label || text, 60))}` };
    const value = open ? h("span", { class: "muted" }, size(compound)) : inline(item, { left: LINE });
    row.append(
      h("button", { type: "button", class: "fold quiet", "data-focus": path, ...about, click }, icon(CHEVRON)),
      h("div", { class: long && !open && !differs(item) ? "line short" : "line" }, said, name, " ", value),
    );
    if (open) node.append(this.#children(path, compound, mark, depth + 1));
    return node;
  }

  #children(path: string, { kind, items }: Compound, mark: Item["mark"], depth: number): HTMLElement {
    const first = PIECE * this.#piecesOf(path);
    // A change is shown even if it is far down.
    const shown = [...items.slice(0, first), ...items.slice(first).filter(differs).slice(0, PIECE)];
    const rows = shown.map((item) => {
      const inner = selector(kind, item.key);
      const label = kind === "set" ? "" : kind === "record" ? item.key : inner;
      return this.row(path + inner, label, mark ? { ...item, mark } : item, depth);
    });
    const hidden = items.length - shown.length;
    return h("div", { class: "children" }, ...rows, hidden > 0 && this.#more(path, `${grouped(hidden)} more`));
  }

  #piecesOf(path: string): number {
    return this.#pieces.get(path) ?? 1;
  }

  #more(path: string, label: string): HTMLElement {
    const click = () => {
      this.#pieces.set(path, this.#piecesOf(path) + 2);
      this.#redraw();
    };
    return h("button", { type: "button", class: "more quiet", "data-focus": `more ${path}`, click }, `… ${label}`);
  }
}
