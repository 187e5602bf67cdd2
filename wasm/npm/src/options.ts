// Checks a call's options, and turns them into the engine's request.

import type { CheckRequest, Examination } from "../generated/types.js";
import type { CheckOptions } from "./api.js";

type Rule = [expected: string, isValid: (value: unknown) => boolean];

/** Every call takes these, so that one object can describe a model to all of them. */
const COMMON: Record<keyof CheckOptions, Rule> = {
  spec: ["a path", isString],
  files: ["an object of strings or Uint8Arrays", (value) => isRecord(value, isContents)],
  config: ["a path", isString],
  library: ["an array of paths", (value) => isList(value, isString)],
  constants: ["an object of strings or integers", (value) => isRecord(value, isExpression)],
  noDeadlock: ["a boolean", isBoolean],
  keepGoing: ["a boolean", isBoolean],
  translate: ["a boolean", isBoolean],
  denyWarnings: ["a boolean", isBoolean],
  coverage: ["a boolean", isBoolean],
  codegen: ["a boolean", isBoolean],
  reduce: ["a boolean", isBoolean],
  unsoundSymmetry: ["a boolean", isBoolean],
  allowWrite: ["a boolean", isBoolean],
  allowExec: ["a boolean", isBoolean],
  seed: ["an integer of at least zero", (value) => value === 0 || isCount(value)],
  workers: ["an integer above zero", isCount],
  timeout: ["a number of seconds above zero", (value) => typeof value === "number" && value > 0],
  maxStates: ["an integer above zero", isCount],
  memory: ["a number of bytes above zero", isCount],
  property: ["a name", isString],
  solver: ['"ravel" or "varisat"', (value) => value === "ravel" || value === "varisat"],
  export: ['"vcd" or "witness"', (value) => value === "vcd" || value === "witness"],
  formula: ["a string", isString],
  signal: ["an AbortSignal", (value) => typeof value === "object" && value !== null && "aborted" in value],
  onProgress: ["a function", (value) => typeof value === "function"],
  onPrint: ["a function", (value) => typeof value === "function"],
};

const STATE = "an object with the value of each variable as a string in TLA+ syntax";

const EXAMINATIONS: Examination[] = [
  "StateSpace",
  "ReachabilityDeadlock",
  "QuasiLiveness",
  "StableMarking",
  "Liveness",
  "OneSafe",
  "UpperBounds",
  "ReachabilityCardinality",
  "ReachabilityFireability",
  "CTLCardinality",
  "CTLFireability",
  "LTLCardinality",
  "LTLFireability",
];

const SPECIAL = {
  against: ["an array of paths", (value) => isList(value, isString)],
  depth: ["an integer above zero", isCount],
  invariant: ["a TLA+ expression, as a string", isString],
  walks: ["an integer above zero", isCount],
  cursor: ["an object with a `file`, and a `line` and a `column` that count from 1", isCursor],
  state: [STATE, isState],
  next: [STATE, isState],
  states: [`an array of states, each ${STATE}`, (value) => isList(value, isState)],
  path: ["an array of moves, each with an `action` and a `state`", (value) => isList(value, isMove)],
  examination: [`one of ${EXAMINATIONS.join(", ")}`, (value) => EXAMINATIONS.includes(value as Examination)],
  properties: ["a path", isString],
  runs: ["a boolean", isBoolean],
  onAnswer: COMMON.onProgress,
  firings: ["an array of integers of at least zero", (value) => isList(value, isIndex)],
  policy: ["a path", isString],
  ignore: ["an array of names of tools", (value) => isList(value, isString)],
  all: ["a boolean", isBoolean],
  name: ["a string", isString],
  ok: COMMON.onProgress,
  folder: ["a path", isString],
  allowEndless: ["a boolean", isBoolean],
} satisfies Record<string, Rule>;

type Name = keyof typeof COMMON | keyof typeof SPECIAL;

const RULES: Record<Name, Rule> = { ...COMMON, ...SPECIAL };

/**
 * Plain JavaScript has no types to rely on, and a misspelt limit must not pass for no limit.
 * Options often come from JSON, so `null` counts as left out.
 */
export function validate(
  call: string,
  options: unknown,
  required: Name[] = ["spec"],
  optional: Name[] = [],
  rules = RULES,
): void {
  if (!isObject(options)) throw new TypeError(`${call}() needs an object of options, such as { spec: "Spec.tla" }`);
  checkRules(call, options, required, new Set([...Object.keys(COMMON), ...required, ...optional]), rules);
}

/** A walk's depth counts states, and a proof's counts steps, of which there may be none. */
export function validateProve(options: unknown): void {
  validate("prove", options, ["spec"], ["depth"], { ...RULES, depth: COMMON.seed });
}

/** A certificate holds its own model, so an option such as `spec` would only seem to tie it to one. */
export function validateVerify(options: unknown): void {
  const call = "verifyCertificate";
  if (!isObject(options)) throw new TypeError(`${call}()'s second argument must be an object of options`);
  checkRules(call, options, [], new Set(["against", "files", "workers", "timeout", "memory", "signal"]));
}

/** The options for specs mean nothing to a net. */
export function validateNet(call: string, options: unknown, required: Name[] = [], optional: Name[] = []): void {
  if (!isObject(options)) throw new TypeError(`${call}() needs an object of options, such as { spec: "net.pnml" }`);
  const known = ["spec", "files", ...required, ...optional, "timeout", "memory", "signal"];
  checkRules(call, options, ["spec", ...required], new Set(known));
}

/** For a call that takes none of the common options but those that it lists. */
export function validateOwn(call: string, options: unknown, required: Name[], optional: Name[]): void {
  if (!isObject(options)) throw new TypeError(`${call}() needs an object of options`);
  checkRules(call, options, required, new Set([...required, ...optional]));
}

function checkRules(
  call: string,
  options: Record<string, unknown>,
  required: Name[],
  known: Set<string>,
  rules = RULES,
): void {
  for (const name of new Set([...Object.keys(options), ...required]) as Set<Name>) {
    if (!known.has(name)) throw new TypeError(`${call}() has no option "${name}"; it has ${[...known].join(", ")}`);
    const [expected, isValid] = rules[name];
    const value = options[name] ?? undefined;
    if ((value !== undefined || required.includes(name)) && !isValid(value)) {
      throw new TypeError(`${call}()'s option "${name}" must be ${expected}`);
    }
  }
}

export function request(options: CheckOptions): CheckRequest {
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
    ...(typeof options.codegen === "boolean" && { codegen: options.codegen }),
    reduce: options.reduce ?? false,
    unsound_symmetry: options.unsoundSymmetry ?? false,
    allow_write: options.allowWrite ?? false,
    allow_exec: options.allowExec ?? false,
    seed: options.seed ?? 0,
    simulation: null,
    workers: options.workers ?? null,
    timeout: options.timeout ?? null,
    max_states: options.maxStates ?? null,
    memory: options.memory ?? null,
    property: options.property ?? undefined,
    solver: options.solver ?? undefined,
    export: options.export ?? undefined,
    formula: options.formula ?? undefined,
  };
}

export function isString(value: unknown): boolean {
  return typeof value === "string";
}

function isBoolean(value: unknown): boolean {
  return typeof value === "boolean";
}

function isCount(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) > 0;
}

function isIndex(value: unknown): boolean {
  return value === 0 || (isCount(value) && (value as number) < 2 ** 32);
}

function isContents(value: unknown): boolean {
  return isString(value) || value instanceof Uint8Array;
}

function isExpression(value: unknown): boolean {
  return isString(value) || Number.isSafeInteger(value);
}

function isRecord(value: unknown, isEntry: (entry: unknown) => boolean): boolean {
  return isObject(value) && Object.values(value).every(isEntry);
}

export function isMove(value: unknown): boolean {
  return isObject(value) && isString(value.action) && isState(value.state);
}

export function isList(value: unknown, isItem: (item: unknown) => boolean): boolean {
  // `every` alone would skip the holes of a sparse array.
  return Array.isArray(value) && Array.from(value).every(isItem);
}

function isState(value: unknown): boolean {
  return isRecord(value, isString);
}

function isCursor(value: unknown): boolean {
  const isPlace = (place: unknown) => isCount(place) && (place as number) < 2 ** 32;
  return isObject(value) && isString(value.file) && isPlace(value.line) && isPlace(value.column);
}

/** A Map or an array would read as empty, or as having numbers for names. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}
