// What stands beside the graph: the selected entry with its impact, or else the checks and the retractions.

import type { Event } from "ravel-check/ledger";
import { h } from "../../../wasm/npm/src/ui/dom.js";
import { grouped, visible } from "../../../wasm/npm/src/ui/words.js";
import { short } from "../agents/headline.js";
import { button, ICONS } from "../elements/result.js";
import type { Brief, Order, Selection, Sight, Some } from "./messages.js";
import { CLASSES, CONCLUSIONS, entries, kind, told } from "./words.js";

type Send = (order: Order) => void;
type Part = string | Node;

function list<T>(title: string, { first, count }: Some<T>, row: (item: T) => Part[]): Part[] {
  if (count === 0) return [];
  const more = count > first.length && h("li", { class: "more muted" }, `and ${grouped(count - first.length)} more`);
  const rows = first.map((item) => h("li", {}, ...row(item)));
  return [h("h3", {}, `${title} (${grouped(count)})`), h("ul", {}, ...rows, more)];
}

function jump(send: Send, id: string | undefined, ...parts: Part[]): HTMLElement {
  if (id === undefined) return h("p", { class: "more" }, ...parts);
  const click = send.bind(null, { kind: "select", id });
  return h("button", { type: "button", class: "quiet", click }, ...parts);
}

const undoing = (send: Send, { id, entry }: Event, text: string) =>
  button(ICONS.again, text, send.bind(null, { kind: "undo", event: id }), `Restore ${short(entry)}`);

const conclusion = (name: Sight["conclusion"]) =>
  h("strong", { class: CONCLUSIONS[name].tone }, CONCLUSIONS[name].word);

export function overview({ open, findings, standing }: Sight, send: Send): HTMLElement[] {
  const found = list("Findings", findings, ({ status, text, entry }) => {
    const tag = h("span", { class: `tag ${status === "blocked" ? "bad" : "warn"}` }, status.replace("_", " "));
    return [jump(send, entry, h("span", {}, short(text, 200), " ", tag))];
  });
  return [
    h("div", { class: "heading" }, h("div", { class: "title" }, h("h2", { tabindex: -1 }, "Overview"))),
    h(
      "div",
      { class: "details", tabindex: 0 },
      h("p", { class: "muted" }, "Select an entry to see what it rests on, and what would fall with it."),
      ...list("Left open", open, (text) => [jump(send, undefined, short(text, 200))]),
      ...(found.length > 0 ? found : [h("h3", {}, "Findings"), h("p", {}, "The structural checks find nothing.")]),
      ...list("Withdrawals", standing, (event) => [
        h("div", { class: "event" }, h("p", {}, told(event)), undoing(send, event, "Restore")),
      ]),
    ),
  ];
}

function impact({ id, closure, without }: Selection, now: Sight["conclusion"], send: Send): HTMLElement {
  const reason = h("input", { type: "text", placeholder: "Why? (optional)", "aria-label": "Reason" });
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    send({ kind: "retract", id, reason: reason.value.trim() });
  };
  return h(
    "form",
    { class: "impact", submit },
    h(
      "p",
      {},
      closure.count > 0
        ? `Retracting it withdraws ${entries(closure.count)} with it. `
        : "No active entry rests on it. ",
      ...(without === now
        ? ["The conclusion stays ", conclusion(now), "."]
        : ["The conclusion goes from ", conclusion(now), " to ", conclusion(without), "."]),
    ),
    h("div", { class: "event" }, reason, h("button", { class: "primary" }, "Retract")),
  );
}

function withdrawal({ event, status }: Selection, send: Send): HTMLElement {
  if (!event) return h("p", { class: "impact" }, `It is ${status}, and the file does not say when or why.`);
  const restore = undoing(send, event, `Restore ${short(event.entry, 12)}`);
  return h("div", { class: "impact event" }, h("p", {}, told(event)), restore);
}

export function inspect(entry: Selection, now: Sight["conclusion"], send: Send): HTMLElement[] {
  const row = (it: Brief | string) => [
    typeof it === "string"
      ? jump(send, undefined, `${short(it)} is missing`)
      : jump(
          send,
          it.id,
          h("b", {}, short(it.id, 24)),
          h("span", { class: it.status === "active" ? "" : "struck" }, short(it.text, 90)),
        ),
  ];
  const closer = button(ICONS.cross, "", send.bind(null, { kind: "select", id: undefined }), "Back to the overview");
  closer.className = "quiet square";
  const isActive = entry.status === "active";
  const tag = isActive ? entry.class && CLASSES[entry.class] : { word: entry.status, tone: "" };
  const origin = `${kind(entry)} by ${short(entry.author)}${entry.stage ? `, in ${short(entry.stage)}` : ""}`;
  const title = h(
    "div",
    { class: "title" },
    h("h2", { tabindex: -1 }, short(entry.id)),
    h("span", { class: "muted" }, origin),
    tag && h("span", { class: `tag ${tag.tone}` }, tag.word),
  );
  return [
    h("div", { class: "heading" }, title, closer),
    h(
      "div",
      { class: "details" },
      h("p", { class: "text", tabindex: entry.text.length > 200 ? 0 : undefined }, visible(entry.text)),
      isActive ? impact(entry, now, send) : withdrawal(entry, send),
      ...list("Would fall with it", entry.closure, row),
      ...list("Cites", entry.cites, row),
    ),
  ];
}
