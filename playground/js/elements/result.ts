// What the app hands to the elements, and what they have in common.

import type { Project, Report } from "ravel-check";
import { h, icon } from "../../../wasm/npm/src/ui/dom.js";
import { counted } from "../../../wasm/npm/src/ui/words.js";

/** A finished check. */
export interface Result {
  report: Report;
  certificate: Uint8Array<ArrayBuffer> | null;
  project: Project;
  workers: number;
}

export const ICONS = {
  tick: "M3.5 8.5l3 3 6-7",
  cross: "M4.5 4.5l7 7m0-7l-7 7",
  alert: "M8 3.5v5.5m0 3.2v.1",
  question: "M5.5 5.8a2.5 2.5 0 1 1 3.8 2.1C8.5 8.4 8 8.8 8 9.7m0 2.9v.1",
  download: "M8 2.5v8M4.8 7.5 8 10.7l3.2-3.2M3 13.5h10",
  seal: "M8 1.8 13 3.6V8c0 3-2.2 5.1-5 6.2C5.2 13.1 3 11 3 8V3.6zM5.8 7.9l1.6 1.6 2.9-3.2",
  play: "M4.5 3v10L13 8z",
  stop: "M4 4h8v8H4z",
  copy: "M5.5 5.5h8v8h-8zM10.5 2.5h-8v8",
  plus: "M8 3v10M3 8h10",
  table: "M2.5 3h11v10h-11zM2.5 6.5h11M6.5 3v10",
  again: "M2.8 6.5A5.4 5.4 0 1 1 3 10M2.5 3v3.5H6",
};

export const stem = (path: string): string => path.replace(/^.*\/|\.[^./]*$/g, "");

export function size(bytes: number): string {
  if (bytes < 1024) return counted(bytes, "byte");
  return bytes < 1 << 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / (1 << 20)).toFixed(1)} MiB`;
}

export function button(outline: string, text: string, click: () => void, label?: string): HTMLButtonElement {
  return h("button", { type: "button", click, "aria-label": label, title: label }, icon(outline), text);
}
