// The picture that a spec's AnimView gives of the current state.

import type { Diagnostic, Evaluation, Location } from "../../api.js";
import { diagnostic } from "../diagnostic.js";
import { h, SVG } from "../dom.js";
import { failure, Series, type Source } from "../trace/series.js";
import { stateName } from "../trace/step.js";
import { iconButton } from "../trace/transport.js";
import { cut, grouped } from "../words.js";
import { tagged } from "./itf.js";
import { type Layout, type Picture, pictureOf } from "./picture.js";
import { Stage } from "./stage.js";

/** Small pieces bring the first picture soon, also where one takes long to evaluate. */
const PLAN = { size: 8, reach: 4 };
/** The milliseconds that go into measuring other frames when a piece arrives. A scrub brings one piece after another. */
const SURVEY = { first: 40, later: 4 };
/** Room for strokes and arrow heads, which a measured box leaves out. */
const PADDING = 8;
/** A small drawing is enlarged at most so many times. */
const ZOOM = 2;
const OMISSIONS_SHOWN = 6;

function frameOf({ value, text, error }: Evaluation, layout: Layout | undefined): Picture | Diagnostic {
  if (error) return error;
  if (value !== null && tagged(value, "#unserializable") !== undefined && text?.endsWith("...")) {
    return failure("invalid-picture", "AnimView is too large to draw", "draw fewer elements");
  }
  const hint = "build it with the module SVG, such as Group(<<Circle(20, 20, 10, <<>>)>>, <<>>)";
  const picture = value === null ? undefined : pictureOf(value, layout);
  return picture ?? failure("invalid-picture", `AnimView is ${cut(text ?? "", 60)}, which is not an SVG element`, hint);
}

export class AnimationPane {
  readonly #stage = new Stage();
  /** Frames are drawn here, unseen, to be measured. */
  readonly #ruler = new Stage();
  readonly #svg = document.createElementNS(SVG, "svg");
  readonly #card = h("div", { class: "canvas" }, this.#svg);
  readonly #problem = h("div", { class: "problem", hidden: true, tabindex: 0 });
  readonly #omitted = h("p", { class: "omitted", hidden: true });
  readonly element = h("div", { class: "animation", hidden: true }, this.#card, this.#problem, this.#omitted);
  readonly #opens: (location: Location) => boolean;
  #series: Series | undefined;
  #frames = new WeakMap<Evaluation, Picture | Diagnostic>();
  #shown: Picture | Diagnostic | undefined;
  #layout: Layout | undefined;
  #loading = false;
  #index = 0;
  #motion = 0;
  /** What the frames that were measured cover together. It only grows, so the picture keeps still. */
  #box: { left: number; top: number; right: number; bottom: number } | undefined;
  #measured = new Set<number>();

  constructor(opens: (location: Location) => boolean) {
    this.#opens = opens;
    this.#svg.setAttribute("role", "img");
    this.#svg.ariaLabel = "Picture of the state";
    this.#svg.append(this.#stage.element, this.#ruler.element);
    this.#ruler.element.setAttribute("opacity", "0");
    const enlarge = iconButton("Enlarge the picture", "M9.5 3H13v3.5M13 3L9.3 6.7M6.5 13H3V9.5M3 13l3.7-3.7", () => {
      enlarge.ariaPressed = String(this.element.classList.toggle("large"));
    });
    enlarge.ariaPressed = "false";
    this.#card.append(enlarge);
    // Nothing can be measured while the element is not displayed.
    new ResizeObserver(() => {
      if (!this.#box) this.#draw(true);
    }).observe(this.#card);
  }

  /** The last picture stays until one from the new source has come. */
  load(source: Source | undefined): void {
    this.#series?.close();
    this.#series =
      source &&
      new Series(source, ["AnimView"], PLAN, () => {
        this.#draw(true);
      });
    this.#box = undefined;
    this.#measured.clear();
    this.element.hidden = !source;
    if (source) return;
    this.#shown = undefined;
    this.#stage.draw([], 0);
  }

  /** Moves to a state's picture in `motion` milliseconds. */
  show(index: number, motion: number): void {
    [this.#index, this.#motion] = [index, motion];
    this.#series?.seek(index);
    this.#draw(false);
  }

  #frame(index: number): Picture | Diagnostic | undefined {
    const evaluation = this.#series?.at(index)?.[0];
    if (!evaluation) return undefined;
    const frame = this.#frames.get(evaluation) ?? frameOf(evaluation, this.#layout);
    if ("shapes" in frame && frame.needsLayout) {
      void this.#loadLayout();
      return undefined;
    }
    this.#frames.set(evaluation, frame);
    return frame;
  }

  async #loadLayout(): Promise<void> {
    if (this.#loading) return;
    this.#loading = true;
    this.#layout = await import("./digraph.js").then(
      (module) => module.drawGraph,
      () => () => "a graph, since the code for its layout did not load",
    );
    this.#draw(true);
  }

  #draw(survey: boolean): void {
    const frame = this.#frame(this.#index);
    this.element.ariaBusy = String(!frame);
    if (!frame) return;
    const before = this.#shown;
    this.#shown = frame;
    this.#card.hidden = !("shapes" in frame);
    this.#problem.hidden = "shapes" in frame;
    if (!("shapes" in frame)) {
      this.#omitted.hidden = true;
      const title = h("p", { class: "muted" }, "AnimView cannot be drawn in this state.");
      if (frame !== before) this.#problem.replaceChildren(title, diagnostic(frame, this.#opens));
      return;
    }

    this.#card.classList.toggle("paper", !frame.themed);
    this.#svg.ariaLabel = `Picture of ${stateName(this.#index).toLowerCase()}`;
    this.#fit(frame, survey);
    if (frame === before) return;
    const still = !before || !("shapes" in before) || matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#stage.draw(frame.shapes, still ? 0 : this.#motion);

    const omitted = [...frame.omitted];
    const more = omitted.length > OMISSIONS_SHOWN ? ` and ${grouped(omitted.length - OMISSIONS_SHOWN)} more` : "";
    this.#omitted.hidden = omitted.length === 0;
    this.#omitted.textContent = `Left out of the picture: ${omitted.slice(0, OMISSIONS_SHOWN).join(", ")}${more}.`;
  }

  #fit(picture: Picture, survey: boolean): void {
    if (picture.viewBox) {
      this.#svg.setAttribute("viewBox", picture.viewBox);
      this.#svg.style.maxWidth = "";
      return;
    }
    if (this.#card.clientWidth === 0) return;
    const end = performance.now() + (this.#box ? SURVEY.later : SURVEY.first);
    this.#measure(this.#index);
    for (let far = 1; survey && far < PLAN.size * (PLAN.reach + 1) && performance.now() < end; far++) {
      this.#measure(this.#index + far);
      this.#measure(this.#index - far);
    }
    this.#ruler.draw([], 0);
    if (!this.#box) return;
    const { left, top, right, bottom } = this.#box;
    const [width, height] = [right - left + 2 * PADDING, bottom - top + 2 * PADDING];
    this.#svg.setAttribute("viewBox", [left - PADDING, top - PADDING, width, height].join(" "));
    this.#svg.style.maxWidth = `${String(ZOOM * width)}px`;
  }

  #measure(index: number): void {
    const frame = this.#measured.has(index) ? undefined : this.#frame(index);
    if (!frame || !("shapes" in frame)) return;
    this.#measured.add(index);
    this.#ruler.draw(frame.shapes, 0);
    const { x, y, width, height } = this.#ruler.element.getBBox();
    // An empty frame has no place, and one that is scaled beyond measure has none that a browser takes.
    if (!(width + height > 0 && Math.abs(x) + Math.abs(y) + width + height < 1e9)) return;
    const { left = x, top = y, right = x, bottom = y } = this.#box ?? {};
    this.#box = {
      left: Math.min(left, x),
      top: Math.min(top, y),
      right: Math.max(right, x + width),
      bottom: Math.max(bottom, y + height),
    };
  }
}
