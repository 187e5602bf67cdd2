// Values as the engine prints them, taken apart one level at a time. Equal values have equal text.

type Kind = "set" | "sequence" | "record" | "function";

/** For each kind: what opens it, what stands between two items and between a key and its value, and what closes it. */
export const SYNTAX: Record<Kind, { open: string; comma: string; sign: string; close: string }> = {
  set: { open: "{", comma: ", ", sign: "", close: "}" },
  sequence: { open: "<<", comma: ", ", sign: "", close: ">>" },
  record: { open: "[", comma: ", ", sign: " |-> ", close: "]" },
  function: { open: "(", comma: " @@ ", sign: " :> ", close: ")" },
};

export interface Item {
  /** An element of a set is its own key. */
  key: string;
  text: string;
  /** What it was, if it has changed. */
  before?: string;
  mark?: "added" | "removed";
}

export interface Compound {
  kind: Kind;
  items: Item[];
}

/** Splits at `separator` outside of brackets and strings. Gives nothing if the brackets do not match. */
function split(text: string, separator: string): string[] {
  const parts = [];
  let [depth, start] = [0, 0];
  for (let at = 0; at < text.length && depth >= 0; at++) {
    const c = text.charAt(at);
    if (c === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === "\\") at++;
    } else if (depth === 0 && text.startsWith(separator, at)) {
      parts.push(text.slice(start, at));
      start = at + separator.length;
      at = start - 1;
    } else if ((c === "<" || c === ">") && text[at + 1] === c) {
      depth += c === "<" ? 1 : -1;
      at++;
    } else if ("{[(".includes(c)) depth++;
    else if ("}])".includes(c)) depth--;
  }
  return depth === 0 ? [...parts, text.slice(start)] : [];
}

/** `undefined` for a value without parts, a set that is not listed such as `[S -> T]`, and text that was cut short. */
export function parts(text: string): Compound | undefined {
  const kind = (Object.keys(SYNTAX) as Kind[]).find((it) => text.startsWith(SYNTAX[it].open));
  if (!kind || !text.endsWith(SYNTAX[kind].close) || /\.\.\.[}\]]$/.test(text.slice(-4))) return undefined;
  const { open, comma, sign, close } = SYNTAX[kind];
  const inside = text.slice(open.length, -close.length);
  if (inside === "") return { kind, items: [] };
  const items: Item[] = [];
  for (const piece of split(inside, comma)) {
    const [key, value] = sign ? split(piece, sign) : [kind === "set" ? piece : String(items.length + 1), piece];
    if (key === undefined || value === undefined) return undefined;
    items.push({ key, text: value });
  }
  return items.length > 0 ? { kind, items } : undefined;
}

const marked = (items: Item[], mark: "added" | "removed") => items.map((item): Item => ({ ...item, mark }));

/** When a queue loses its head, the rest has moved but not changed. */
function compareEnds(old: Item[], now: Item[]): Item[] {
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head]?.text === now[head]?.text) head++;
  while (head + tail < most && old.at(-1 - tail)?.text === now.at(-1 - tail)?.text) tail++;
  return [
    ...now.slice(0, head),
    ...marked(old.slice(head, old.length - tail), "removed"),
    ...marked(now.slice(head, now.length - tail), "added"),
    ...now.slice(now.length - tail),
  ];
}

function compareKeys(old: Item[], now: Item[]): Item[] {
  const gone = new Map(old.map((item) => [item.key, item]));
  const items = now.map((item): Item => {
    const before = gone.get(item.key)?.text;
    gone.delete(item.key);
    if (before === undefined) return { ...item, mark: "added" };
    return before === item.text ? item : { ...item, before };
  });
  return [...items, ...marked([...gone.values()], "removed")];
}

/** The parts of `text`, with those that it has lost. `undefined` if one value has replaced another as a whole. */
export function compare(before: string, text: string): Compound | undefined {
  const [old, now] = [parts(before), parts(text)];
  if (!old || !now) return undefined;
  // The empty function is written as the empty sequence.
  const empty = (before === "<<>>" && now.kind !== "set") || (text === "<<>>" && old.kind !== "set");
  if (old.kind !== now.kind && !empty) return undefined;
  const kind = text === "<<>>" ? old.kind : now.kind;
  const shifted = kind === "sequence" && old.items.length !== now.items.length;
  return { kind, items: (shifted ? compareEnds : compareKeys)(old.items, now.items) };
}

export const selector = (kind: Kind, key: string): string => (kind === "record" ? `.${key}` : `[${key}]`);

/** Longer values are not searched for what changed in them, since a list of steps shows many at once. */
const SEARCHED = 20_000;

/** What changed, in short phrases such as `pc[2] = "wait"` and `queue + 7`. */
export function* changes(path: string, before: string, text: string, depth = 0): Generator<string> {
  if (before === text) return;
  if (before.length + text.length > SEARCHED) {
    yield `${path} changed`;
    return;
  }
  const compound = depth < 6 ? compare(before, text) : undefined;
  if (!compound) {
    yield `${path} = ${text}`;
    return;
  }
  const keyed = SYNTAX[compound.kind].sign !== "";
  for (const item of compound.items) {
    const inner = path + selector(compound.kind, item.key);
    if (item.before !== undefined) yield* changes(inner, item.before, item.text, depth + 1);
    else if (item.mark === "added") yield keyed ? `${inner} = ${item.text}` : `${path} + ${item.text}`;
    else if (item.mark === "removed") yield `${path} − ${keyed ? item.key : item.text}`;
  }
}
