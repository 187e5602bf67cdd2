// Which part of the picture shows. d3-zoom follows the mouse, the wheel and the fingers.

import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import type { Box, Point, Size } from "./shapes.js";

const MARGIN = 18;
/** The scales below which text is hard to read, and is not worth drawing. */
const LEGIBLE = 0.6;
const TINY = 0.3;

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

export interface Scene {
  bounds: Box;
  /** Where to begin, if the whole cannot be read. */
  start: Box;
  /** The counterexample. */
  focus?: Box;
  /** The most that a small picture is enlarged. */
  largest?: number;
}

export class Camera {
  readonly #canvas;
  readonly #zoom = zoom<SVGSVGElement, unknown>().clickDistance(4);
  #view = zoomIdentity;
  #size: Size = { width: 0, height: 0 };
  #scene: Scene | undefined;
  /** How the view is made again when the room for it changes. A view that the user has chosen is left alone. */
  #framing: (() => void) | undefined;

  constructor(canvas: SVGSVGElement, stage: SVGGElement, resized: () => void) {
    this.#zoom
      .extent(() => [
        [0, 0],
        [this.#size.width, this.#size.height],
      ])
      .on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        this.#view = transform;
        this.#framing = undefined;
        stage.setAttribute("transform", transform.toString());
        canvas.classList.toggle("tiny", transform.k < TINY);
      });
    this.#canvas = select<SVGSVGElement, unknown>(canvas).call(this.#zoom).on("dblclick.zoom", null);
    new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = canvas;
      if (width === 0 || height === 0) return;
      this.#size = { width, height };
      this.#framing?.();
      this.#limit();
      resized();
    }).observe(canvas.parentElement ?? canvas);
  }

  /** Shows all of a new picture, or else its `start` at a size that can be read. */
  open(scene: Scene): void {
    this.#scene = scene;
    this.#limit();
    this.#frame(() => (this.#fitting() >= LEGIBLE ? this.#whole() : this.#beginning()));
  }

  /** For a picture that has no top: shows all of it while its text is drawn, or else what lies around its `start`. */
  survey(scene: Scene): void {
    this.#scene = scene;
    this.#limit();
    this.#frame(() => (this.#fitting() >= TINY ? this.#whole() : this.#around(scene)));
  }

  shows({ x, y }: Point): boolean {
    const [left, top] = this.#view.apply([x, y]);
    return (
      left === clamp(left, MARGIN, this.#size.width - MARGIN) && top === clamp(top, MARGIN, this.#size.height - MARGIN)
    );
  }

  fit(): void {
    this.#frame(() => this.#whole());
  }

  home(): void {
    this.#frame(() => this.#beginning());
  }

  scale(factor: number): void {
    this.#zoom.scaleBy(this.#canvas, factor);
  }

  /** By pixels on the screen. */
  pan(right: number, down: number): void {
    this.#zoom.translateBy(this.#canvas, -right / this.#view.k, -down / this.#view.k);
  }

  /** Moves as little as brings the box into view, and then stays put. */
  reveal({ x, y, width, height }: Box): void {
    const { k } = this.#view;
    const overshoot = (centre: number, length: number, room: number) => {
      const edge = Math.min((length * k) / 2 + 2 * MARGIN, room / 2);
      return centre - clamp(centre, edge, room - edge);
    };
    this.pan(
      overshoot(this.#view.applyX(x), width, this.#size.width),
      overshoot(this.#view.applyY(y), height, this.#size.height),
    );
  }

  #frame(view: () => ZoomTransform): void {
    if (this.#size.width > 0) this.#zoom.transform(this.#canvas, view());
    this.#framing = () => {
      this.#frame(view);
    };
  }

  #limit(): void {
    this.#zoom.scaleExtent([Math.min(0.5, this.#fitting() * 0.8), 3]);
  }

  #fitting(): number {
    const { width = 1, height = 1 } = this.#scene?.bounds ?? {};
    return clamp(
      Math.min((this.#size.width - 2 * MARGIN) / width, (this.#size.height - 2 * MARGIN) / height),
      1e-3,
      this.#scene?.largest ?? 1.15,
    );
  }

  #whole(): ZoomTransform {
    const { x = 0, y = 0 } = this.#scene?.bounds ?? {};
    const k = this.#fitting();
    return zoomIdentity.translate(this.#size.width / 2 - x * k, this.#size.height / 2 - y * k).scale(k);
  }

  #around({ bounds, start }: Scene): ZoomTransform {
    const shift = (axis: "x" | "y", side: keyof Size) => {
      const play = Math.max(0, (bounds[side] - (this.#size[side] - 2 * MARGIN) / LEGIBLE) / 2);
      return this.#size[side] / 2 - LEGIBLE * clamp(start[axis], bounds[axis] - play, bounds[axis] + play);
    };
    return zoomIdentity.translate(shift("x", "width"), shift("y", "height")).scale(LEGIBLE);
  }

  /** The top of the picture: its whole width if that can be read, or else that of the counterexample, or of `start`. */
  #beginning(): ZoomTransform {
    if (!this.#scene) return zoomIdentity;
    const { bounds, start, focus } = this.#scene;
    const across = ({ width }: Box) => (this.#size.width - 2 * MARGIN) / width;
    const part = [bounds, focus].find((box) => box && across(box) >= LEGIBLE) ?? start;
    const k = Math.min(across(part), part === bounds ? 1 : 0.8);
    const top = start.y - start.height / 2;
    return zoomIdentity.translate(this.#size.width / 2 - part.x * k, 2.5 * MARGIN - top * k).scale(k);
  }
}

export const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The buttons that zoom, each with its keys. */
export const zoomTools = (camera: Camera) => [
  { label: "Zoom out", keys: ["-"], outline: "M3.5 8h9", run: camera.scale.bind(camera, 1 / 1.3) },
  {
    label: "Zoom in",
    keys: ["+", "="],
    outline: "M3.5 8h9M8 3.5v9",
    run: camera.scale.bind(camera, 1.3),
  },
  {
    label: "Fit to view",
    keys: ["0"],
    outline: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
    run: camera.fit.bind(camera),
  },
];
