// Draws one frame after another on the same elements, so that they can move.

import { SVG } from "../dom.js";
import type { Shape } from "./picture.js";
import { absent, tween } from "./tween.js";

interface Actor {
  element: SVGElement;
  text: Text;
}

/** Each element that fades gets a layer of its own, and thousands of those stall the page for seconds. */
const MOST_FADES = 100;

const ease = (share: number) => (share < 0.5 ? 4 * share ** 3 : 1 - (2 - 2 * share) ** 3 / 2);

export class Stage {
  readonly element = document.createElementNS(SVG, "g");
  #actors = new Map<string, Actor>();
  #leaving: Element[] = [];
  #moves: ((share: number) => void)[] = [];
  #frame = 0;
  #fades = 0;

  /** Goes to `shapes` in `motion` milliseconds, from wherever things are now. */
  draw(shapes: Shape[], motion: number): void {
    cancelAnimationFrame(this.#frame);
    for (const element of this.#leaving) element.remove();
    this.element.style.setProperty("--motion", `${String(motion)}ms`);
    const before = this.#actors;
    this.#fades = 0;
    [this.#actors, this.#moves] = [new Map<string, Actor>(), []];
    this.#place(this.element, shapes, before, motion, motion > 0);

    this.#leaving = [...before].filter(([key]) => !this.#actors.has(key)).map(([, actor]) => actor.element);
    const leaving = new Set<Node | null>(this.#leaving);
    for (const element of this.#leaving.filter((it) => !leaving.has(it.parentNode))) {
      const remove = element.remove.bind(element);
      if (motion === 0 || ++this.#fades > MOST_FADES) remove();
      else element.animate({ opacity: 0 }, { duration: motion * 0.6, fill: "forwards" }).onfinish = remove;
    }

    const start = performance.now();
    const advance = () => {
      const share = Math.min((performance.now() - start) / motion, 1);
      for (const move of this.#moves) move(ease(share));
      if (share < 1) this.#frame = requestAnimationFrame(advance);
    };
    if (this.#moves.length > 0) advance();
  }

  #place(parent: Element, shapes: Shape[], before: Map<string, Actor>, motion: number, fade: boolean): void {
    const staying = new Set<Element | undefined>(shapes.map((shape) => before.get(shape.key)?.element));
    let previous: Element | undefined;
    for (const shape of shapes) {
      const known = before.get(shape.key);
      const actor = known ?? enter(shape.tag);
      const { element, text } = actor;
      this.#actors.set(shape.key, actor);

      // Moving a node ends its transitions, so one that is in order stays where it is.
      let next = previous ? previous.nextElementSibling : parent.firstElementChild;
      while (next && !staying.has(next)) next = next.nextElementSibling;
      if (next !== element) parent.insertBefore(element, next);
      previous = element;

      if (text.data !== shape.text) text.data = shape.text;
      this.#update(actor, shape.attributes, known !== undefined && motion > 0);
      if (!known && fade && ++this.#fades <= MOST_FADES) element.animate([{ opacity: 0, offset: 0 }], motion);
      this.#place(element, shape.children, before, motion, known !== undefined && motion > 0);
    }
  }

  #update(actor: Actor, attributes: Map<string, string>, moving: boolean): void {
    const { element } = actor;
    // An attribute that was on its way out when the last move was cut short is still on the element.
    for (const name of new Set([...element.getAttributeNames(), ...attributes.keys()])) {
      const [now, goal] = [element.getAttribute(name) ?? undefined, attributes.get(name)];
      if (now === goal) continue;
      const arrive = () => {
        if (goal === undefined) element.removeAttribute(name);
        else element.setAttribute(name, goal);
      };
      const [from, to] = [now ?? absent(name, goal ?? ""), goal ?? absent(name, now ?? "")];
      const between = moving && from !== undefined && to !== undefined && tween(name, from, to);
      if (!between) arrive();
      else {
        this.#moves.push((share) => {
          if (share < 1) element.setAttribute(name, between(share));
          else arrive();
        });
      }
    }
  }
}

function enter(tag: string): Actor {
  const element = document.createElementNS(SVG, tag);
  return { element, text: element.appendChild(new Text()) };
}
