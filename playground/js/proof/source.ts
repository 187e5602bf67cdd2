// What is done with a spec's text: colouring it, finding its state predicates, and adding a definition.

import type { Location } from "ravel-check";
import { h } from "../../../wasm/npm/src/ui/dom.js";
import { cleaned, restored } from "../../../wasm/npm/src/ui/editor/places.js";
import { type Token, startOf, tokenize, tokenizeLine } from "../../../wasm/npm/src/ui/editor/tokens.js";
import { visible } from "../../../wasm/npm/src/ui/words.js";

/** Each colour costs an element, so a longer text goes without. */
const MOST_COLOURED = 50_000;

export function coloured(code: string): (Node | string)[] {
  if (code.length > MOST_COLOURED) return [visible(code)];
  return tokenize(visible(code)).map(({ text, kind }) => (kind ? h("span", { class: `t-${kind}` }, text) : text));
}

/** The text with more constants and `name == body` before the end of its first module, and where the name is. */
export function withDefinition(
  file: string,
  original: string,
  name: string,
  body: string,
  constants: string[],
): { text: string; location: Location } | undefined {
  const lines = cleaned(original).split("\n");
  let mode = startOf(file);
  for (const [at, line] of lines.entries()) {
    const { tokens, mode: next } = tokenizeLine(line, mode);
    const end = mode.modules > 0 && next.modules === 0 && tokens.findLast((token) => token.text.startsWith("===="));
    mode = next;
    if (!end) continue;
    const before = [...lines.slice(0, at), line.slice(0, end.from)].join("\n").trimEnd().split("\n");
    if (constants.length > 0) before.push("", `CONSTANTS ${constants.join(", ")}`);
    // Every line moves by as much, since the columns of a list of conjuncts are its brackets.
    const indented = body.split("\n").map((it) => `    ${it}`.trimEnd());
    const [source, row] = [`${name} ==`, before.length + 2];
    const all = [...before, "", source, ...indented, line.slice(end.from), ...lines.slice(at + 1)];
    const location = { file, line: row, column: 1, end_line: row, end_column: name.length + 1, source };
    return { text: restored(all.join("\n"), original), location };
  }
  return undefined;
}

export const namesIn = (code: string): Set<string> =>
  new Set(tokenize(code).flatMap(({ text, kind }) => (kind === "name" ? text : [])));

/** A name that is nowhere in the texts, not even as a parameter, which a definition would clash with. */
export function freshName(base: string, texts: string[]): string {
  const taken = new Set(texts.flatMap((text) => text.match(new RegExp(`\\b${base}\\d*\\b`, "g")) ?? []));
  let name = base;
  for (let number = 2; taken.has(name); number++) name = `${base}${String(number)}`;
  return name;
}

/** The definitions of a module's text that begin a line, each with its tokens. */
function definitions(file: string, text: string): Map<string, Token[]> {
  const found = new Map<string, Token[]>();
  let mode = startOf(file);
  let body: Token[] = [];
  let indent = Infinity;
  for (const line of cleaned(text).split("\n")) {
    const scanned = tokenizeLine(line, mode);
    const tokens = scanned.tokens.filter((token) => token.kind !== "comment");
    const [first] = tokens;
    mode = scanned.mode;
    if (first && first.column <= indent && first.kind !== "operator") {
      [body, indent] = [[], first.kind === "definition" ? first.column : Infinity];
      if (first.kind === "definition") found.set(first.text, body);
    }
    body.push(...tokens);
  }
  return found;
}

const BEYOND_A_STATE = /^(UNCHANGED|INSTANCE|'|\[\]|<>|~>|[WS]F_.*|Init|AnimView)$/;

/** Those of `names` that look like a claim about one state. They are only suggestions, so looks are enough. */
export function predicates(names: string[], variables: string[], files: Record<string, string>): string[] {
  const modules = Object.entries(files).filter(([file]) => file.endsWith(".tla"));
  const bodies = new Map(modules.flatMap(([file, text]) => [...definitions(file, text)]));
  const reached = (name: string) => {
    const words = new Set([name]);
    for (const word of words) {
      for (const { text, kind } of bodies.get(word) ?? []) words.add(kind === "primed" ? "'" : text);
    }
    return words;
  };
  return names.filter((name) => {
    const [words, start] = [reached(name), bodies.get(name)?.[2]?.text ?? ""];
    const isValue = ["<<", "{", "["].includes(start);
    return !isValue && variables.some((it) => words.has(it)) && ![...words].some((it) => BEYOND_A_STATE.test(it));
  });
}
