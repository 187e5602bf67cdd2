// The operators that are written with a backslash.

export interface Operator {
  symbol: string;
  meaning: string;
  /** Whether it means nothing until a module defines it. */
  spare: boolean;
}

const DEFINED: [spellings: string, symbol: string, meaning: string][] = [
  ["in", "∈", "is an element of"],
  ["notin", "∉", "is not an element of"],
  ["A forall", "∀", "for all"],
  ["E exists", "∃", "there exists"],
  ["AA", "∀", "for all, over time"],
  ["EE", "∃", "there exists, over time"],
  ["cup union", "∪", "union of two sets"],
  ["cap intersect", "∩", "intersection of two sets"],
  ["subseteq", "⊆", "is a subset of"],
  ["X times", "×", "Cartesian product"],
  ["land", "∧", "and"],
  ["lor", "∨", "or"],
  ["lnot neg", "¬", "not"],
  ["equiv", "≡", "if and only if"],
  ["leq", "≤", "is at most"],
  ["geq", "≥", "is at least"],
  ["div", "÷", "division, rounded down"],
  ["o circ", "∘", "concatenation of sequences"],
  ["cdot", "⋅", "one action, then another"],
  ["oplus", "⊕", "sum of two bags"],
  ["ominus", "⊖", "difference of two bags"],
  ["sqsubseteq", "⊑", "is a subbag of"],
];

const SPARE = `approx≈ asymp≍ bigcirc◯ bullet● cong≅ doteq≐ gg≫ ll≪ odot⊙ oslash⊘ otimes⊗ prec≺ preceq⪯ propto∝ sim∼
  simeq≃ sqcap⊓ sqcup⊔ sqsubset⊏ sqsupset⊐ sqsupseteq⊒ star⋆ subset⊂ succ≻ succeq⪰ supset⊃ supseteq⊇ uplus⊎ wr≀`;

/** By spelling, with the backslash. */
export const OPERATORS = new Map<string, Operator>();
for (const [spellings, symbol, meaning] of DEFINED) {
  for (const spelling of spellings.split(" ")) OPERATORS.set(`\\${spelling}`, { symbol, meaning, spare: false });
}
for (const entry of SPARE.split(/\s+/)) {
  OPERATORS.set(`\\${entry.slice(0, -1)}`, { symbol: entry.slice(-1), meaning: "yours to define", spare: true });
}
