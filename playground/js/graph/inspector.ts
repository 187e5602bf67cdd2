// One state in full, with the steps that lead to it and from it.

import { h, icon } from "../../../wasm/npm/src/ui/dom.js";
import { type Link, type Marks, type Model, type State, nameOf } from "./model.js";
import { count } from "./text.js";

export interface Wishes {
  follow: (index: number) => void;
  /** Picks out a state in the picture. */
  point: (index: number) => void;
  explore: () => void;
  close: () => void;
}

export function inspect(
  model: Model,
  marks: Marks,
  state: State,
  { follow, point, explore, close }: Wishes,
): HTMLElement[] {
  const places = marks.states.get(state);
  const steps = (title: string, links: Link[], end: "from" | "to", none: string) => {
    const rows = links.map((link) => {
      const click = () => {
        follow(link[end]);
      };
      const [pointerenter, pointerleave] = [link[end], state.index].map((index) => () => {
        point(index);
      });
      const other = link.from === link.to ? "no change" : `${end} ${nameOf(link[end]).toLowerCase()}`;
      const actions = h("span", { class: marks.links.has(link) ? "mono marked" : "mono" }, link.actions.join(", "));
      return h(
        "li",
        {},
        h(
          "button",
          { class: "quiet", click, pointerenter, pointerleave },
          actions,
          " ",
          h("span", { class: "muted" }, other),
        ),
      );
    });
    const list = rows.length > 0 ? h("ul", { "aria-label": title }, ...rows) : h("p", { class: "muted" }, none);
    return h("div", {}, h("h3", {}, title), list);
  };
  return [
    h(
      "div",
      { class: "heading" },
      h(
        "div",
        { class: "title" },
        h("h2", { tabindex: -1 }, nameOf(state.index)),
        state.initial
          ? h("span", { class: "tag initial" }, "initial")
          : h("span", { class: "muted" }, `${count(state.depth, "step")} from the start`),
        places && h("span", { class: "tag marked" }, `counterexample, no. ${String(places[0])}`),
      ),
      h("button", { click: explore }, "Explore from here"),
      h("button", { class: "quiet square", "aria-label": "Close", click: close }, icon("M4 4l8 8M12 4l-8 8")),
    ),
    h(
      "div",
      { class: "details" },
      h("dl", { class: "mono" }, ...model.vars.flatMap((name, at) => [h("dt", {}, name), h("dd", {}, state.text[at])])),
      h(
        "div",
        { class: "steps" },
        steps("Steps out", state.outgoing, "to", "None."),
        steps(
          "Steps in",
          state.incoming.filter(({ from, to }) => from !== to),
          "from",
          "None.",
        ),
      ),
    ),
  ];
}
