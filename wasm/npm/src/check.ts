// The public `check`: turns its options into the engine's request.

import type { CheckRequest } from "../generated/types.js";
import type { Check, CheckOptions } from "./api.js";
import type { Platform } from "./platform/platform.js";
import { Runner } from "./runner.js";

export function createCheck(platform: Platform): Check {
  const runner = new Runner(platform);
  return async (options) =>
    runner.run({ task: { kind: "check" }, request: request(options), files: options.files }, options);
}

/** Plain JavaScript has no types to rely on, and a misspelt limit must not pass for no limit. */
const VALID: Record<keyof CheckOptions, [string, (value: unknown) => boolean]> = {
  spec: ["a path", isString],
  files: ["an object of strings or Uint8Arrays", (value) => isRecord(value, isContents)],
  config: ["a path", isString],
  library: ["an array of paths", (value) => Array.isArray(value) && value.every(isString)],
  constants: ["an object of strings or integers", (value) => isRecord(value, isExpression)],
  noDeadlock: ["a boolean", isBoolean],
  keepGoing: ["a boolean", isBoolean],
  translate: ["a boolean", isBoolean],
  denyWarnings: ["a boolean", isBoolean],
  coverage: ["a boolean", isBoolean],
  unsoundSymmetry: ["a boolean", isBoolean],
  allowWrite: ["a boolean", isBoolean],
  allowExec: ["a boolean", isBoolean],
  seed: ["an integer of at least zero", (value) => value === 0 || isCount(value)],
  simulation: ["an object with at most `depth` and `walks`, each an integer above zero", isSimulation],
  workers: ["an integer above zero", isCount],
  timeout: ["a number of seconds above zero", (value) => typeof value === "number" && value > 0],
  maxStates: ["an integer above zero", isCount],
  memory: ["a number of bytes above zero", isCount],
  signal: ["an AbortSignal", (value) => typeof value === "object" && value !== null && "aborted" in value],
  onProgress: ["a function", (value) => typeof value === "function"],
  onPrint: ["a function", (value) => typeof value === "function"],
};

function request(options: CheckOptions): CheckRequest {
  for (const [name, value] of Object.entries<unknown>({ ...options, spec: options.spec })) {
    if (!Object.hasOwn(VALID, name)) {
      throw new TypeError(`check() has no option "${name}"; it has ${Object.keys(VALID).join(", ")}`);
    }
    const [expected, isValid] = VALID[name as keyof CheckOptions];
    if ((value !== undefined || name === "spec") && !isValid(value)) {
      throw new TypeError(`check()'s option "${name}" must be ${expected}`);
    }
  }
  const { simulation } = options;
  return {
    spec: options.spec,
    config: options.config ?? null,
    library: [...(options.library ?? [])],
    constants: Object.entries(options.constants ?? {}).map(([name, value]) => `${name}=${String(value)}`),
    no_deadlock: options.noDeadlock ?? false,
    keep_going: options.keepGoing ?? false,
    translate: options.translate ?? false,
    deny_warnings: options.denyWarnings ?? false,
    coverage: options.coverage ?? false,
    unsound_symmetry: options.unsoundSymmetry ?? false,
    allow_write: options.allowWrite ?? false,
    allow_exec: options.allowExec ?? false,
    seed: options.seed ?? 0,
    simulation: simulation ? { depth: simulation.depth ?? null, walks: simulation.walks ?? null } : null,
    workers: options.workers ?? null,
    timeout: options.timeout ?? null,
    max_states: options.maxStates ?? null,
    memory: options.memory ?? null,
  };
}

function isString(value: unknown): boolean {
  return typeof value === "string";
}

function isBoolean(value: unknown): boolean {
  return typeof value === "boolean";
}

function isSimulation(value: unknown): boolean {
  const isLimit = (entry: unknown) => entry === undefined || isCount(entry);
  return isRecord(value, isLimit) && Object.keys(value as object).every((name) => name === "depth" || name === "walks");
}

function isCount(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) > 0;
}

function isContents(value: unknown): boolean {
  return isString(value) || value instanceof Uint8Array;
}

function isExpression(value: unknown): boolean {
  return isString(value) || Number.isSafeInteger(value);
}

function isRecord(value: unknown, isEntry: (entry: unknown) => boolean): boolean {
  // A Map or an array would read as empty, or as having numbers for names.
  return Object.prototype.toString.call(value) === "[object Object]" && Object.values(value as object).every(isEntry);
}
