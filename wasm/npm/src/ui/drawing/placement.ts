// Puts the nodes of a graph in rows, and routes the edges between them.

import type { Point, Size } from "./shapes.js";

export interface Route {
  /** From the top down, one on each row that it crosses. Rows of labels and rows of nodes alternate. */
  bends: Point[];
  /** The room for its label, if any was kept. */
  label?: Point;
}

/** What the worker is asked, and what it answers. */
export interface Problem {
  nodes: Size[];
  edges: (Size & { upper: number; lower: number; weight: number })[];
  gap: number;
}

export interface Placement {
  centres: Point[];
  routes: Route[];
}

/** In milliseconds. */
const TIME_LIMIT = 8000;

/** Has the worker at `script` solve the problem. Nothing if that fails, takes too long or is called off. */
export async function place(problem: Problem, script: URL | string, signal: AbortSignal): Promise<Placement | null> {
  if (signal.aborted) return null;
  const worker = new Worker(script, { name: "ravel-layout" });
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const giveUp = () => {
        resolve(null);
      };
      timer = setTimeout(giveUp, TIME_LIMIT);
      signal.addEventListener("abort", giveUp);
      worker.onmessage = ({ data }: MessageEvent<Placement | null>) => {
        resolve(data);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(event.message || "its script did not load"));
      };
      worker.postMessage(problem);
    });
  } finally {
    clearTimeout(timer);
    worker.terminate();
  }
}
