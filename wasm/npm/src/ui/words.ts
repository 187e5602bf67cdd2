// Counts, times and a spec's text as people read them. The terminal's are in core/report/src/text.

import type { Scope } from "../api.js";

const NUMBERS = new Intl.NumberFormat("en-US");

export const grouped = (number: number): string => NUMBERS.format(number);

export const counted = (number: number, noun: string): string => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const cut = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most)}…` : text);

export function duration(seconds: number): string {
  const whole = (number: number) => grouped(Math.floor(number));
  if (seconds < 0.001) return "under 1 ms";
  if (seconds < 1) return `${whole(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  if (seconds < 3600) return `${whole(seconds / 60)} min ${whole(seconds % 60)} s`;
  return `${whole(seconds / 3600)} h ${whole((seconds / 60) % 60)} min`;
}

/** The text without the characters that would hide in a line or reorder it. */
export const visible = (text: string): string =>
  text.replace(/(?![\t\n])[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, "\ufffd");

export function constants(scope: Scope): string {
  const one = ([name, text]: [string, string]) => {
    const value = cut(text, 200).replace(/\s+/g, " ").trim();
    // `a = a` only declares a model value.
    return value === name ? name : `${name} = ${value}`;
  };
  return Object.entries(scope.constants).map(one).join(", ");
}
