//! Tokens, and the table of every fixed spelling.

use crate::operator::{Fixity, OPERATORS, Operator};

/// An index into [`OPERATORS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Op(u8);

impl Op {
    pub const AND: Op = Op::named(r"\land");
    pub const OR: Op = Op::named(r"\lor");
    pub const IN: Op = Op::named(r"\in");
    pub const EQUALS: Op = Op::named("=");
    pub const MINUS: Op = Op::named("-");
    pub const NEGATE: Op = Op::named("-.");
    pub const TIMES: Op = Op::named(r"\times");
    pub const BOX: Op = Op::named("[]");
    pub const PRIME: Op = Op::named("'");

    const fn named(name: &str) -> Op {
        let mut index = 0;
        while !OPERATORS[index].name.eq_ignore_ascii_case(name) {
            index += 1;
        }
        Op(index as u8)
    }

    pub fn info(self) -> &'static Operator {
        &OPERATORS[self.0 as usize]
    }

    pub fn is(self, fixity: Fixity) -> bool {
        self.info().fixity == fixity
    }

    pub fn binds_tighter_than(self, other: Op) -> bool {
        self.info().low > other.info().high
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Identifier,
    Number,
    String,
    Op(Op),
    /// `<1>a`, which starts a step or refers to one.
    StepName,
    /// `<1>`, `<1>.` or `<1>a.`, which can only start a step.
    StepStart,
    /// `---- MODULE`
    Header,
    /// `----`
    Separator,
    /// `====`
    Footer,

    Action,
    Assume,
    Assumption,
    BoxAssume,
    BoxProve,
    By,
    Case,
    Choose,
    Constant,
    Def,
    Define,
    Else,
    Except,
    Extends,
    Have,
    Hide,
    If,
    In,
    Instance,
    Lambda,
    Let,
    Local,
    Module,
    New,
    Obvious,
    Omitted,
    Only,
    Other,
    Pick,
    Proof,
    Prove,
    Qed,
    Recursive,
    State,
    StrongFair,
    Suffices,
    Take,
    Temporal,
    Then,
    Theorem,
    Use,
    Variable,
    WeakFair,
    With,
    Witness,

    Forall,
    Exists,
    TemporalForall,
    TemporalExists,
    OpenParen,
    CloseParen,
    OpenSquare,
    CloseSquare,
    CloseSquareSub,
    OpenBrace,
    CloseBrace,
    OpenAngle,
    CloseAngle,
    CloseAngleSub,
    Arrow,
    At,
    Bang,
    Colon,
    Comma,
    Dot,
    DoubleColon,
    DoubleEquals,
    LeftArrow,
    MapsTo,
    Underscore,

    /// A keyword of a configuration, where it cannot be part of a value.
    Section,
    /// Text that the lexer has already reported.
    Error,
    End,
    /// Only from `Parser::peek`: the next token starts a definition.
    Head,
    /// Only from `Parser::peek`: a bullet or an error puts the next token out of reach.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    /// As SANY counts: from 1, in UTF-16 units, with a tab stop every eight.
    pub column: u32,
    pub starts_line: bool,
    /// Whether the left side of a definition starts here.
    pub head: bool,
}

/// Keywords and punctuation. Messages use the first spelling of a kind.
pub const FIXED: &[(&str, Kind)] = &[
    ("ACTION", Kind::Action),
    ("ACTIONS", Kind::Action),
    ("ASSUME", Kind::Assume),
    ("ASSUMPTION", Kind::Assumption),
    ("AXIOM", Kind::Assumption),
    ("[]ASSUME", Kind::BoxAssume),
    ("[]PROVE", Kind::BoxProve),
    ("BY", Kind::By),
    ("CASE", Kind::Case),
    ("CHOOSE", Kind::Choose),
    ("CONSTANT", Kind::Constant),
    ("CONSTANTS", Kind::Constant),
    ("DEF", Kind::Def),
    ("DEFS", Kind::Def),
    ("DEFINE", Kind::Define),
    ("ELSE", Kind::Else),
    ("EXCEPT", Kind::Except),
    ("EXTENDS", Kind::Extends),
    ("HAVE", Kind::Have),
    ("HIDE", Kind::Hide),
    ("IF", Kind::If),
    ("IN", Kind::In),
    ("INSTANCE", Kind::Instance),
    ("LAMBDA", Kind::Lambda),
    ("LET", Kind::Let),
    ("LOCAL", Kind::Local),
    ("MODULE", Kind::Module),
    ("NEW", Kind::New),
    ("OBVIOUS", Kind::Obvious),
    ("OMITTED", Kind::Omitted),
    ("ONLY", Kind::Only),
    ("OTHER", Kind::Other),
    ("PICK", Kind::Pick),
    ("PROOF", Kind::Proof),
    ("PROVE", Kind::Prove),
    ("QED", Kind::Qed),
    ("RECURSIVE", Kind::Recursive),
    ("STATE", Kind::State),
    ("SF_", Kind::StrongFair),
    ("SUFFICES", Kind::Suffices),
    ("TAKE", Kind::Take),
    ("TEMPORAL", Kind::Temporal),
    ("TEMPORALS", Kind::Temporal),
    ("THEN", Kind::Then),
    ("THEOREM", Kind::Theorem),
    ("LEMMA", Kind::Theorem),
    ("PROPOSITION", Kind::Theorem),
    ("COROLLARY", Kind::Theorem),
    ("USE", Kind::Use),
    ("VARIABLE", Kind::Variable),
    ("VARIABLES", Kind::Variable),
    ("WF_", Kind::WeakFair),
    ("WITH", Kind::With),
    ("WITNESS", Kind::Witness),
    (r"\A", Kind::Forall),
    (r"\forall", Kind::Forall),
    ("∀", Kind::Forall),
    (r"\E", Kind::Exists),
    (r"\exists", Kind::Exists),
    ("∃", Kind::Exists),
    (r"\AA", Kind::TemporalForall),
    (r"\EE", Kind::TemporalExists),
    ("(", Kind::OpenParen),
    (")", Kind::CloseParen),
    ("[", Kind::OpenSquare),
    ("]", Kind::CloseSquare),
    ("]_", Kind::CloseSquareSub),
    ("{", Kind::OpenBrace),
    ("}", Kind::CloseBrace),
    ("<<", Kind::OpenAngle),
    ("⟨", Kind::OpenAngle),
    (">>", Kind::CloseAngle),
    ("⟩", Kind::CloseAngle),
    (">>_", Kind::CloseAngleSub),
    ("⟩_", Kind::CloseAngleSub),
    ("->", Kind::Arrow),
    ("→", Kind::Arrow),
    ("@", Kind::At),
    ("!", Kind::Bang),
    (":", Kind::Colon),
    (",", Kind::Comma),
    (".", Kind::Dot),
    ("::", Kind::DoubleColon),
    ("∷", Kind::DoubleColon),
    ("==", Kind::DoubleEquals),
    ("≜", Kind::DoubleEquals),
    ("<-", Kind::LeftArrow),
    ("←", Kind::LeftArrow),
    ("|->", Kind::MapsTo),
    ("↦", Kind::MapsTo),
    ("_", Kind::Underscore),
    ("ℕ", Kind::Identifier),
    ("ℤ", Kind::Identifier),
    ("ℝ", Kind::Identifier),
];

impl Kind {
    pub fn spelling(self) -> &'static str {
        match self {
            Kind::Op(op) => op.info().name,
            Kind::Separator => "----",
            _ => FIXED.iter().find(|(_, kind)| *kind == self).map_or("", |(text, _)| text),
        }
    }

    /// The longest fixed spelling that `text` starts with, and its length.
    pub fn longest_at(text: &[u8]) -> Option<(Kind, usize)> {
        let first = *text.first()? as usize;
        let candidates = &TABLE.spellings[TABLE.starts[first]..TABLE.starts[first + 1]];
        // The last byte tells most candidates apart without a call to compare the rest.
        let matches = |s: &[u8]| text.get(s.len() - 1) == s.last() && text.starts_with(s);
        candidates.iter().find(|(spelling, _)| matches(spelling)).map(|&(spelling, kind)| (kind, spelling.len()))
    }

    pub fn of_word(word: &[u8]) -> Kind {
        Kind::longest_at(word).filter(|&(_, length)| length == word.len()).map_or(Kind::Identifier, |(kind, _)| kind)
    }
}

const SPELLINGS: usize = {
    let (mut count, mut index) = (FIXED.len(), 0);
    while index < OPERATORS.len() {
        count += 1 + OPERATORS[index].synonyms.len();
        index += 1;
    }
    count
};

/// All spellings, by first byte and then longest first, with the start of each first byte's run.
struct Table {
    spellings: [(&'static [u8], Kind); SPELLINGS],
    starts: [usize; 257],
}

impl Table {
    const fn insert(&mut self, text: &'static str, kind: Kind) {
        let text = text.as_bytes();
        let first = text[0] as usize;
        let mut at = self.starts[256];
        while at > self.starts[first + 1] || (at > self.starts[first] && self.spellings[at - 1].0.len() < text.len()) {
            self.spellings[at] = self.spellings[at - 1];
            at -= 1;
        }
        self.spellings[at] = (text, kind);
        let mut later = first + 1;
        while later <= 256 {
            self.starts[later] += 1;
            later += 1;
        }
    }
}

static TABLE: Table = {
    let mut table = Table { spellings: [(&[], Kind::Error); SPELLINGS], starts: [0; 257] };
    let mut index = 0;
    while index < FIXED.len() {
        table.insert(FIXED[index].0, FIXED[index].1);
        index += 1;
    }
    index = 0;
    while index < OPERATORS.len() {
        let (operator, kind) = (&OPERATORS[index], Kind::Op(Op(index as u8)));
        table.insert(operator.name, kind);
        let mut synonym = 0;
        while synonym < operator.synonyms.len() {
            table.insert(operator.synonyms[synonym], kind);
            synonym += 1;
        }
        index += 1;
    }
    table
};
