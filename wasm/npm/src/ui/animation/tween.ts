// The values between two values of an attribute. Colours are left to CSS transitions.

import { NUMBER } from "./attributes.js";

const NUMBERS = new RegExp(`(${NUMBER})`);

/** These hold digits that are not quantities. */
const STILL = /^(?:id|fill|stroke|color|stop-color|font-family|font-weight|clip-path|marker-.*)$/;

/** The two flags of each arc, which have nothing between 0 and 1. */
const flags = (path: string) => [...path.matchAll(/a \S+ \S+ \S+ (\S \S)/gi)].map((arc) => arc[1]).join();

/** The value of like shape to `other` that has the same effect as leaving the attribute out. */
export function absent(name: string, other: string): string | undefined {
  if (name.endsWith("opacity")) return "1";
  if (name !== "transform") return undefined;
  return other.replace(/(\w+)\(([^)]*)\)/g, (_, call: string, inside: string) => {
    const neutral = (number: string, at: number) => {
      if (call === "rotate" && at > 0) return number;
      return call === "scale" || (call === "matrix" && (at === 0 || at === 3)) ? "1" : "0";
    };
    return `${call}(${inside.split(" ").map(neutral).join(" ")})`;
  });
}

/** A function from 0..1 to the value, if the two differ only in their numbers. */
export function tween(name: string, from: string, to: string): ((share: number) => string) | undefined {
  if (STILL.test(name) || (name === "d" && flags(from) !== flags(to))) return undefined;
  // Numbers are at the odd places.
  const [start, end] = [from.split(NUMBERS), to.split(NUMBERS)];
  if (start.length !== end.length || start.some((part, at) => at % 2 === 0 && part !== end[at])) return undefined;
  return (share) =>
    start
      .map((part, at) => (part === end[at] ? part : (Number(part) * (1 - share) + Number(end[at]) * share).toFixed(3)))
      .join("");
}
