// Draws a run as a message sequence chart: a lifeline for each agent, a row for each step, and then one for each wait.

import type { ProtocolStep, Topology, Wait } from "ravel-check";
import { SVG } from "../../../wasm/npm/src/ui/dom.js";
import { short } from "./headline.js";
import type { History, Hold, Message } from "./history.js";

/** The twin of `--row` in chart.css. */
const ROW = 28;
const NARROWEST_LANE = 104;
const WIDEST_LANE = 260;
const BAR = 7;
/** The width of a letter of the chart's font, or a little more. */
const LETTER = 6.7;
/** How many colours chart.css has for resources. */
const INKS = 5;

export interface Scene {
  topology: Topology;
  run: ProtocolStep[];
  history: History;
  waits: Wait[];
  /** The first step that is drawn. */
  first: number;
  /** The row of each step, counted from the top of the picture. */
  rows: number[];
  /** The row from which steps repeat. */
  loopRow: number;
  /** The row of the first wait. */
  waitRow: number;
  height: number;
}

export const inkOf = ({ resources }: Topology, resource: string): string =>
  `ink-${String(resources.findIndex(({ id }) => id === resource) % INKS)}`;

export const laneWidth = (room: number, lanes: number): number =>
  Math.floor(Math.min(Math.max(room / lanes, NARROWEST_LANE), WIDEST_LANE));

function svg(tag: string, attributes: Record<string, string | number>, text?: string): SVGElement {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  if (text !== undefined) element.textContent = text;
  return element;
}

const path = (kind: string, ...parts: (string | number)[]) => svg("path", { class: kind, d: parts.join(" ") });

export class Picture {
  readonly element: SVGElement;
  readonly #scene: Scene;
  readonly #lane: number;
  readonly #lanes: Map<string, number>;
  /** Text lies over everything else. */
  readonly #texts = svg("g", {});

  constructor(scene: Scene, lane: number) {
    const { topology, run, history, waits, first, height } = scene;
    [this.#scene, this.#lane] = [scene, lane];
    this.#lanes = new Map(topology.agents.map(({ id }, at) => [id, at]));
    this.element = svg("svg", { width: lane * this.#lanes.size, height: height * ROW, "aria-hidden": "true" });
    for (const { id } of topology.agents) {
      const done = run.findIndex(({ agent, call }) => agent === id && call?.op === "done");
      this.element.append(path("lifeline", "M", this.#x(id), 0, "V", done < 0 ? height * ROW : this.#y(done)));
    }
    for (const hold of history.holds) if ((hold.released ?? first) >= first) this.#hold(hold);
    for (const message of history.messages) if ((message.received ?? first) >= first) this.#message(message);
    for (const [at, step] of run.entries()) if (at >= first) this.#step(step, at);
    for (const [at, wait] of waits.entries()) this.#wait(wait, (scene.waitRow + at + 0.5) * ROW);
    this.element.append(this.#texts);
  }

  #x(agent: string): number {
    return Math.round(((this.#lanes.get(agent) ?? 0) + 0.5) * this.#lane);
  }

  /** A step that is not drawn lies above the picture. */
  #y(step: number): number {
    return ((this.#scene.rows[step - this.#scene.first] ?? -1) + 0.5) * ROW;
  }

  /** 1 if an agent's words stand right of its lifeline, and -1 if left. Its bars are on the other side. */
  #side(agent: string): number {
    return this.#lanes.size > 1 && this.#lanes.get(agent) === this.#lanes.size - 1 ? -1 : 1;
  }

  /** Where a text or an arrow on this side of an agent's lifeline is clear of the bars that it has after a step. */
  #beside(agent: string, side: number, step: number): number {
    const isThere = (it: Hold) => it.agent === agent && it.acquired <= step && step < (it.released ?? Infinity);
    const bars = side === this.#side(agent) ? [] : this.#scene.history.holds.filter(isThere);
    const width = bars.reduce((most, { slot }) => Math.max(most, (slot + 1) * (BAR + 2)), 0);
    return this.#x(agent) + side * Math.min(width, this.#lane / 2 - BAR);
  }

  #write(kind: string, text: string, x: number, y: number, side: number, room = this.#lane): void {
    const place = { x: x + side * 10, y: y + 4, "text-anchor": side > 0 ? "start" : "end" };
    const most = Math.floor(Math.min(room - 12, side > 0 ? this.#lane * this.#lanes.size - x - 14 : x - 14) / LETTER);
    this.#texts.append(
      svg(
        "text",
        { class: y > this.#scene.loopRow * ROW ? `${kind} looping` : kind, ...place },
        short(text, Math.max(most, 3)),
      ),
    );
  }

  #hold({ resource, agent, acquired, released, slot }: Hold): void {
    const { topology, height } = this.#scene;
    // A great many units share what room there is.
    const offset = Math.min(9 + slot * (BAR + 2), this.#lane / 2 - BAR);
    const [top, bottom] = [this.#y(acquired) - 5, released === undefined ? height * ROW + BAR : this.#y(released) + 5];
    const isUnit = topology.resources.find(({ id }) => id === resource)?.units !== null;
    const kind = `hold ${inkOf(topology, resource)}${isUnit ? " unit" : ""}`;
    const x = this.#x(agent) - this.#side(agent) * offset - BAR / 2;
    this.element.append(svg("rect", { class: kind, x, y: top, width: BAR, height: bottom - top, rx: BAR / 2 }));
  }

  /** It stops just short of its end, where a step has its dot. */
  #arrow(kind: string, x1: number, y1: number, x2: number, y2: number): void {
    const group = svg("g", { class: kind });
    // One that comes back to its own lifeline goes round.
    const bend = x1 === x2 ? 30 : 0;
    const angle = bend ? 180 : (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
    const head = path("head", "M -4 0 l -8 -4 v 8 z");
    head.setAttribute("transform", `translate(${String(x2)} ${String(y2)}) rotate(${String(angle)})`);
    const share = 1 - 8 / Math.hypot(x2 - x1, y2 - y1);
    const rest = bend
      ? ["C", x1 + bend, y1, x2 + bend, y2, x2 + 8, y2]
      : ["L", x1 + (x2 - x1) * share, y1 + (y2 - y1) * share];
    group.append(path("shaft", "M", x1, y1, ...rest), head);
    this.element.append(group);
  }

  #message({ label, from, to = from, sent, received }: Message): void {
    const [x1, y1, x2] = [this.#x(from), Math.max(this.#y(sent), received === undefined ? 0 : -ROW), this.#x(to)];
    const side = Math.sign(x2 - x1) || this.#side(from);
    if (received !== undefined) {
      this.#arrow("message", x1, y1, x2, this.#y(received));
      this.#write("said", label, this.#beside(from, side, sent), y1 - 8, side);
      return;
    }
    // It ends in a ring, short of the agent that it is for.
    const [x, y] = [x1 === x2 ? x1 + side * this.#lane * 0.4 : x2 - side * 24, y1 + 8];
    this.#arrow("message unreceived", x1, y1, x, y);
    this.element.append(svg("circle", { class: "lost", cx: x, cy: y, r: 4 }));
    const note = `${label} (not received)`;
    const room = Math.max(Math.abs(x2 - x1), this.#lane);
    this.#write("said unreceived", note.length * LETTER < room - 12 ? note : label, x1, y1 - 8, side, room);
  }

  #step({ agent, call }: ProtocolStep, at: number): void {
    const [x, y, side] = [this.#x(agent), this.#y(at), this.#side(agent)];
    let kind = call ? "" : "silent";
    if (call?.op === "done") {
      this.element.append(path("end", "M", x - 8, y, "h 16"));
      this.#write("aside", "done", x + side * 3, y, side);
      return;
    }
    if (call?.op === "acquire" || call?.op === "release") {
      kind = this.#scene.history.strays.has(at) ? "stray" : inkOf(this.#scene.topology, call.resource);
      const full = `${call.op} ${call.resource}`;
      const brief = `${call.op === "acquire" ? "+" : "−"} ${call.resource}`;
      this.#write(kind, full.length * LETTER < this.#lane - 12 ? full : brief, x, y, side);
    }
    this.element.append(svg("circle", { class: `dot ${kind}`, cx: x, cy: y, r: call ? 3.5 : 2.5 }));
  }

  #wait({ agent, call, on }: Wait, y: number): void {
    const [x, others] = [this.#x(agent), on.filter((other) => other !== agent && this.#lanes.has(other))];
    const last = this.#scene.run.length;
    for (const other of others) {
      this.#arrow("wait", x, y + 6, this.#beside(other, Math.sign(x - this.#x(other)), last), y + 6);
    }
    this.element.append(svg("rect", { class: "waiter", x: x - 4, y: y + 2, width: 8, height: 8, rx: 1.5 }));
    const reach = others[0] === undefined ? 0 : this.#x(others[0]) - x;
    const what = call && call.op !== "done" ? ("resource" in call ? call.resource : call.channel) : "a condition";
    const [full, room] = [`waits for ${what}`, Math.max(Math.abs(reach), this.#lane)];
    const text = full.length * LETTER < room - 12 ? full : what;
    const side = Math.sign(reach) || this.#side(agent);
    this.#write("waits", text, this.#beside(agent, side, last), reach ? y - 4 : y + 6, side, room);
  }
}
