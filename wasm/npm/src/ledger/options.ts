// Checks a call's arguments, since the bindings would turn a wrong one into some other value.

import type { ChangeOptions } from "./types.js";

type Expected = "string" | "boolean" | "list of strings";

const fits = (value: unknown, expected: Expected): boolean =>
  expected === "list of strings"
    ? Array.isArray(value) && value.every((item) => fits(item, "string"))
    : typeof value === expected;

export function checked<T extends object>(call: string, options: T, rules: Record<keyof T, Expected>): T {
  if (typeof options !== "object" || (options as T | null) === null) {
    throw new TypeError(`${call}() needs an object of options`);
  }
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      throw new TypeError(`${call}() has no option "${name}"; it has ${Object.keys(rules).join(", ")}`);
    }
    const expected = rules[name as keyof T];
    if (value !== undefined && !fits(value, expected)) {
      throw new TypeError(`${call}()'s option "${name}" must be a ${expected}`);
    }
  }
  return options;
}

export function checkedId(call: string, ...ids: unknown[]): void {
  if (!fits(ids, "list of strings")) throw new TypeError(`${call}() needs each id as a string`);
}

/** Who, when and why. */
export function stamped(call: string, options: ChangeOptions): [string, string, string | undefined] {
  const { author = "operator", reason } = checked(call, options, { author: "string", reason: "string" });
  return [author, new Date().toISOString().replace(/\.\d+Z$/, "Z"), reason];
}
