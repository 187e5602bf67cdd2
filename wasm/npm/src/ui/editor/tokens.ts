// TLA+, PlusCal, configurations, designs and XML as tokens, a line at a time. It needs neither CodeMirror nor a page.

export type Kind =
  | "comment"
  | "string"
  | "number"
  | "constant"
  | "keyword"
  /** A keyword of PlusCal. */
  | "statement"
  | "operator"
  | "punctuation"
  | "open"
  | "close"
  /** A brace around PlusCal statements. */
  | "block"
  | "name"
  | "primed"
  | "definition"
  /** A label of PlusCal, or the number of a proof step. */
  | "label"
  | "rule";

export interface Token {
  kind: Kind;
  text: string;
  /** The offset in its line. */
  from: number;
  /** The column that decides alignment, from 0. */
  column: number;
}

/** What one line passes on to the next. */
export interface Mode {
  language: "plain" | "outside" | "module" | "config";
  /** In a design or in XML, which are otherwise plain. An AIGER file ends with `remarks`. */
  design?: "btor2" | "aiger" | "remarks" | "xml";
  /** How many modules are open. */
  modules: number;
  /** How many comments are open, apart from one that holds the algorithm being read. */
  comments: number;
  /** Inside an algorithm: `head` until its syntax shows. */
  algorithm: "head" | "p" | "c" | null;
  /** The algorithm's open braces: `b` for a block and `s` for a set. */
  braces: string;
  /** The last token that is no comment. */
  last: Token | null;
}

/** TLA+ has a tab stop every eight columns. */
export const TAB = 8;

const words = (text: string) => new Set(text.split(/\s+/));

export const KEYWORDS = words(`ACTION ACTIONS ASSUME ASSUMPTION AXIOM BY CASE CHOOSE CONSTANT CONSTANTS COROLLARY DEF
  DEFINE DEFS DOMAIN ELSE ENABLED EXCEPT EXTENDS HAVE HIDE IF IN INSTANCE LAMBDA LEMMA LET LOCAL MODULE NEW OBVIOUS
  OMITTED ONLY OTHER PICK PROOF PROPOSITION PROVE QED RECURSIVE STATE SUBSET SUFFICES TAKE TEMPORAL TEMPORALS THEN
  THEOREM UNCHANGED UNION USE VARIABLE VARIABLES WITH WITNESS`);
export const CONSTANTS = words("TRUE FALSE BOOLEAN STRING");
export const STATEMENTS = words(`algorithm assert await begin call define do either else elsif end fair goto if macro or
  print procedure process return skip then variable variables when while with`);
export const SECTIONS = words(`ACTION_CONSTRAINT ACTION_CONSTRAINTS ALIAS CHECK_DEADLOCK CONSTANT CONSTANTS CONSTRAINT
  CONSTRAINTS INIT INVARIANT INVARIANTS NEXT POSTCONDITION POSTCONDITIONS PROPERTIES PROPERTY SPECIFICATION SYMMETRY
  VIEW _PERIODIC _POSSIBLE _RL_REWARD`);
const BEFORE_STATEMENT = words("; begin do then else either or");

const SHAPES: [Kind, RegExp][] = [
  ["string", /"(?:[^"\\]|\\.?)*"?/y],
  ["keyword", /[WS]F_/y],
  ["number", /\\[bB][01]+|\\[oO][0-7]+|\\[hH][\da-fA-F]+|\d+(?:\.\d+)?(?!\w)/y],
  ["name", /\w+|[ℕℤℝ]/y],
  ["rule", /-{4,}|={4,}/y],
  ["label", /<(?:\d+|[*+])>\w*\.*/y],
  ["operator", /\/\\|\\\/|\\[a-zA-Z]+|\((?:[-+./]|\\X)\)|\[\]|<>/y],
  ["open", /<<|[([{⟨]/y],
  ["close", /(?:>>|[\]⟩])_?|[)}]/y],
  ["operator", /-\+->|\|->|<=>|::=?|\.\.\.?|[=~:-]>|[<>/=:]=|=<|<[-:]|\^(?:[+#]|\*(?!\)))|\|\||@@/y],
  ["punctuation", /[,;:.!]/y],
  ["operator", /[^]/uy],
];

const SPACE = /\s*/y;
const HEADER = /(?<!-)-{4,}\s*(MODULE|CONFIG)\b/g;
const IN_COMMENT = /\(\*|\*\)|--(?:algorithm|fair)(?=\s|$)/g;
const ALGORITHM_HEAD = /^--(?:fair\s+algorithm|algorithm)\s+\w+\s*(?:\{|variable|define|macro|proce|fair|begin)/;
const DEFINES = /^\s*(?:\((?:[^()]|\([^()]*\))*\)|\[[^=]*\])?\s*(?:==(?!=)|≜)/;
/** How far to look ahead, so that one endless line takes linear time. */
const AHEAD = 300;

function modeOf(language: Mode["language"]): Mode {
  return { language, modules: language === "module" ? 1 : 0, comments: 0, algorithm: null, braces: "", last: null };
}

export function startOf(file: string): Mode {
  if (/\.btor2?$/i.test(file)) return { ...modeOf("plain"), design: "btor2" };
  if (/\.aag$/i.test(file)) return { ...modeOf("plain"), design: "aiger" };
  if (/\.(pn|x)ml$/i.test(file)) return { ...modeOf("plain"), design: "xml" };
  return modeOf(/\.cfg$/i.test(file) ? "config" : /\.tla$/i.test(file) ? "outside" : "plain");
}

/** Whether an expression can end with this token. */
export function endsOperand(token: Token | null): boolean {
  return (
    token !== null &&
    (/^(name|primed|number|string|constant|close)$/.test(token.kind) || /^(['@⁺]|\^.)$/.test(token.text))
  );
}

/** The column that is reached by `text`, if it starts at `column`. */
export function columnAfter(text: string, column = 0): number {
  for (let at = 0; at < text.length; at++) column += text[at] === "\t" ? TAB - (column % TAB) : 1;
  return column;
}

function tokenizeDesign(line: string, before: Mode): { tokens: Token[]; mode: Mode } {
  const design = before.design === "aiger" && line === "c" ? "remarks" : before.design;
  const pattern = design === "remarks" ? /.+/g : design === "btor2" ? /;.*|[^\s;]+/g : /\S+/g;
  const tokens = Array.from(line.matchAll(pattern), ({ 0: text, index: from }, at): Token => {
    let kind: Kind = /^-?\d+$/.test(text) ? "name" : "definition";
    if (design === "remarks" || (design === "btor2" && text.startsWith(";"))) kind = "comment";
    else if (design === "aiger") kind = at === 0 && kind !== "name" ? "keyword" : kind;
    else if (at === 0) kind = "number";
    else if (at === 1 || (at === 2 && /^(bitvec|array)$/.test(text))) kind = "keyword";
    return { kind, text, from, column: from };
  });
  return { tokens, mode: { ...before, design } };
}

/** A generated file may be one line of megabytes, and only its start is coloured. */
function tokenizeXml(line: string, before: Mode): { tokens: Token[]; mode: Mode } {
  const lead = before.comments > 0 ? "<!--" : "";
  const found = (lead + line.slice(0, 20_000)).matchAll(/(<!--.*?(-->|$))|(<[/?]?[\w:.-]+|[/?]?>)|"[^"<]*"/g);
  let { comments } = before;
  const tokens = Array.from(found, ({ 0: text, 1: comment, 2: end, 3: tag, index }): Token => {
    const from = Math.max(index - lead.length, 0);
    comments = comment && !end ? 1 : 0;
    const kind = comment ? "comment" : tag ? "operator" : "string";
    return { kind, text: text.slice(index === 0 ? lead.length : 0), from, column: from };
  });
  return { tokens: tokens.filter(({ text }) => text), mode: { ...before, comments } };
}

export function tokenizeLine(line: string, before: Mode): { tokens: Token[]; mode: Mode } {
  if (before.design === "xml") return tokenizeXml(line, before);
  if (before.design) return tokenizeDesign(line, before);
  const scanner = new Scanner(line, { ...before });
  if (before.language !== "plain") while (scanner.skipSpace()) scanner.step();
  return { tokens: scanner.tokens, mode: scanner.mode };
}

/** The whole of `text` in pieces. Those without a kind are white space or plain text. */
export function tokenize(text: string, mode = modeOf("module")): { text: string; kind?: Kind }[] {
  const pieces: { text: string; kind?: Kind }[] = [];
  for (const line of text.split(/(?<=\n)/)) {
    const scanned = tokenizeLine(line.trimEnd(), mode);
    let at = 0;
    for (const token of scanned.tokens) {
      if (token.from > at) pieces.push({ text: line.slice(at, token.from) });
      pieces.push({ text: token.text, kind: token.kind });
      at = token.from + token.text.length;
    }
    if (at < line.length) pieces.push({ text: line.slice(at) });
    mode = scanned.mode;
  }
  return pieces;
}

class Scanner {
  readonly tokens: Token[] = [];
  #at = 0;
  #column = 0;

  constructor(
    readonly line: string,
    readonly mode: Mode,
  ) {}

  /** Says whether anything follows. */
  skipSpace(): boolean {
    this.#advance(this.#find(SPACE)?.[0] ?? "");
    return this.#at < this.line.length;
  }

  step(): void {
    const { mode, line } = this;
    if (mode.language === "outside") this.#outside();
    else if (mode.comments > 0 || line.startsWith("(*", this.#at)) this.#comment();
    else if (line.startsWith("\\*", this.#at)) {
      // The comment around an algorithm can end even here.
      const end = mode.algorithm ? line.slice(this.#at + 1).search(/\(\*|\*\)/) + this.#at + 1 : -1;
      this.#push("comment", end > this.#at + 1 && line[end] === "*" ? end : line.length);
    } else if (mode.algorithm && line.startsWith("*)", this.#at)) {
      mode.algorithm = null;
      this.#push("comment", this.#at + 2);
    } else this.#code();
  }

  #find(pattern: RegExp, from = this.#at): RegExpExecArray | null {
    pattern.lastIndex = from;
    return pattern.exec(this.line);
  }

  #advance(text: string): void {
    this.#at += text.length;
    this.#column = columnAfter(text, this.#column);
  }

  #push(kind: Kind, to: number): void {
    if (to === this.#at) return;
    const token = { kind, text: this.line.slice(this.#at, to), from: this.#at, column: this.#column };
    this.tokens.push(token);
    if (kind !== "comment") this.mode.last = token;
    this.#advance(token.text);
  }

  #outside(): void {
    const header = this.#find(HEADER);
    this.#push("comment", header?.index ?? this.line.length);
    if (header) this.mode.language = header[1] === "CONFIG" ? "config" : "module";
  }

  #comment(): void {
    const { mode, line } = this;
    for (let found = this.#find(IN_COMMENT); found; found = IN_COMMENT.exec(line)) {
      const end = found.index + found[0].length;
      if (found[0] === "(*") mode.comments++;
      else if (found[0] === "*)") {
        if (--mode.comments > 0) continue;
        this.#push("comment", end);
        return;
      } else if (mode.comments === 1 && !mode.algorithm && mode.language === "module" && this.#isHead(found.index)) {
        this.#push("comment", found.index);
        this.#push("statement", end);
        Object.assign(mode, { comments: 0, algorithm: "head", braces: "" });
        return;
      }
    }
    this.#push("comment", line.length);
  }

  /** Prose may mention `--algorithm`. It counts at the start of a line or comment, or if what follows fits. */
  #isHead(at: number): boolean {
    const before = this.line.slice(Math.max(0, at - AHEAD), at).trimEnd();
    return before === "" || /(?<!\\)\*$/.test(before) || ALGORITHM_HEAD.test(this.line.slice(at, at + AHEAD));
  }

  #code(): void {
    const { mode } = this;
    for (const [shape, pattern] of SHAPES) {
      const text = this.#find(pattern)?.[0];
      if (text === undefined) continue;
      const end = this.#at + text.length;
      let kind = shape;
      if (shape === "name") kind = this.#word(text, this.line.slice(end, end + AHEAD));
      else if (mode.algorithm && (text === "{" || text === "}")) kind = this.#brace(text);
      else if (shape === "rule" && text.startsWith("=") && !mode.algorithm) {
        mode.modules = Math.max(0, mode.modules - 1);
        if (mode.modules === 0) mode.language = "outside";
      }
      const ends = kind === "block" ? mode.braces === "" : text === "algorithm" && mode.last?.text === "end";
      // What follows the algorithm is the rest of its comment.
      if (mode.algorithm && ends) Object.assign(mode, { algorithm: null, comments: 1 });
      this.#push(kind, end);
      return;
    }
  }

  #word(word: string, rest: string): Kind {
    const { mode } = this;
    const last = mode.last?.text ?? "";
    if (CONSTANTS.has(word)) return "constant";
    if (mode.language === "config") {
      if (SECTIONS.has(word) || (word === "CONFIG" && mode.last?.kind === "rule")) return "keyword";
      return /^\s*(?:=(?!=)|<-)/.test(rest) ? "definition" : "name";
    }
    if (word === "MODULE" && mode.last?.kind === "rule") mode.modules++;
    if (KEYWORDS.has(word)) return "keyword";
    if (mode.algorithm) {
      const isField = last === "." || /^\s*(?:\|->|↦)/.test(rest);
      if (STATEMENTS.has(word) && !isField) {
        if (mode.algorithm === "head" && word !== "algorithm") mode.algorithm = "p";
        return "statement";
      }
      if (/^(?:--)?algorithm$|^(?:macro|procedure|process)$/.test(last)) return "definition";
      const startsStatement = BEFORE_STATEMENT.has(last) || last === ")" || mode.last?.kind === "block";
      if (last === "goto" || (startsStatement && /^\s*:(?![=>:])/.test(rest))) return "label";
    }
    // In `a ++ b ==`, the name before `==` is a parameter.
    const isOperand = mode.last?.kind === "operator" && this.tokens.at(-1) === mode.last && !endsOperand(mode.last);
    if (last === "MODULE" || (!isOperand && DEFINES.test(rest))) return "definition";
    return rest.startsWith("'") ? "primed" : "name";
  }

  #brace(brace: string): Kind {
    const { mode } = this;
    if (brace === "}") {
      const isBlock = mode.braces.endsWith("b");
      mode.braces = mode.braces.slice(0, -1);
      return isBlock ? "block" : "close";
    }
    if (mode.algorithm === "head") mode.algorithm = "c";
    // A set stands where an operand is expected, and a block anywhere else.
    const { kind, text } = mode.last ?? { kind: "", text: "" };
    const expected = /^(operator|keyword|open)$/.test(kind) || /^(,|await|when|assert|print)$/.test(text);
    const isBlock = mode.algorithm === "c" && !expected && !mode.braces.endsWith("s");
    mode.braces += isBlock ? "b" : "s";
    return isBlock ? "block" : "open";
  }
}
