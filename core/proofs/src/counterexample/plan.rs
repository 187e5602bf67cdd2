//! All that the search needs to know about the terms of a puzzle. The evaluator takes no new expressions once it runs.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_tla_proof::logic::{Logic, Op, Term, Terms};
use ravel_tla_reference::Value;
use ravel_tla_resolve::{ExprId, Model, ModelValueId};

use super::lower::{Algorithms, Lowering};
use super::puzzle::Puzzle;

/// The most closed terms, and the most unknowns.
const NODES: usize = 20_000;
const UNKNOWNS: usize = 1000;

/// The model values that the search may use.
const ATOMS: [&str; 3] = ["v1", "v2", "v3"];

pub struct Node {
    pub expr: ExprId,
    /// The places of the unknowns that it mentions.
    pub reads: Vec<usize>,
}

/// What an unknown seems to be, going by its use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Boolean,
    Integer,
    Set,
    Function,
    Sequence,
}

pub struct Plan {
    pub model: Model,
    /// By their place in a state.
    pub unknowns: Vec<Term>,
    pub places: HashMap<Term, usize>,
    pub kinds: HashMap<Term, Kind>,
    pub nodes: HashMap<Term, Node>,
    /// For a quantifier, an unknown for its identifier, and its body.
    pub opened: HashMap<Term, (Term, Term)>,
    /// An equation of tuples, as the conjunction of those of their items.
    pub itemised: HashMap<Term, Term>,
    /// The numerals and strings that occur.
    pub numbers: Vec<i64>,
    pub strings: Vec<Value>,
    pub atoms: Vec<Value>,
    /// The place and the value of the puzzle's outsider.
    pub outsider: Option<(usize, Value)>,
}

impl Plan {
    /// `None` if the puzzle is too large.
    pub fn new(logic: &mut Logic, puzzle: &Puzzle) -> Option<Self> {
        let (mut lowering, terms) = (Lowering::new(logic.development, Algorithms::OrderFree), &mut logic.terms);
        let (mut nodes, mut opened, mut itemised) = (HashMap::new(), HashMap::new(), HashMap::new());
        let mut formulas: Vec<_> =
            puzzle.facts.iter().copied().chain(puzzle.parts.iter().map(|it| it.formula)).collect();
        let mut waiting: Vec<_> = formulas.iter().rev().copied().collect();
        while let Some(term) = waiting.pop() {
            if nodes.contains_key(&term) || terms.op(term) == Op::Lambda {
                continue;
            }
            (nodes.len() < NODES).then_some(())?;
            let expr = lowering.lower(terms, term);
            nodes.insert(term, Node { expr, reads: lowering.reads(terms, term) });
            match terms.parts(term) {
                (Op::Forall | Op::Exists, args) => {
                    let unknown = terms.fresh();
                    let body = terms.instantiate(args[0], unknown);
                    opened.insert(term, (unknown, body));
                    formulas.push(body);
                    waiting.extend([body, unknown]);
                }
                (Op::Prime | Op::Call | Op::Enabled(_), _) => {}
                (_, args) => waiting.extend(args.iter().rev()),
            }
            if let Some(items) = itemise(terms, term) {
                itemised.insert(term, items);
                waiting.push(items);
            }
        }

        let (mut model, unknowns) = lowering.finish();
        (unknowns.len() <= UNKNOWNS).then_some(())?;
        let places: HashMap<_, _> = unknowns.iter().copied().zip(0..).collect();
        let mut model_value = |name: &str| {
            model.spec.model_values.push(name.into());
            Value::model(&model.spec, ModelValueId(model.spec.model_values.len() as u32 - 1))
        };
        let atoms = ATOMS.map(&mut model_value).into();
        let outsider = puzzle.outsider.as_ref().and_then(|(name, it)| Some((*places.get(it)?, model_value(name))));
        let (mut numbers, mut strings, mut kinds) = (vec![0], Vec::new(), HashMap::new());
        for term in terms.within(&formulas) {
            match terms.op(term) {
                Op::Int(number) => numbers.push(number),
                Op::String(text) => strings.push(Value::literal(&model.spec, text)),
                op => {
                    for (at, &arg) in terms.args(term).iter().enumerate() {
                        operand_kind(op, at).into_iter().for_each(|kind| note(terms, &mut kinds, arg, kind));
                    }
                }
            }
        }
        formulas.iter().for_each(|&formula| note(terms, &mut kinds, formula, Kind::Boolean));
        strings.push(Value::string(&model.spec, "s"));
        Some(Self { model, unknowns, places, kinds, nodes, opened, itemised, numbers, strings, atoms, outsider })
    }
}

fn itemise(terms: &mut Terms, term: Term) -> Option<Term> {
    let (Op::Equal, &[left, right]) = (terms.op(term), terms.args(term)) else { return None };
    let ((Op::Tuple, lefts), (Op::Tuple, rights)) = (terms.parts(left), terms.parts(right)) else { return None };
    (lefts.len() == rights.len()).then_some(())?;
    let items: Vec<_> = lefts.into_iter().zip(rights).map(|(a, b)| terms.make(Op::Equal, &[a, b])).collect();
    Some(terms.make(Op::And, &items))
}

fn note(terms: &Terms, kinds: &mut HashMap<Term, Kind>, term: Term, kind: Kind) {
    if kinds.try_insert(term, kind).is_ok() && terms.op(term) == Op::If {
        terms.args(term)[1..].iter().for_each(|&arm| note(terms, kinds, arm, kind));
    }
}

fn operand_kind(op: Op, at: usize) -> Option<Kind> {
    use Op::*;
    Some(match (op, at) {
        (Not | And | Or | Implies | Equivalent, _) | (If, 0) => Kind::Boolean,
        (Add | Subtract | Multiply | Divide | Modulo | Power | Negate | Less | LessEq | Range, _) => Kind::Integer,
        (Subset | Union | Intersection | Difference | Powerset | Flatten | Product | FunctionSet, _) => Kind::Set,
        (RecordSet | Filter | Map | Function | Seq | Cardinality | IsFinite, _) | (In, 1) => Kind::Set,
        (Apply | Domain | Except, 0) => Kind::Function,
        (Len | Append | Tail | SubSeq | SelectSeq, 0) | (Concat, _) => Kind::Sequence,
        (SubSeq, _) => Kind::Integer,
        _ => return None,
    })
}
