// The attributes that a picture may have, and the values that each may take. Anything else is left out.

import theme from "../theme.css";

/** Gives the value to write, or `undefined` to refuse it. */
type Check = (value: string) => string | undefined;

export const NUMBER = String.raw`[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?`;

/** Keeps a spec's ids apart from those of the page. */
const PREFIX = "picture-";
const NAME = String.raw`[\w.:-]+`;

const matching = (pattern: string, flags = ""): Check => {
  const whole = new RegExp(`^(?:${pattern})$`, flags);
  return (value) => (whole.test(value) ? value : undefined);
};

const either =
  (...checks: Check[]): Check =>
  (value) =>
    checks.reduce<string | undefined>((found, check) => found ?? check(value), undefined);

const sane = (text: string) => Math.abs(Number.parseFloat(text)) <= 1e7;

const measure = (units: string, least = -Infinity): Check => {
  const check = matching(`${NUMBER}(?:${units})?`);
  return (value) => (sane(value) && Number.parseFloat(value) >= least ? check(value) : undefined);
};

const number = measure("");
const length = measure("px|pt|em|%");
const size = measure("px|pt|em|%", 0);
const share = measure("%");
const word = matching("[a-zA-Z-]{1,30}");

/** The items of a list, if each passes. */
function list(value: string, check: Check): string[] | undefined {
  const items = value.split(/[\s,]+/).filter(Boolean);
  return items.every((item) => check(item) !== undefined) ? items : undefined;
}

const themed: Check = (value) => {
  const name = /^var\((--[a-z-]+)\)$/.exec(value)?.[1];
  return name && theme.includes(`${name}:`) ? value : undefined;
};

const reference: Check = (value) => {
  const id = new RegExp(String.raw`^url\((["']?)#(${NAME})\1\)$`).exec(value)?.[2];
  return id && `url(#${PREFIX}${id})`;
};

const colour = either(word, matching(String.raw`#[\da-f]{3,8}|(?:rgb|hsl)a?\([-\d\s.,%/deg]+\)`, "i"), themed);
const link = either(matching("none"), reference);

const TRANSFORMS = new Map(
  Object.entries({ translate: [1, 2], scale: [1, 2], rotate: [1, 3], skewX: [1], skewY: [1], matrix: [6] }),
);

const transform: Check = (value) => {
  const calls = value.split(")");
  if (calls.pop() !== "") return undefined;
  const checked = calls.map((call) => {
    const [, name = "", inside = ""] = /^[\s,]*(\w+)\s*\((.*)$/s.exec(call) ?? [];
    // CSS writes units where SVG has none.
    const numbers = list(inside.replace(/px|deg/g, ""), number) ?? [];
    return TRANSFORMS.get(name)?.includes(numbers.length) && `${name}(${numbers.join(" ")})`;
  });
  return checked.every(Boolean) ? checked.join(" ") : undefined;
};

const OPERANDS = new Map(Object.entries({ m: 2, l: 2, h: 1, v: 1, c: 6, s: 4, q: 4, t: 2, a: 7, z: 0 }));

/** Writes every command out, with spaces between its numbers, so that paths of like shape have like text. */
const path: Check = (value) => {
  let at = 0;
  const [letter, flag, operand] = ["[a-zA-Z]", "[01]", NUMBER].map((it) => new RegExp(`[\\s,]*(${it})`, "y"));
  const take = (pattern?: RegExp) => {
    if (pattern) pattern.lastIndex = at;
    const found = pattern?.exec(value);
    at += found?.[0].length ?? 0;
    return found?.[1];
  };
  const written: string[] = [];
  for (let implied: string | undefined; at < value.length;) {
    const command = take(letter) ?? implied ?? "";
    const count = OPERANDS.get(command.toLowerCase());
    if (count === undefined || (written.length === 0 && !/m/i.test(command))) return undefined;
    const numbers = Array.from({ length: count }, (_, n) => take(count === 7 && (n === 3 || n === 4) ? flag : operand));
    if (!numbers.every((it) => it !== undefined && sane(it))) return undefined;
    written.push([command, ...numbers].join(" "));
    implied = count === 0 ? undefined : command.replace("M", "L").replace("m", "l");
  }
  return written.join(" ");
};

const points: Check = (value) => {
  const numbers = list(value, number);
  return numbers && numbers.length % 2 === 0 ? numbers.join(" ") : undefined;
};

const viewBox: Check = (value) => {
  const numbers = list(value, number);
  return numbers?.length === 4 && numbers.slice(2).every((it) => Number(it) > 0) ? numbers.join(" ") : undefined;
};

function table(groups: [string, Check][]): Map<string, Check> {
  return new Map(groups.flatMap(([names, check]) => names.split(" ").map((name) => [name, check] as const)));
}

/** These may also be given in `style`. */
const PRESENTATION = table([
  ["fill stroke", either(colour, reference)],
  ["color stop-color", colour],
  ["opacity fill-opacity stroke-opacity stop-opacity", share],
  ["stroke-width", size],
  ["stroke-miterlimit", number],
  ["stroke-dashoffset letter-spacing word-spacing", either(length, word)],
  ["stroke-dasharray", either(matching("none"), (value) => list(value, size)?.join(" "))],
  ["font-size", either(size, word)],
  ["font-weight", either(number, word)],
  ["font-family", either(matching(String.raw`[\w\s,"'-]{1,200}`), themed)],
  ["font-style text-anchor text-decoration dominant-baseline alignment-baseline baseline-shift", word],
  ["stroke-linecap stroke-linejoin fill-rule clip-rule visibility display vector-effect shape-rendering", word],
  ["paint-order", matching("[a-z ]{1,30}")],
  ["marker-start marker-mid marker-end clip-path", link],
  ["transform", transform],
]);

const GEOMETRY = table([
  ["x y x1 y1 x2 y2 cx cy fx fy dx dy refX refY", length],
  ["width height r rx ry markerWidth markerHeight textLength", size],
  ["offset", share],
  ["pathLength", measure("", 0)],
  ["d", path],
  ["points", points],
  ["viewBox", viewBox],
  ["preserveAspectRatio", matching("none|xM(?:in|id|ax)YM(?:in|id|ax)(?: meet| slice)?")],
  ["orient", either(number, matching("auto|auto-start-reverse"))],
  ["markerUnits", matching("strokeWidth|userSpaceOnUse")],
  ["gradientUnits clipPathUnits", matching("userSpaceOnUse|objectBoundingBox")],
  ["gradientTransform", transform],
  ["spreadMethod", matching("pad|reflect|repeat")],
]);

/** These say nothing that is drawn, so nothing is lost with them. */
const IGNORED = /^(?:class|version|xmlns(?::xlink)?|data-.*)$/;

const LONGEST = 20_000;

/** The allowed ones among `given`. `omit` is told of each of the others. */
export function allowed(given: Map<string, string | undefined>, omit: (what: string) => void): Map<string, string> {
  const attributes = new Map<string, string>();
  const add = (name: string, value: string | undefined, check: Check | undefined) => {
    const checked = value !== undefined && value.length <= LONGEST ? check?.(value.trim()) : undefined;
    if (checked !== undefined) attributes.set(name, checked);
    else if (value !== "") omit(check ? `a value of ${name}` : `the attribute ${name}`);
  };
  for (const [key, value] of given) {
    const name = key.replaceAll("_", "-");
    if (name === "id") {
      // Any id serves to follow an element from frame to frame, but only a plain one can be referred to.
      if (value && matching(NAME)(value)) attributes.set(name, PREFIX + value);
    } else if (name !== "style" && !IGNORED.test(name)) add(name, value, PRESENTATION.get(name) ?? GEOMETRY.get(name));
  }
  for (const declaration of given.get("style")?.split(";") ?? []) {
    const [name = "", ...value] = declaration.split(":").map((it) => it.trim());
    if (name !== "") add(name, value.join(":"), PRESENTATION.get(name));
  }
  return attributes;
}
