// Completion of names, keywords, backslash operators and a few snippets.

import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  acceptCompletion,
  autocompletion,
  completionKeymap,
  completionStatus,
  currentCompletions,
  selectedCompletion,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, type KeyBinding, keymap } from "@codemirror/view";
import type { Symbol as SpecSymbol } from "../../../generated/types.js";
import { fileName, scanned, scannedUpTo } from "./lines.js";
import { card, services } from "./meaning.js";
import { type Scanned, isCode } from "./nesting.js";
import { OPERATORS } from "./operators.js";
import { CONSTANTS, KEYWORDS, SECTIONS, STATEMENTS } from "./tokens.js";

const keywords = (...sets: Set<string>[]) =>
  sets.flatMap((set) => [...set].map((label): Completion => ({ label, type: "keyword", boost: -1 })));

/** Each is shown as its template reads, and found by its first word. */
const snippets = (...templates: string[]) =>
  templates.map((template) => {
    const label = template.replace(/\$\{(.*?)\}/g, "$1").replace(/\s+/g, " ");
    return snippetCompletion(template, { label, type: "snippet", boost: -2 });
  });

const EXPRESSIONS = snippets(
  "IF ${condition} THEN ${a} ELSE ${b}",
  "LET ${name} == ${value} IN ${body}",
  "CASE ${condition} -> ${a} [] OTHER -> ${b}",
  "CHOOSE ${x} \\in ${S} : ${condition}",
  "UNCHANGED <<${variables}>>",
);
const OFFERS = {
  config: keywords(SECTIONS, CONSTANTS).filter(({ label }) => !label.startsWith("_")),
  module: [...keywords(KEYWORDS, CONSTANTS), ...EXPRESSIONS, ...snippets("Spec == ${Init} /\\ [][${Next}]_${vars}")],
  p: [
    ...keywords(STATEMENTS, KEYWORDS, CONSTANTS),
    ...EXPRESSIONS,
    ...snippets(
      "if ${condition} then\n\t${skip};\nend if;",
      "while ${condition} do\n\t${skip};\nend while;",
      "with ${x} \\in ${S} do\n\t${skip};\nend with;",
      "either\n\t${a};\nor\n\t${b};\nend either;",
    ),
  ],
  c: [
    ...keywords(STATEMENTS, KEYWORDS, CONSTANTS),
    ...EXPRESSIONS,
    ...snippets(
      "if (${condition}) {\n\t${skip};\n}",
      "while (${condition}) {\n\t${skip};\n}",
      "with (${x} \\in ${S}) {\n\t${skip};\n}",
      "either {\n\t${a};\n} or {\n\t${b};\n}",
    ),
  ],
};

const BACKSLASHED = [...OPERATORS].map(([label, { symbol, meaning, spare }], index): Completion => {
  return { label, detail: `${symbol}  ${meaning}`, type: "operator", boost: spare ? -99 : -index };
});

/** What is known at the cursor, unless it is in a comment or a string. */
function codeAt({ state, pos }: CompletionContext): Scanned | undefined {
  const here = scannedUpTo(state, pos);
  const last = here.tokens.at(-1);
  const inString = last?.kind === "string" && !/^"(?:[^"\\]|\\.)*"$/.test(last.text);
  const inComment = here.mode.comments > 0 || (last?.kind === "comment" && last.text.startsWith("\\*"));
  return inString || inComment || here.mode.language === "outside" || here.mode.language === "plain" ? undefined : here;
}

function operators(context: CompletionContext): CompletionResult | null {
  const here = codeAt(context);
  const typed = context.matchBefore(/\\[a-zA-Z]*/);
  // A lone backslash mostly becomes `\/` or `\*`, and the one in `/\` starts nothing.
  if (!typed || here?.tokens.at(-1)?.text !== typed.text || (typed.text === "\\" && !context.explicit)) return null;
  return { from: typed.from, options: BACKSLASHED, validFor: /^\\[a-zA-Z]+$/ };
}

/** Whether a name that starts at `position` is a new one, as after VARIABLES. */
function isDeclared(state: EditorState, position: number): boolean {
  let line = state.doc.lineAt(position).number;
  let wantsName = false;
  for (let { tokens } = scannedUpTo(state, position); line > 0; { tokens } = scanned(state, --line)) {
    for (const { kind, text } of tokens.filter(isCode).reverse()) {
      if (wantsName ? kind !== "name" : text !== ",")
        return !wantsName && /^(VARIABLE|CONSTANT|variable)S?$/i.test(text);
      wantsName = !wantsName;
    }
  }
  return false;
}

function labelsOf(state: EditorState): Completion[] {
  const labels = new Set(["Done"]);
  for (let line = 1; line <= state.doc.lines; line++) {
    scanned(state, line).tokens.forEach(({ kind, text }, index, tokens) => {
      if (kind === "label" && tokens[index + 1]?.text === ":") labels.add(text);
    });
  }
  return [...labels].map((label) => ({ label, type: "definition" }));
}

function offer(symbol: SpecSymbol, file: string): Completion {
  const { name, signature, kind, comment } = symbol;
  return {
    label: name,
    type: kind,
    detail: signature.startsWith(name) ? signature.slice(name.length) : "",
    boost: kind === "keyword" ? -1 : kind === "bound" ? 2 : symbol.location?.file === file ? 1 : 0,
    ...(comment && { info: () => card(symbol, null, file) }),
  };
}

async function names(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const here = codeAt(context);
  const last = here?.tokens.at(-1);
  if (!here) return null;
  // Going by the token leaves out the `_` of `]_vars` and the `WF_` of `WF_vars`.
  const touches = last !== undefined && state.doc.lineAt(pos).from + last.from + last.text.length === pos;
  if (touches && (last.kind === "number" || /^\\[a-zA-Z]*$/.test(last.text))) return null;
  const from = touches && /^\w+$/.test(last.text) && !/^[WS]F_$/.test(last.text) ? pos - last.text.length : pos;
  const { language, algorithm } = here.mode;
  const before = scannedUpTo(state, from).mode.last?.text;
  const isNew = before === "." || before === "MODULE" || (language === "module" && isDeclared(state, from));
  if (!explicit && (from === pos || isNew)) return null;
  const result = { from, validFor: /^(?![WS]F_)\w+$/ };
  if (algorithm && before === "goto") return { ...result, options: labelsOf(state) };
  const symbols = (await state.facet(services)?.completions(state, pos)) ?? [];
  const known = symbols.filter(({ name }) => /^\w/.test(name)).map((symbol) => offer(symbol, state.facet(fileName)));
  const taken = new Set(known.map(({ label }) => label));
  const fixed = OFFERS[language === "config" ? "config" : algorithm === "head" ? "p" : (algorithm ?? "module")];
  return { ...result, options: [...known, ...fixed.filter(({ label }) => !taken.has(label))] };
}

/** The editors whose open list the user has asked for or moved in. */
const choosing = new WeakSet<EditorView>();

/** While a spec is half written, the engine may not know a name that it already uses. */
function isRepeated(state: EditorState, word: string): boolean {
  let count = 0;
  for (let line = 1; line <= state.doc.lines && count < 2; line++) {
    count += scanned(state, line).tokens.filter(({ text }) => text === word).length;
  }
  return count > 1;
}

/** Unless the user is choosing, Enter only finishes a word that is plainly unfinished. */
function acceptOnEnter(view: EditorView): boolean {
  const { state } = view;
  const selected = selectedCompletion(state);
  if (!selected) return false;
  const word = scannedUpTo(state, state.selection.main.head).tokens.at(-1)?.text ?? "";
  const isComplete = currentCompletions(state).some(({ label }) => label === word) || isRepeated(state, word);
  const finishes = word.length > 1 && !isComplete && selected.label.startsWith(word) && selected.type !== "snippet";
  return (choosing.has(view) || finishes) && acceptCompletion(view);
}

function binding(original: KeyBinding): KeyBinding {
  if (original.key === "Enter") return { key: "Enter", run: acceptOnEnter };
  if (original.key === "Escape") return original;
  return { ...original, run: (view) => original.run?.(view) === true && !!choosing.add(view) };
}

export const completion: Extension = [
  autocompletion({ override: [operators, names], defaultKeymap: false, interactionDelay: 0 }),
  Prec.highest(keymap.of([...completionKeymap.map(binding), { key: "Tab", run: acceptCompletion }])),
  EditorView.updateListener.of(({ view, state, docChanged }) => {
    if (docChanged || completionStatus(state) === null) choosing.delete(view);
  }),
];
