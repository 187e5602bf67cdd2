//! Every prefix, infix and postfix operator symbol, with its precedence range and its synonyms.
//!
//! The ranges are those that SANY applies. Its SUBSET, UNION and DOMAIN bind as tightly as `\X`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Operator {
    /// The spelling that the tree uses. Prefix minus is `-.`.
    pub name: &'static str,
    pub synonyms: &'static [&'static str],
    pub fixity: Fixity,
    /// One operator binds tighter than another if its whole range is higher. Ranges that overlap need parentheses.
    pub low: u8,
    pub high: u8,
    /// Whether `a op b op c` means `(a op b) op c`.
    pub left_associative: bool,
}

impl Operator {
    /// The operator with this name or synonym.
    pub fn find(spelling: &str) -> Option<&'static Operator> {
        OPERATORS.iter().find(|op| op.name == spelling || op.synonyms.contains(&spelling))
    }

    pub fn arity(&self) -> u32 {
        if self.fixity == Fixity::Infix { 2 } else { 1 }
    }
}

const fn infix(name: &'static str, low: u8, high: u8, synonyms: &'static [&'static str]) -> Operator {
    Operator { name, synonyms, fixity: Fixity::Infix, low, high, left_associative: false }
}

const fn left(name: &'static str, low: u8, high: u8, synonyms: &'static [&'static str]) -> Operator {
    Operator { left_associative: true, ..infix(name, low, high, synonyms) }
}

const fn prefix(name: &'static str, low: u8, high: u8, synonyms: &'static [&'static str]) -> Operator {
    Operator { fixity: Fixity::Prefix, ..infix(name, low, high, synonyms) }
}

const fn postfix(name: &'static str, low: u8, high: u8, synonyms: &'static [&'static str]) -> Operator {
    Operator { fixity: Fixity::Postfix, ..infix(name, low, high, synonyms) }
}

pub static OPERATORS: &[Operator] = &[
    prefix(r"\lnot", 4, 4, &["~", r"\neg", "¬"]),
    prefix("[]", 4, 15, &["□"]),
    prefix("<>", 4, 15, &["◇"]),
    prefix("ENABLED", 4, 15, &[]),
    prefix("UNCHANGED", 4, 15, &[]),
    prefix("SUBSET", 10, 13, &[]),
    prefix("UNION", 10, 13, &[]),
    prefix("DOMAIN", 10, 13, &[]),
    prefix("-.", 12, 12, &[]),
    infix("=>", 1, 1, &["⇒"]),
    infix("~>", 2, 2, &["↝"]),
    infix(r"\equiv", 2, 2, &["<=>", "≡", "⇔"]),
    infix("-+->", 2, 2, &["⇸"]),
    left(r"\land", 3, 3, &[r"/\", "∧"]),
    left(r"\lor", 3, 3, &[r"\/", "∨"]),
    infix("=", 5, 5, &[]),
    infix("/=", 5, 5, &["#", "≠"]),
    infix(r"\subseteq", 5, 5, &["⊆"]),
    infix(r"\in", 5, 5, &["∈"]),
    infix(r"\notin", 5, 5, &["∉"]),
    infix("<", 5, 5, &[]),
    infix(r"\leq", 5, 5, &["<=", "=<", "≤"]),
    infix(">", 5, 5, &[]),
    infix(r"\geq", 5, 5, &[">=", "≥"]),
    infix("|-", 5, 5, &["⊢"]),
    infix("|=", 5, 5, &["⊨"]),
    infix("-|", 5, 5, &["⊣"]),
    infix("=|", 5, 5, &["⫤"]),
    infix(":=", 5, 5, &["≔"]),
    infix("::=", 5, 5, &["⩴"]),
    infix(r"\prec", 5, 5, &["≺"]),
    infix(r"\succ", 5, 5, &["≻"]),
    infix(r"\preceq", 5, 5, &["⪯"]),
    infix(r"\succeq", 5, 5, &["⪰"]),
    infix(r"\sim", 5, 5, &["∼"]),
    infix(r"\simeq", 5, 5, &["≃"]),
    infix(r"\ll", 5, 5, &["≪"]),
    infix(r"\gg", 5, 5, &["≫"]),
    infix(r"\asymp", 5, 5, &["≍"]),
    infix(r"\subset", 5, 5, &["⊂"]),
    infix(r"\supset", 5, 5, &["⊃"]),
    infix(r"\supseteq", 5, 5, &["⊇"]),
    infix(r"\approx", 5, 5, &["≈"]),
    infix(r"\cong", 5, 5, &["≅"]),
    infix(r"\sqsubset", 5, 5, &["⊏"]),
    infix(r"\sqsubseteq", 5, 5, &["⊑"]),
    infix(r"\sqsupset", 5, 5, &["⊐"]),
    infix(r"\sqsupseteq", 5, 5, &["⊒"]),
    infix(r"\doteq", 5, 5, &["≐"]),
    infix(r"\propto", 5, 5, &["∝"]),
    left(r"\cdot", 5, 14, &["⋅"]),
    left("@@", 6, 6, &[]),
    infix("<:", 7, 7, &[]),
    infix(":>", 7, 7, &[]),
    infix(r"\", 8, 8, &[]),
    left(r"\intersect", 8, 8, &[r"\cap", "∩"]),
    left(r"\union", 8, 8, &[r"\cup", "∪"]),
    infix("...", 9, 9, &["…"]),
    infix("..", 9, 9, &["‥"]),
    left("$$", 9, 13, &[]),
    left("$", 9, 13, &[]),
    left("??", 9, 13, &["⁇"]),
    left("##", 9, 13, &[]),
    infix("!!", 9, 13, &["‼"]),
    left(r"\uplus", 9, 13, &["⊎"]),
    left(r"\sqcap", 9, 13, &["⊓"]),
    left(r"\sqcup", 9, 13, &["⊔"]),
    infix(r"\wr", 9, 14, &["≀"]),
    left("+", 10, 10, &[]),
    left("++", 10, 10, &[]),
    left(r"\oplus", 10, 10, &["(+)", "⊕"]),
    left("|", 10, 11, &[]),
    left("||", 10, 11, &["‖"]),
    left("%%", 10, 11, &[]),
    infix("%", 10, 11, &[]),
    left(r"\times", 10, 13, &[r"\X", "×"]),
    left("-", 11, 11, &[]),
    left("--", 11, 11, &[]),
    left(r"\ominus", 11, 11, &["(-)", "⊖"]),
    infix("/", 13, 13, &[]),
    left("*", 13, 13, &[]),
    left("&&", 13, 13, &[]),
    left("&", 13, 13, &[]),
    left("**", 13, 13, &[]),
    infix("//", 13, 13, &[]),
    left(r"\odot", 13, 13, &["(.)", "⊙"]),
    infix(r"\oslash", 13, 13, &["(/)", "⊘"]),
    left(r"\otimes", 13, 13, &[r"(\X)", "⊗"]),
    infix(r"\div", 13, 13, &["÷"]),
    left(r"\star", 13, 13, &["⋆"]),
    left(r"\o", 13, 13, &[r"\circ", "∘"]),
    left(r"\bigcirc", 13, 13, &["◯"]),
    left(r"\bullet", 13, 13, &["●"]),
    infix("^", 14, 14, &[]),
    infix("^^", 14, 14, &[]),
    postfix("'", 15, 15, &[]),
    postfix("^+", 15, 15, &["⁺"]),
    postfix("^*", 15, 15, &[]),
    postfix("^#", 15, 15, &[]),
];
