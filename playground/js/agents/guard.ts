// A policy at work: the user makes the agent's tool calls, and sees each one allowed or blocked.
//
// A click only adds a line to the file of calls. The app then has that judged, as after any other edit.

import type { Alternative, Decision, State, ToolEvent } from "ravel-check";
import { prose } from "../../../wasm/npm/src/ui/diagnostic.js";
import { emit, h } from "../../../wasm/npm/src/ui/dom.js";
import { counted, grouped } from "../../../wasm/npm/src/ui/words.js";
import { button, ICONS } from "../elements/result.js";
import { CALLS, isRecord, type Judged, type Judgement, linesOf, MOST_CALLS, parsed } from "./calls.js";
import { diagnostics, headline, short, some } from "./headline.js";
import { eventOf, ToolForm } from "./tools.js";

const MOST_TOOLS = 100;
const MOST_LEGAL = 40;
const MOST_STATES = 4;
const MOST_VARIABLES = 100;

const BACK = "M10 3.5 5.5 8l4.5 4.5";

/** A line of the file, as in `Edit(path: "a") → failed`. */
function spelt(line: string): string {
  const event = parsed(line);
  if (!isRecord(event) || typeof event.action !== "string") return short(typeof event === "string" ? event : line, 160);
  const { action, args, ok, result } = event;
  const given = isRecord(args)
    ? Object.entries(args).map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    : [args ?? []].flat().map((value) => JSON.stringify(value));
  const outcome = [
    ok === true && "succeeded",
    ok === false && "failed",
    result !== undefined && JSON.stringify(result),
  ];
  const ending = outcome.filter(Boolean).join(", ");
  return short(action + (given.length > 0 ? `(${given.join(", ")})` : "") + (ending && ` → ${ending}`), 160);
}

const rules = (names: string[]) => some(names, 12, (name) => h("code", { class: "rule" }, short(name)));

const word = ({ allowed }: Decision) => (allowed ? "Allowed" : "Blocked");

function section(name: string, title: string, ...parts: HTMLElement[]): HTMLElement {
  return h("section", { class: name, "aria-label": title }, h("h2", {}, title), ...parts);
}

export class GuardView {
  readonly #status = h("div", { role: "status" });
  readonly #details = h("div", { class: "details" });
  readonly #verdict = h("div", {}, this.#status, this.#details);
  readonly #tools = h("div");
  readonly #legal = h("div", { class: "chips", tabindex: -1 });
  readonly #states = h("div");
  readonly #log = h("div");
  readonly #undo = button(BACK, "Undo", () => {
    this.#write(linesOf(this.#calls).slice(0, -1));
  });
  readonly #reset = button(ICONS.again, "Reset", () => {
    this.#write([]);
  });
  readonly #panel = h(
    "div",
    { class: "panel" },
    section("tools", "Tools", this.#tools),
    section("legal", "Legal now", this.#legal),
    section("state", "The policy's state", this.#states),
    section("log", "Log", h("span", { class: "ways" }, this.#undo, this.#reset), this.#log),
  );
  readonly element = h("div", { class: "view policy" }, this.#verdict, this.#panel);

  /** By the action's name and parameters, so that what has been typed outlasts an edit of the policy. */
  #forms = new Map<string, ToolForm>();
  #judgement: Judgement | undefined;
  #calls = "";

  /** `calls` is the file as it is now, which may be ahead of the judgement. */
  show(judgement: Judgement, calls: string): void {
    this.#calls = calls;
    const before = this.#judgement;
    if (judgement === before) return;
    this.#judgement = judgement;
    this.#panel.hidden = !judgement.outline;
    this.#drawVerdict(judgement);
    if (!judgement.outline) return;
    this.#drawTools(judgement);
    this.#drawLegal(judgement);
    this.#drawStates(judgement.states, before?.states[0]);
    this.#drawLog(judgement);
  }

  #write(lines: string[]): void {
    const text = lines.map((line) => `${line}\n`).join("");
    if (text !== this.#calls) emit(this.element, "ravel-edit", { file: CALLS, text: (this.#calls = text) });
  }

  readonly #call = (event: ToolEvent): void => {
    this.#write([...linesOf(this.#calls), JSON.stringify(event)]);
  };

  #drawVerdict({ verdict, outline, log, rest, diagnostics: problems }: Judgement): void {
    const last = log.at(-1);
    const say = (tone: typeof verdict, title: string, text: string | Node, ...why: (string | Node)[]) => {
      this.#verdict.className = `verdict is-${tone}`;
      this.#status.replaceChildren(headline(tone, title, text), h("p", { class: "why" }, ...why));
    };
    if (!outline) {
      say(verdict, "No guard", verdict === "error" ? "the policy has errors" : "the policy was not loaded");
    } else if (rest > 0) {
      say(
        "unknown",
        "Not judged",
        `the log is over the limit of ${counted(MOST_CALLS, "call")}`,
        "Undo some, or reset it.",
      );
    } else if (!last) {
      say(
        "holds",
        "Ready",
        `${short(outline.name)} guards ${counted(outline.actions.length, "tool")}`,
        "You are the agent: call a tool.",
      );
    } else {
      const { decision } = last;
      const call = h("code", {}, spelt(last.line));
      const step = `Call ${grouped(log.length)}`;
      if (decision.allowed) say("holds", word(decision), call, `${step} breaks no rule.`);
      else if (decision.failure)
        say("unknown", word(decision), call, `${step} could not be judged, so it was refused.`);
      else if (decision.rules.length > 0)
        say("violated", word(decision), call, `${step} breaks `, ...rules(decision.rules));
      else say("violated", word(decision), call, ...prose(decision.message ?? ""));
    }
    // The failure of an earlier call is in the log.
    const isShown = (it: Judgement["diagnostics"][number]) =>
      !outline || it.severity !== "error" || last?.decision.failure;
    this.#details.replaceChildren(...diagnostics(problems.filter(isShown)));
  }

  #drawTools({ outline, legal, log }: Judgement): void {
    const [actions, old] = [outline?.actions ?? [], this.#forms];
    this.#forms = new Map();
    const elements = some(actions, MOST_TOOLS, (action) => {
      const key = JSON.stringify(action);
      const form = old.get(key) ?? new ToolForm(action, this.#call);
      this.#forms.set(key, form);
      return form.element;
    });
    // Moving a form would take the focus from it.
    if ([...old.keys()].join() !== [...this.#forms.keys()].join()) this.#tools.replaceChildren(...elements);
    const made = log.flatMap(({ line }) => {
      const event = parsed(line);
      return isRecord(event) && isRecord(event.args) ? { action: String(event.action), args: event.args } : [];
    });
    for (const form of this.#forms.values()) form.suggest([...made.reverse(), ...legal]);
  }

  #drawLegal({ legal, outline }: Judgement): void {
    const chip = ({ action, args, text }: Alternative) => {
      if (!args) return h("code", { title: "It may be legal with some arguments." }, short(text));
      const click = () => {
        const canFail = outline?.actions.some(({ name, parameters }) => name === action && parameters.includes("ok"));
        this.#call(eventOf(action, Object.entries(canFail ? { ...args, ok: true } : args)));
      };
      return h("button", { type: "button", class: "mono", click }, short(text, 44));
    };
    const focused = this.#legal.querySelector(":focus");
    const none = h("p", { class: "muted" }, "No call is legal.");
    this.#legal.replaceChildren(...(legal.length > 0 ? some(legal, MOST_LEGAL, chip) : [none]));
    if (!focused) return;
    const twin = Array.from(this.#legal.querySelectorAll("button")).find(
      (it) => it.textContent === focused.textContent,
    );
    (twin ?? this.#legal).focus({ preventScroll: true });
  }

  #drawStates(states: State[], before: State | undefined): void {
    const table = (state: State) => {
      const row = ([name, value]: [string, string]) => {
        const changed = states.length === 1 && before !== undefined && before[name] !== value;
        return h(
          "div",
          { class: changed ? "changed" : undefined },
          h("dt", {}, short(name)),
          h("dd", {}, short(value, 400)),
        );
      };
      return h("dl", { class: "mono" }, ...Object.entries(state).slice(0, MOST_VARIABLES).map(row));
    };
    const several =
      states.length > 1 ? [h("p", { class: "muted" }, `${grouped(states.length)} states fit the calls so far.`)] : [];
    this.#states.replaceChildren(...several, ...some(states, MOST_STATES, table));
  }

  #drawLog({ log }: Judgement): void {
    const item = ({ line, decision }: Judged, at: number) => {
      const { allowed, failure } = decision;
      return h(
        "li",
        { class: allowed ? "good" : failure ? "warn" : "bad" },
        h("span", { class: "number" }, grouped(at + 1)),
        h("span", { class: "tag" }, word(decision)),
        h(
          "span",
          {},
          h("code", {}, spelt(line)),
          " ",
          ...rules(decision.rules),
          failure && h("span", { class: "muted" }, ...prose(failure.message)),
        ),
      );
    };
    const empty = h("p", { class: "muted" }, "No call has been made.");
    this.#log.replaceChildren(log.length > 0 ? h("ol", { reversed: true }, ...log.map(item).reverse()) : empty);
  }
}
