// The tabs and the text: a light preview at first, and then the editor in the same place.

import type { Diagnostic, Location } from "../api.js";
import { h } from "../ui/dom.js";
import type { Point } from "./live.js";
import type { Live } from "./load.js";
import { preview } from "./preview.js";
import type { Sources } from "./sources.js";

/** A pointer that moves further than this is selecting text, which the swap would undo. */
const CLICK_PIXELS = 4;

export class Code {
  readonly #tabs = h("div", { class: "tabs", role: "tablist", "aria-label": "Files" });
  readonly #box = h("div", { class: "code", id: "code", role: "tabpanel" });
  readonly element = h("div", {}, this.#tabs, this.#box);
  readonly #wanted: () => Promise<unknown>;
  #sources: Sources = { files: {}, spec: "" };
  #file = "";
  #readOnly = false;
  #clicked: Point | undefined;
  #editor: HTMLElementTagNameMap["ravel-editor"] | undefined;

  /** `wanted` is called when the reader makes to edit, and should call `upgrade`. */
  constructor(wanted: () => Promise<unknown>) {
    this.#wanted = wanted;
    this.#tabs.addEventListener("keydown", (event) => {
      const tabs = [...this.#tabs.querySelectorAll("button")];
      const at = tabs.indexOf(event.target as HTMLButtonElement);
      const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      const tab = tabs.at(to % tabs.length);
      tab?.focus();
      tab?.click();
    });
  }

  show(sources: Sources): void {
    const names = Object.keys(sources.files);
    if (JSON.stringify(names) !== JSON.stringify(Object.keys(this.#sources.files))) {
      const tab = (name: string) => {
        const click = () => {
          this.#select(name);
        };
        return h("button", { role: "tab", "aria-controls": "code", click }, name);
      };
      this.#tabs.replaceChildren(...names.map(tab));
      this.#file = sources.spec;
    }
    this.#sources = sources;
    this.#select(this.#file);
  }

  setReadOnly(readOnly: boolean): void {
    this.#readOnly = readOnly;
    if (this.#editor) this.#editor.readOnly = readOnly;
  }

  /** Puts the editor in the preview's place. */
  upgrade({ ravel, takeOver }: Live): void {
    const old = this.#box.firstElementChild;
    if (this.#editor || !old) return;
    this.#editor = Object.assign(h("ravel-editor"), { ravel, readOnly: this.#readOnly });
    this.#select(this.#file);
    takeOver(old, this.#editor, this.#clicked);
  }

  mark(diagnostics: Diagnostic[]): void {
    if (this.#editor) this.#editor.diagnostics = diagnostics;
    for (const tab of this.#tabs.children) {
      const isHere = ({ file, severity }: Diagnostic) => severity === "error" && file === tab.textContent;
      tab.classList.toggle("faulty", diagnostics.some(isHere));
    }
  }

  highlight(location: Location | null): void {
    if (location && this.#has(location.file)) this.#select(location.file);
    if (this.#editor) this.#editor.highlight = location;
  }

  reveal(location: Location): void {
    if (!this.#has(location.file)) return;
    this.#select(location.file);
    this.#editor?.reveal(location);
  }

  #has(file: string): boolean {
    return Object.hasOwn(this.#sources.files, file);
  }

  #select(file: string): void {
    this.#file = file;
    for (const tab of this.#tabs.querySelectorAll("button")) {
      tab.ariaSelected = String(tab.textContent === file);
      tab.tabIndex = tab.textContent === file ? 0 : -1;
    }
    // A glance at the short configuration should not move the page.
    const lines = [file, this.#sources.spec].map((name) => this.#sources.files[name]?.split("\n").length ?? 0);
    this.#box.style.setProperty("--lines", String(Math.max(...lines)));
    this.#box.ariaLabel = file;
    if (this.#editor) Object.assign(this.#editor, { project: this.#sources, file, label: file });
    else this.#box.replaceChildren(this.#preview());
  }

  #preview(): HTMLElement {
    const view = preview(this.#file, this.#sources.files[this.#file] ?? "");
    this.#clicked = undefined;
    const edit = () => {
      if (!this.#readOnly) void this.#wanted();
    };
    let pressed = { x: 0, y: 0 };
    view.addEventListener("pointerdown", ({ x, y }) => (pressed = { x, y }));
    view.addEventListener("click", ({ x, y }) => {
      if (Math.hypot(x - pressed.x, y - pressed.y) > CLICK_PIXELS) return;
      const corner = view.getBoundingClientRect();
      this.#clicked = { x: x - corner.x + view.scrollLeft, y: y - corner.y + view.scrollTop };
      edit();
    });
    view.addEventListener("focus", () => {
      if (view.matches(":focus-visible")) edit();
    });
    return view;
  }
}
