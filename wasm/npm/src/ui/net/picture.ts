// The net as SVG elements, with its tokens.

import type { NetNode, NetPosition, NetView, PlaceTokens } from "../../api.js";
import type { Scene } from "../drawing/camera.js";
import { type Box, type Point, around, corners, s } from "../drawing/shapes.js";
import { counted } from "../words.js";
import { type Layout, type Link, RADIUS } from "./layout.js";
import { HALF, Room, aroundNode, besideLine, lineOf } from "./lines.js";
import { LINE, amountOf, coloursOf, labelOf, line, nameOf, widthOf } from "./text.js";

/** The centres of up to five tokens, as on a die. */
// prettier-ignore
const PIPS = [
  [],
  [[0, 0]],
  [[-6, 0], [6, 0]],
  [[0, -6.5], [-6, 4], [6, 4]],
  [[-5.5, -5.5], [5.5, -5.5], [-5.5, 5.5], [5.5, 5.5]],
  [[-7, -7], [7, -7], [0, 0], [-7, 7], [7, 7]],
] as const;

/** How many characters of a place's colours are drawn, and how many are kept free for them. */
const COLOURS = { most: 30, room: 13 };
/** The most tokens that move at once. */
const MOST_MOVING = 60;

interface Place {
  node: NetNode;
  title: SVGTitleElement;
  tokens: SVGGElement;
  colours: SVGTextElement | undefined;
  /** What it shows now. */
  shown?: string;
}

interface Transition {
  element: SVGGElement;
  box: Box;
  links: { link: Link; path: string; element: SVGGElement }[];
}

const boxAt = (centre: Point): Box => ({ ...centre, width: 2 * RADIUS, height: 2 * RADIUS });

export class Picture {
  readonly element: SVGGElement;
  readonly scene: Scene;
  readonly #places: Place[];
  readonly #transitions: Transition[];
  readonly #moving = s("g", { class: "moving" });
  /** The elements that have each class. */
  readonly #classes = new Map<string, Element[]>();
  #motion: ReturnType<typeof setTimeout> | undefined;

  constructor(net: NetView, { centres, links }: Layout, initial: NetPosition) {
    const [room, count, spots] = [new Room(), net.places.length, centres.map(boxAt)];
    const centreOf = (index: number) => centres[index] ?? { x: 0, y: 0 };
    const lines = links.map((link) => ({
      link,
      ...lineOf(link, centreOf(link.place), centreOf(count + link.transition)),
    }));
    for (const one of lines) if (!one.link.minor) room.addLine(one);
    for (const spot of spots) room.add(spot);

    // Text keeps to the side of its spot that faces the node, since the colours change in length.
    const texts = s("g", { class: "texts" });
    const write = (index: number, rows: { kind: string; text: string }[], least = 0) => {
      const centre = centreOf(index);
      const width = Math.max(least, ...rows.map(({ text }) => widthOf(text)));
      const spot = room.choose(aroundNode(centre, { width, height: rows.length * LINE })) ?? boxAt(centre);
      const side = Math.sign(Math.round(spot.x - centre.x));
      const [x, anchor] = [spot.x - (side * width) / 2, ["end", "middle", "start"][side + 1] ?? ""];
      spots.push(spot);
      // The name is next to its node.
      const down = spot.y < centre.y - 1 ? -1 : 1;
      return rows.map(({ kind, text }, row) => {
        const y = spot.y + down * (row - (rows.length - 1) / 2) * LINE;
        return texts.appendChild(s("text", { class: kind, x, y, "text-anchor": anchor }, text));
      });
    };
    const nodes = s("g");
    const group = (kind: string, index: number, ...parts: Element[]) => {
      const { x, y } = centreOf(index);
      return nodes.appendChild(s("g", { class: kind, transform: `translate(${[x, y].join()})` }, ...parts));
    };

    const marking = new Map(initial.marking.map((held) => [held.place, held]));
    this.#places = net.places.map((node, index) => {
      const [title, tokens, held] = [s("title"), s("g", { class: "tokens" }), marking.get(index)];
      group("place", index, title, s("circle", { class: "shape", r: RADIUS }), tokens).dataset.id = node.id;
      const rows = [{ kind: "name", text: nameOf(node) }];
      // A place with one colour, such as the plain dot, says all by its count.
      const coloured = net.size.coloured && node.count > 1;
      if (coloured) rows.push({ kind: "colours", text: held ? line(coloursOf(held), COLOURS.most) : "" });
      const [, colours] = write(index, rows, coloured ? widthOf(" ".repeat(COLOURS.room)) : 0);
      return { node, title, tokens, colours };
    });
    this.#transitions = net.transitions.map((node, index) => {
      const square = (kind: string, half: number) =>
        s("rect", { class: kind, x: -half, y: -half, width: 2 * half, height: 2 * half, rx: half - HALF + 3 });
      const title = s("title", {}, line(node.name, 200));
      const element = group("transition", count + index, title, square("halo", HALF + 6), square("shape", HALF));
      Object.assign(element.dataset, { id: node.id, index });
      write(count + index, [{ kind: "name", text: nameOf(node) }]);
      return { element, box: boxAt(centreOf(count + index)), links: [] };
    });

    const arcs = s("g");
    for (const one of lines) {
      const { link, path, heads } = one;
      const element = s(
        "g",
        { class: link.minor ? "arc minor" : "arc" },
        s("path", { d: path }),
        s("path", { class: "head", d: heads }),
      );
      this.#transitions[link.transition]?.links.push({ link, path, element: arcs.appendChild(element) });
      const label = labelOf(link.label);
      const spot = label && room.choose(besideLine(one, { width: widthOf(label), height: LINE - 2 }));
      if (!spot) continue;
      spots.push(spot);
      const title = s("title", {}, line(link.label, 1000));
      texts.append(s("text", { class: "label", x: spot.x, y: spot.y, "text-anchor": "middle" }, label, title));
    }
    this.element = s("g", { "aria-hidden": "true" }, arcs, texts, nodes, this.#moving);
    const bounds = around([...spots.flatMap(corners), ...links.flatMap(({ bends }) => bends)]);
    this.scene = { bounds, largest: 1.4, start: this.#transitions[initial.enabled[0]?.transition ?? 0]?.box ?? bounds };
  }

  boxOf(transition: number): Box | undefined {
    return this.#transitions[transition]?.box;
  }

  /** Picks out a transition with its arcs. */
  light(transition: number | undefined): void {
    this.#give("lit", this.#withArcs(transition));
  }

  /** `fired` has led here. Its tokens take `milliseconds` to move along its arcs. */
  show(position: NetPosition, fired: number | undefined, milliseconds: number): void {
    clearTimeout(this.#motion);
    this.#moving.replaceChildren();
    this.#give("fired", this.#withArcs(fired));
    const enabled = position.enabled.flatMap(({ transition }) => this.#transitions[transition]?.element ?? []);
    const links = this.#transitions[fired ?? -1]?.links ?? [];
    const marking = new Map(position.marking.map((held) => [held.place, held]));
    const awaiting = new Set(milliseconds > 0 ? links.flatMap(({ link }) => (link.gives ? link.place : [])) : []);
    for (const [index, place] of this.#places.entries()) if (!awaiting.has(index)) fill(place, marking.get(index));
    this.#give("enabled", enabled);
    if (milliseconds <= 0) return;

    const duration = milliseconds / 2;
    const send = (path: string, offsetDistance: string[], delay: number) => {
      const token = this.#moving.appendChild(s("circle", { r: 5.5, opacity: 0 }));
      token.style.offsetPath = `path("${path}")`;
      token.animate({ offsetDistance, opacity: [1, 1] }, { duration, delay, easing: delay ? "ease-out" : "ease-in" });
    };
    for (const { link, path } of links.slice(0, MOST_MOVING)) {
      if (link.takes) send(path, ["0%", "100%"], 0);
      if (link.gives) send(path, ["100%", "0%"], duration);
    }
    this.#motion = setTimeout(() => {
      this.show(position, fired, 0);
    }, milliseconds);
  }

  #withArcs(index: number | undefined): Element[] {
    const transition = this.#transitions[index ?? -1];
    return transition ? [transition.element, ...transition.links.map(({ element }) => element)] : [];
  }

  #give(name: string, elements: Element[]): void {
    for (const element of this.#classes.get(name) ?? []) element.classList.remove(name);
    for (const element of elements) element.classList.add(name);
    this.#classes.set(name, elements);
  }
}

function fill(place: Place, held: PlaceTokens | undefined): void {
  const [tokens, colours] = [held?.tokens ?? 0, held && place.colours ? coloursOf(held) : ""];
  const shown = `${line(place.node.name, 200)}: ${counted(tokens, "token")}\n${line(colours, 1000)}`.trim();
  if (shown === place.shown) return;
  place.title.textContent = place.shown = shown;
  if (place.colours) place.colours.textContent = line(colours, COLOURS.most);
  const pips: readonly (readonly [number, number])[] | undefined = PIPS[tokens];
  const amount = amountOf(tokens);
  const drawn = pips?.map(([cx, cy]) => s("circle", { cx, cy, r: tokens === 1 ? 5.5 : 4.2 }));
  place.tokens.replaceChildren(...(drawn ?? [s("text", { class: amount.length > 3 ? "long" : "" }, amount)]));
}
