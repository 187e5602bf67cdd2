// Reading values in ITF's encoding, of which a spec may have made any kind.

import type { Value } from "../../api.js";

export function tagged(value: Value | undefined, tag: `#${string}`): unknown {
  return typeof value === "object" ? (value as Record<string, unknown>)[tag] : undefined;
}

/** A string, a model value or a number, as text. */
export function scalar(value: Value | undefined): string | undefined {
  return typeof value === "string" ? value : (tagged(value, "#bigint") as string | undefined);
}

/** The keys and values of a function of any kind. An element of a set is its own key. */
export function pairs(value: Value | undefined): [Value, Value][] {
  if (typeof value !== "object") return [];
  const sequence = (Array.isArray(value) ? value : tagged(value, "#tup")) as Value[] | undefined;
  return (
    sequence?.map((item, at) => [{ "#bigint": String(at + 1) }, item]) ??
    (tagged(value, "#set") as Value[] | undefined)?.map((item) => [item, item]) ??
    (tagged(value, "#map") as [Value, Value][] | undefined) ??
    Object.entries(value as Record<string, Value>).filter(([key]) => !key.startsWith("#"))
  );
}

export const items = (value: Value | undefined): Value[] => pairs(value).map(([, item]) => item);

export function fields(value: Value | undefined): Map<string, Value> {
  return new Map(pairs(value).filter((pair): pair is [string, Value] => typeof pair[0] === "string"));
}
