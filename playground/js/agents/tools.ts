// A form for each action of a policy: its arguments, and a button for each way in which the call can end.

import type { Alternative, PolicyAction, ToolEvent } from "ravel-check";
import { h } from "../../../wasm/npm/src/ui/dom.js";
import { isRecord, parsed } from "./calls.js";
import { short } from "./headline.js";

const MOST_SUGGESTIONS = 30;

/** As the guard compares the names of tools. */
const plain = (name: string): string => name.replace(/[-_.]/g, "").toLowerCase();

/** The text that `parsed` turns into this value. */
const written = (value: unknown) =>
  typeof value === "string" && parsed(value) === value ? value : JSON.stringify(value);

/** The call that gives each parameter its value. Those named `ok`, `result` and `result_NAME` are its outcome. */
export function eventOf(action: string, values: [name: string, value: unknown][]): ToolEvent {
  const event: ToolEvent = { action };
  const [args, parts] = [new Map<string, unknown>(), new Map<string, unknown>()];
  for (const [name, value] of values) {
    if (name === "ok") event.ok = value === true;
    else if (name === "result") event.result = value;
    else if (name.startsWith("result_")) parts.set(name.slice("result_".length), value);
    else args.set(name, value);
  }
  if (args.size > 0) event.args = Object.fromEntries(args);
  if (parts.size > 0) event.result ??= Object.fromEntries(parts);
  return event;
}

interface Field {
  input: HTMLInputElement;
  list: HTMLDataListElement;
  known: Set<string>;
}

let lists = 0;

export class ToolForm {
  readonly element: HTMLElement;
  readonly #name: string;
  readonly #fields = new Map<string, Field>();

  constructor({ name, parameters }: PolicyAction, call: (event: ToolEvent) => void) {
    this.#name = name;
    const fields = parameters.filter((it) => it !== "ok").map((it) => this.#field(it));
    const way = (text: string, value: string) => h("button", { value, "aria-label": `${text}: ${short(name)}` }, text);
    const hasOutcome = parameters.includes("ok");
    const ways = hasOutcome ? [way("Call, succeeds", "true"), way("Call, fails", "false")] : [way("Call", "")];
    const submit = (event: SubmitEvent) => {
      event.preventDefault();
      const values = [...this.#fields].map(([key, { input }]): [string, unknown] => [key, parsed(input.value)]);
      if (hasOutcome) values.push(["ok", event.submitter !== ways[1]]);
      call(eventOf(name, values));
    };
    const parts = [
      h("code", { class: "name" }, short(name)),
      h("span", { class: "fields" }, ...fields),
      h("span", { class: "ways" }, ...ways),
    ];
    this.element = h("form", { class: "tool", submit }, ...parts);
  }

  #field(parameter: string): HTMLElement {
    const list = h("datalist", { id: `values-${String(lists++)}` });
    const quiet = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
    const label = `${short(parameter)} of ${short(this.#name)}`;
    const input = h("input", { type: "text", class: "mono", list: list.id, "aria-label": label, ...quiet });
    this.#fields.set(parameter, { input, list, known: new Set() });
    return h("label", {}, h("span", { class: "muted" }, short(parameter, 24)), input, list);
  }

  /** Offers the arguments of these calls too, and starts an empty field with the first. */
  suggest(calls: Pick<Alternative, "action" | "args">[]): void {
    for (const { action, args } of calls) {
      if (plain(action) !== plain(this.#name) || !isRecord(args)) continue;
      for (const [name, value] of Object.entries(args)) {
        const [field, text] = [this.#fields.get(name), written(value)];
        if (!field || field.known.has(text) || field.known.size === MOST_SUGGESTIONS) continue;
        if (field.known.size === 0) field.input.value ||= text;
        field.known.add(text);
        field.list.append(h("option", { value: text }));
      }
    }
  }
}
