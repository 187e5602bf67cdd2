// What is inside a <ravel-spec>. It shows what it is told and decides nothing.

import type { Location, Project, Ravel, Report } from "../api.js";
import { h, icon, shadow } from "../ui/dom.js";
import tokens from "../ui/editor/tokens.css";
import { Code } from "./code.js";
import css from "./spec.css";

const PLAY = "M5 3.2v9.6L12.6 8z";
const STOP = "M4 4h8v8H4z";
const RESET = "M2.8 3v3.2H6M3 6.2A5.3 5.3 0 1 1 2.9 9.5";
const AWAY = "M9.5 2.5h4v4M13.5 2.5 7.5 8.5M11.5 9.5v4h-9v-9h4";

/** What the reader can do. */
export interface Actions {
  /** The Check button, which is also the Stop button. */
  toggle: () => void;
  run: () => void;
  reset: () => void;
  wantEditor: () => Promise<unknown>;
  edit: (file: string, text: string) => void;
}

export class View {
  readonly code: Code;
  readonly #button: HTMLButtonElement;
  readonly #reset: HTMLButtonElement;
  readonly #status = h("span", { class: "status" });
  readonly #link = h("a", { target: "_blank", rel: "noopener", hidden: true }, "Open in playground", icon(AWAY));
  readonly #waiting = h("div", { class: "waiting", hidden: true }, "Loading the spec…");
  readonly #failure = h("div", { role: "alert" });
  /** It stays in place, since a screen reader announces only changes to what is already there. */
  readonly #verdict = h("ravel-verdict");
  readonly #result = h("div", { class: "result" }, this.#verdict);
  /** The page's own rendering of the content, for as long as there is nothing better. */
  readonly #content = h("slot");
  readonly #main: HTMLElement;
  readonly #frame: HTMLElement;
  #player: HTMLElementTagNameMap["ravel-trace"] | undefined;

  constructor(host: HTMLElement, actions: Actions) {
    this.code = new Code(actions.wantEditor);
    this.#button = h("button", { class: "primary", click: actions.toggle });
    const reset = () => {
      actions.reset();
      // The button is gone now.
      this.#button.focus({ preventScroll: true });
    };
    this.#reset = h("button", { class: "quiet", hidden: true, click: reset }, icon(RESET), "Reset");
    const bar = h("div", { class: "bar" }, this.#button, this.#status, this.#reset, this.#link);
    this.#main = h("div", { hidden: true }, this.code.element, h("div", { class: "foot" }, bar));
    this.#frame = h("div", { class: "frame", hidden: true }, this.#main, this.#waiting, this.#failure, this.#result);
    shadow(host, tokens + css).append(this.#content, this.#frame);
    this.setRunning(false);

    // The inner elements' events are no business of the page's.
    const on = (type: string, listen: (detail: never) => void) => {
      this.#frame.addEventListener(type, (event) => {
        event.stopPropagation();
        listen((event as CustomEvent<never>).detail);
      });
    };
    on("ravel-run", actions.run);
    on("ravel-watches", () => undefined);
    on("ravel-edit", ({ file, text }: { file: string; text: string }) => {
      actions.edit(file, text);
    });
    on("ravel-open", ({ location }: { location: Location }) => {
      this.code.reveal(location);
    });
    on("ravel-step", ({ location }: { location: Location | null }) => {
      if (!this.#result.classList.contains("stale")) this.code.highlight(location);
    });
    // A page cannot see that a key went to a field in here, and many would open their search at each `/`.
    for (const type of ["keydown", "keypress", "keyup"]) on(type, () => undefined);
  }

  /** Without files, the page's own content shows. */
  setReady(ready: boolean): void {
    this.#main.hidden = !ready;
    this.#content.hidden = ready;
    this.#frame.hidden = !ready && this.#waiting.hidden && !this.#failure.hasChildNodes();
  }

  setDownloading(downloading: boolean): void {
    this.#waiting.hidden = !downloading;
    this.setFailure();
  }

  setRunning(running: boolean): void {
    this.#button.replaceChildren(icon(running ? STOP : PLAY), running ? "Stop" : "Check");
  }

  setStatus(text: string): void {
    this.#status.textContent = text;
  }

  setEdited(edited: boolean): void {
    this.#reset.hidden = !edited;
  }

  setLink(address: string | undefined): void {
    this.#link.hidden = !address;
    if (address) this.#link.href = address;
    else this.#link.removeAttribute("href");
  }

  setFailure(message?: string, retry?: () => void): void {
    const button = retry && h("button", { click: retry }, "Try again");
    this.#failure.replaceChildren();
    if (message) this.#failure.append(h("div", { class: "failure" }, h("span", {}, message), button));
    this.setReady(!this.#main.hidden);
  }

  setResult(report: Report, shown: { ravel: Ravel; project: Project; animated: boolean }): void {
    this.clearResult();
    this.#result.classList.add("shown");
    this.#verdict.report = report;
    if (report.trace) {
      this.#player = this.#result.appendChild(h("ravel-trace"));
      Object.assign(this.#player, { ...shown, violated: report.verdict === "violated", trace: report.trace });
    }
    this.code.mark(report.diagnostics);
  }

  /** Greys the result out, since it is not about the present text. Returns whether there is one. */
  outdate(): boolean {
    this.#result.classList.add("stale");
    this.#player?.pause();
    this.code.highlight(null);
    return this.#result.classList.contains("shown");
  }

  clearResult(): void {
    this.#result.classList.remove("shown", "stale");
    this.#verdict.report = null;
    this.#player?.remove();
    this.#player = undefined;
    this.code.highlight(null);
    this.code.mark([]);
  }
}
