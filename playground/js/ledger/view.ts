// <ravel-ledger>: a ledger's conclusion, its graph, and the impact of an entry.

import { define, h, shadow } from "../../../wasm/npm/src/ui/dom.js";
import { download } from "../../../wasm/npm/src/ui/download.js";
import canvasCss from "../../../wasm/npm/src/ui/drawing/canvas.css";
import headlineCss from "../../../wasm/npm/src/ui/headline.css";
import verdictCss from "../../../wasm/npm/src/ui/verdict.css";
import { capital, grouped, visible } from "../../../wasm/npm/src/ui/words.js";
import { headline, short } from "../agents/headline.js";
import common from "../elements/common.css";
import { button, ICONS, size } from "../elements/result.js";
import graphCss from "../graph/style.css";
import { Canvas } from "./canvas.js";
import { Clerk } from "./clerk.js";
import type { Order, Sight } from "./messages.js";
import { inspect, overview } from "./panel.js";
import css from "./style.css";
import { CONCLUSIONS, entries, tally } from "./words.js";

/** The worker holds every entry twice, and goes through all of them after each change. */
const MOST_BYTES = 64 << 20;

export class RavelLedger extends HTMLElement {
  readonly #clerk = new Clerk();
  readonly #canvas = new Canvas((id, enter) => void this.#send({ kind: "select", id }, enter));
  readonly #verdict = h("div", { class: "verdict", role: "status" }, "Reading the ledger…");
  readonly #undo = button(ICONS.again, "Undo", () => void this.#send({ kind: "undo" }));
  readonly #stages = h("select", {
    "aria-label": "Stage",
    change: () => void this.#send({ kind: "stage", stage: this.#stages.value }),
  });
  readonly #actions = h(
    "div",
    { class: "actions", hidden: true },
    this.#stages,
    this.#undo,
    button(ICONS.download, "Download", () => void this.#send({ kind: "download" })),
  );
  readonly #alert = h("p", { class: "alert", role: "alert" });
  readonly #legend = h("div", { class: "legend" });
  readonly #words = h("input", { type: "text", placeholder: "Find an id or words", "aria-label": "Find" });
  readonly #panel = h("section", { class: "inspector", "aria-label": "Details" });
  readonly #body = h("div", { class: "body", hidden: true });

  #name = "";
  #sight: Sight | undefined;
  #lastOrder: Order | undefined;
  #waiting = 0;
  #changes = { made: 0, saved: 0 };

  constructor() {
    super();
    const submit = (event: SubmitEvent) => {
      event.preventDefault();
      const words = this.#words.value.trim();
      if (words) void this.#send({ kind: "find", words });
    };
    const find = h("form", { role: "search", submit }, this.#words);
    this.#body.append(
      h("div", { class: "bar" }, this.#legend, find, ...this.#canvas.buttons),
      h("div", { class: "main" }, this.#canvas.element, this.#panel),
    );
    // Escape first leaves the entry, and only then closes the dialog.
    this.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !this.#sight?.selection) return;
      event.preventDefault();
      this.#canvas.focus();
      void this.#send({ kind: "select", id: undefined });
    });
    const top = h("div", { class: "summary" }, this.#verdict, this.#actions);
    shadow(this, headlineCss + verdictCss + canvasCss + graphCss + common + css).append(top, this.#alert, this.#body);
  }

  /** Whether it has changes that are in no download. */
  get unsaved(): boolean {
    return this.#changes.made > this.#changes.saved;
  }

  open(file: File): void {
    this.#name = file.name;
    if (file.size <= MOST_BYTES) void this.#send({ kind: "open", file });
    else this.say(`It is larger than the limit of ${size(MOST_BYTES)}. Use the command ravel ledger.`);
  }

  disconnectedCallback(): void {
    this.#clerk.close();
    this.#canvas.close();
  }

  /** Tells the user of a failure. */
  say(text: string): void {
    this.#alert.textContent = capital(visible(text));
    if (this.#sight || !text) return;
    this.#verdict.replaceChildren(headline("error", "Not opened", short(this.#name)));
  }

  async #send(order: Order, enter = false): Promise<void> {
    this.#lastOrder = order;
    this.#body.ariaBusy = String(++this.#waiting > 0);
    const answer = await this.#clerk.ask(order, () => order.kind !== "select" || order === this.#lastOrder);
    this.#body.ariaBusy = String(--this.#waiting > 0);
    if (!answer) return;
    this.say("failure" in answer ? answer.failure : "");
    if ("text" in answer) {
      download(this.#name, answer.text, "application/jsonl");
      this.#changes.saved = this.#changes.made;
    } else if ("sight" in answer) {
      if (order.kind === "retract" || order.kind === "undo") this.#changes.made += 1;
      this.#show(answer.sight, enter);
    }
  }

  #show(sight: Sight, enter: boolean): void {
    this.#sight = sight;
    const { conclusion, selection, standing, stages, stage } = sight;
    const losesFocus = this.#panel.matches(":focus-within") || (standing.count === 0 && this.#undo.matches(":focus"));
    this.#body.hidden = this.#actions.hidden = false;
    this.#undo.disabled = standing.count === 0;
    this.#stages.hidden = stages.length < 2;
    this.#stages.replaceChildren(...stages.map((name) => new Option(short(name, 30), name, false, name === stage)));

    const { verdict, word, meaning } = CONCLUSIONS[conclusion];
    const torn =
      sight.tornLine !== null && `Line ${grouped(sight.tornLine)} is cut short. It is left out, also of a download.`;
    const parts = [headline(verdict, capital(word), meaning), h("p", { class: "counts muted" }, tally(sight))];
    if (torn) parts.push(h("p", { class: "caveat" }, torn));
    this.#verdict.className = `verdict is-${verdict}`;
    // A screen reader would say it again.
    if (parts.map((part) => part.textContent).join("") !== this.#verdict.textContent) {
      this.#verdict.replaceChildren(...parts);
    }

    this.#legend.replaceChildren(...legend(sight));
    const send = (order: Order) => void this.#send(order);
    this.#panel.replaceChildren(...(selection ? inspect(selection, conclusion, send) : overview(sight, send)));
    if (enter || losesFocus) this.#panel.querySelector("h2")?.focus({ preventScroll: true });
    this.#canvas.show(sight);
  }
}

function legend({ entries: all, active, centre, drawn, links, selection }: Sight): HTMLElement[] {
  const parts = {
    size: entries(all) + (active < all ? `, ${grouped(all - active)} withdrawn` : ""),
    part: centre !== undefined && `Too many to draw: these are ${grouped(drawn.length)} around ${short(centre, 24)}.`,
    links: links.count > links.first.length && `${grouped(links.count - links.first.length)} arrows are left out.`,
    "key initial": selection && "it rests on",
    key: selection && "would fall with it",
  };
  return Object.entries(parts).flatMap(([name, text]) => (text ? h("span", { class: name }, text) : []));
}

define("ravel-ledger", RavelLedger);
