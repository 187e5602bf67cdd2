//! Terms. Equal terms are one term, and bound identifiers are de Bruijn indices, so renaming them changes nothing.
//!
//! What cannot be expressed becomes [`Op::Unsupported`], which marks every term around it. Such a fact is not used, and
//! such a goal is not proved. That includes terms that are too deep, so recursion over a term is bounded.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::BitOr;

use hashbrown::HashMap;
use ravel_tla_resolve::{Builtin, DefId, InstanceId, Level, LocalId, MappedId, StringId, VarId};

pub const DEPTH: u16 = 500;
const TERMS: usize = 10_000_000;
pub const TOO_LARGE: &str = "a formula that is this large or deep";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

/// What the value of a term may depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moods(u8);

impl Moods {
    pub const NONE: Self = Self(0);
    pub const NOW: Self = Self(1);
    pub const NEXT: Self = Self(2);
    pub const LATER: Self = Self(4);
    pub const FLEXIBLE: Self = Self(7);
    /// It may look at a bound identifier in another state, or is an operator that does so with an argument. Putting
    /// anything but a constant in that place is then not the same as putting its value there.
    pub const SHIFTS: Self = Self(8);
    pub const UNSUPPORTED: Self = Self(16);

    pub fn of(level: Level) -> Self {
        match level {
            Level::Constant => Self::NONE,
            Level::State => Self::NOW,
            Level::Action => Self::NOW | Self::NEXT,
            Level::Temporal => Self::FLEXIBLE,
        }
    }

    /// Whether it has any of `others`.
    pub fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}

impl BitOr for Moods {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Variable(VarId),
    /// A variable of an instance, where that instance's ENABLED binds it.
    Mapped(MappedId),
    /// A constant, or a definition that has not been opened.
    Def(DefId),
    /// From NEW, TAKE or PICK, or a parameter of an instance.
    Local(LocalId),
    /// An operator of the library of which nothing is known.
    Builtin(Builtin),
    /// A temporal formula or an ENABLED, as a function of its constant parts. The term is its skeleton.
    Modal(Term),
    /// A place in a skeleton.
    Hole(u32),
    Fresh(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Bool(bool),
    Int(i64),
    String(StringId),
    Bound(u32),
    Symbol(Symbol, Moods),
    /// An operator and its arguments.
    Call,
    /// Binds one identifier.
    Lambda,
    Unsupported(&'static str),

    Not,
    And,
    Or,
    Implies,
    Equivalent,
    Equal,
    If,
    /// Each guard and its value, and then the value for OTHER if there is one.
    Case,
    /// These three have a `Lambda`. A bounded one has its bound as the first operand of an `Implies` or an `And`.
    Forall,
    Exists,
    Choose,
    /// For all operators of this arity. It has a `Lambda`.
    Schema(u32),

    In,
    Subset,
    Set,
    Union,
    Intersection,
    Difference,
    Powerset,
    Flatten,
    Product,
    FunctionSet,
    /// Each field's name and its set, sorted.
    RecordSet,
    /// A set and a `Lambda`.
    Filter,
    /// Some sets, and a `Lambda` for each, nested.
    Map,
    Strings,
    Nat,
    Integers,
    Range,
    Seq,

    /// The domain and a `Lambda`.
    Function,
    Apply,
    Domain,
    /// A function, one key and its new value.
    Except,
    Tuple,
    /// Each field's name and its value, sorted.
    Record,

    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Negate,
    Less,
    LessEq,

    Len,
    Concat,
    Append,
    Tail,
    SubSeq,
    SelectSeq,
    Cardinality,
    IsFinite,

    Prime,
    /// With the instance in whose text it stands.
    Enabled(InstanceId),
    /// A variable of an instance. The operand is what was substituted for it.
    Mapped(MappedId),
    /// An argument that is handed into an instance, and may end up under an ENABLED there.
    Handed,
    Always,
    Eventually,
}

struct Node {
    op: Op,
    args: Box<[Term]>,
    /// A bit for each index that no `Lambda` inside binds.
    loose: u64,
    moods: Moods,
    depth: u16,
}

#[derive(Default)]
pub struct Terms {
    nodes: Vec<Node>,
    ids: HashMap<(Op, Box<[Term]>), Term>,
    fresh: u32,
}

impl Terms {
    pub fn op(&self, term: Term) -> Op {
        self.nodes[term.0 as usize].op
    }

    pub fn args(&self, term: Term) -> &[Term] {
        &self.nodes[term.0 as usize].args
    }

    pub fn parts(&self, term: Term) -> (Op, Vec<Term>) {
        (self.op(term), self.args(term).into())
    }

    pub fn loose(&self, term: Term) -> u64 {
        self.nodes[term.0 as usize].loose
    }

    pub fn has(&self, term: Term, moods: Moods) -> bool {
        self.nodes[term.0 as usize].moods.has(moods)
    }

    /// Whether it has one value in all states.
    pub fn is_rigid(&self, term: Term) -> bool {
        !self.has(term, Moods::FLEXIBLE | Moods::UNSUPPORTED)
    }

    /// A call of a `Lambda` is reduced.
    pub fn make(&mut self, op: Op, args: &[Term]) -> Term {
        match (op, args) {
            (Op::And | Op::Or | Op::Call, &[only]) => return only,
            (Op::And | Op::Or, []) => return self.leaf(Op::Bool(op == Op::And)),
            (Op::Call, &[head, first, ref rest @ ..]) if self.op(head) == Op::Lambda => {
                let head = self.instantiate(head, first);
                return self.call(head, rest);
            }
            (Op::Bound(64..), _) => return self.unsupported(TOO_LARGE),
            _ => {}
        }
        let key = (op, Box::from(args));
        if let Some(&term) = self.ids.get(&key) {
            return term;
        }
        let node = self.node(op, args);
        if !matches!(op, Op::Unsupported(_)) && (node.depth > DEPTH || self.nodes.len() > TERMS) {
            return self.unsupported(TOO_LARGE);
        }
        let term = Term(self.nodes.len() as u32);
        self.nodes.push(node);
        self.ids.insert(key, term);
        term
    }

    fn node(&self, op: Op, args: &[Term]) -> Node {
        let (mut loose, mut moods, mut depth) = (0, Moods::NONE, 0);
        for node in args.iter().map(|arg| &self.nodes[arg.0 as usize]) {
            (loose, moods, depth) = (loose | node.loose, moods | node.moods, node.depth.max(depth));
        }
        let shifts = if loose == 0 { Moods::NONE } else { Moods::SHIFTS };
        match op {
            Op::Bound(index) => loose = 1 << index,
            Op::Lambda => loose >>= 1,
            Op::Symbol(_, own) => moods = own,
            Op::Unsupported(_) => moods = Moods::UNSUPPORTED,
            Op::Call if loose == 0 => moods = moods.without(Moods::SHIFTS),
            Op::Mapped(_) => moods = moods | Moods::NOW,
            Op::Prime if moods.has(Moods::NOW) => moods = moods.without(Moods::NOW) | Moods::NEXT | shifts,
            Op::Prime => moods = moods | shifts,
            Op::Enabled(_) => moods = moods.without(Moods::NEXT) | Moods::NOW | shifts,
            Op::Always | Op::Eventually => moods = moods | Moods::FLEXIBLE | shifts,
            _ => {}
        }
        Node { op, args: args.into(), loose, moods, depth: depth + 1 }
    }

    pub fn leaf(&mut self, op: Op) -> Term {
        self.make(op, &[])
    }

    pub fn call(&mut self, head: Term, args: &[Term]) -> Term {
        self.make(Op::Call, &[&[head], args].concat())
    }

    pub fn not(&mut self, term: Term) -> Term {
        self.make(Op::Not, &[term])
    }

    pub fn constant(&mut self, symbol: Symbol) -> Term {
        self.leaf(Op::Symbol(symbol, Moods::NONE))
    }

    pub fn fresh(&mut self) -> Term {
        self.fresh += 1;
        self.constant(Symbol::Fresh(self.fresh))
    }

    pub fn unsupported(&mut self, what: &'static str) -> Term {
        self.leaf(Op::Unsupported(what))
    }

    /// The first part of `term` that could not be expressed.
    pub fn obstacle(&self, mut term: Term) -> Option<&'static str> {
        loop {
            if let Op::Unsupported(what) = self.op(term) {
                return Some(what);
            }
            term = *self.args(term).iter().find(|&&arg| self.has(arg, Moods::UNSUPPORTED))?;
        }
    }

    /// `roots` and all their parts, each once, and each before its own parts.
    pub fn within(&self, roots: &[Term]) -> Vec<Term> {
        let (mut seen, mut found) = (hashbrown::HashSet::new(), Vec::new());
        let mut waiting: Vec<Term> = roots.iter().rev().copied().collect();
        while let Some(term) = waiting.pop() {
            if seen.insert(term) {
                found.push(term);
                waiting.extend(self.args(term).iter().rev());
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Limit: Distinct terms in all obligations of a run
    #[test]
    fn a_full_table_gives_known_terms_and_no_new_ones() {
        let mut terms = Terms::default();
        let truth = terms.leaf(Op::Bool(true));
        let filler = || Node { op: Op::Bool(true), args: Box::default(), loose: 0, moods: Moods::NONE, depth: 0 };
        terms.nodes.resize_with(10_000_001, filler);
        assert!(terms.leaf(Op::Bool(true)) == truth);
        let new = terms.make(Op::Always, &[truth]);
        assert!(terms.has(new, Moods::UNSUPPORTED));
    }
}
