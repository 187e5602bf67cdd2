//! An obligation as formulas about unknown values, with all its definitions opened.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_tla_proof::logic::{Logic, Moods, Op, Opened, Symbol, Term, Terms};
use ravel_tla_proof::{Obligation, StatementKind};
use ravel_tla_resolve::{Bound, DefId, DefKind, ExprKind};

/// The most parts of a goal that can be named as the false one.
const PARTS: usize = 100;

pub struct Puzzle {
    /// All that is assumed or cited.
    pub facts: Vec<Term>,
    /// The goal is the first, and each comes before its own parts.
    pub parts: Vec<Part>,
    pub operators: Vec<Operator>,
    /// A definition such as `None == CHOOSE v : v \notin Values`, and the unknown that stands for it.
    pub outsider: Option<(String, Term)>,
}

/// A formula without which its parent is false.
pub struct Part {
    pub name: String,
    pub formula: Term,
    pub parent: Option<usize>,
}

/// A constant or NEW operator. It is taken to have one value at one argument, and another everywhere else.
pub struct Operator {
    pub symbol: Term,
    pub arity: usize,
    /// That argument, and the two values.
    pub unknowns: [Term; 3],
}

impl Puzzle {
    /// `None` if something in it is not about two states at most.
    pub fn new(logic: &mut Logic, obligation: &Obligation) -> Option<Self> {
        let (mut facts, mut parts) = (given(logic, obligation), Vec::new());
        split(logic, &mut parts, "the goal".into(), obligation.goal, false, None);
        let mut formulas: Vec<_> = facts.iter_mut().chain(parts.iter_mut().map(|part| &mut part.formula)).collect();
        for formula in &mut formulas {
            **formula = logic.normal(**formula, &Opened::ALL, true);
            (!logic.terms.has(**formula, Moods::LATER | Moods::UNSUPPORTED)).then_some(())?;
        }

        let within = logic.terms.within(&formulas.iter().map(|it| **it).collect::<Vec<_>>());
        let operators: Vec<_> = within.iter().filter_map(|&term| Operator::new(logic, term)).collect();
        let tables: Vec<_> = operators.iter().map(|it| (it.symbol, it.table(&mut logic.terms))).collect();
        let outsider = outsider(logic, &within).map(|(name, choice)| (name, choice, logic.terms.fresh()));
        let choices: Vec<_> = outsider.iter().map(|&(_, choice, unknown)| (choice, unknown)).collect();
        let terms = &mut logic.terms;
        let mut outside: Vec<_> =
            choices.iter().map(|&(choice, unknown)| terms.instantiate(terms.args(choice)[0], unknown)).collect();
        for formula in formulas.into_iter().chain(&mut outside) {
            *formula = terms.replace(*formula, &choices);
            *formula = terms.replace(*formula, &tables);
        }
        facts.extend(outside);
        Some(Self { facts, parts, operators, outsider: outsider.map(|(name, _, unknown)| (name, unknown)) })
    }

    pub fn goal(&self) -> Term {
        self.parts[0].formula
    }
}

/// The theorems of the library are left out, since they hold of any values.
fn given(logic: &mut Logic, obligation: &Obligation) -> Vec<Term> {
    let mut seen = HashSet::new();
    for statement in &logic.development.proofs.statements {
        if let StatementKind::Trusted(stated) = statement.kind {
            seen.insert(logic.translate(stated));
        }
    }
    let cited = obligation.premises.iter().map(|premise| premise.formula);
    obligation.assumed.iter().copied().chain(cited).filter(|&fact| seen.insert(fact)).collect()
}

fn split(logic: &mut Logic, parts: &mut Vec<Part>, mut name: String, term: Term, primed: bool, parent: Option<usize>) {
    if parts.len() >= PARTS {
        return;
    }
    if let Some((def, _)) = logic.called(term)
        && let def = &logic.development.spec[def]
        && def.kind != DefKind::Hidden
        && !logic.development.proofs.native.contains(&def.body)
    {
        name = format!("{}{}", def.name, if primed { "'" } else { "" });
    }
    let (own, formula) = (Some(parts.len()), if primed { logic.terms.make(Op::Prime, &[term]) } else { term });
    parts.push(Part { name: name.clone(), formula, parent });
    match logic.terms.parts(term) {
        (Op::And, conjuncts) => {
            for (number, conjunct) in (1..).zip(conjuncts) {
                split(logic, parts, format!("conjunct {number} of {name}"), conjunct, primed, own);
            }
        }
        (Op::Implies, sides) => split(logic, parts, name, sides[1], primed, own),
        (Op::Prime, operand) if !primed => split(logic, parts, name, operand[0], true, own),
        _ => logic.open(term).into_iter().for_each(|body| split(logic, parts, name.clone(), body, primed, own)),
    }
}

/// The name and the term of the first definition `CHOOSE x : x \notin S` that is among `within`.
fn outsider(logic: &mut Logic, within: &[Term]) -> Option<(String, Term)> {
    let spec = &logic.development.spec;
    let chooses = |&def: &DefId| matches!(spec[spec[def].body].kind, ExprKind::Choose(Bound { set: None, .. }, _));
    spec.def_ids().filter(chooses).find_map(|def| {
        let name = logic.def(def);
        let choice = logic.normal(name, &Opened::ALL, true);
        let terms = &logic.terms;
        let operand = |term, op| (terms.op(term) == op).then(|| terms.args(term)[0]);
        let member = operand(operand(operand(choice, Op::Choose)?, Op::Lambda)?, Op::Not)?;
        let fits = terms.op(operand(member, Op::In)?) == Op::Bound(0) && terms.loose(terms.args(member)[1]) == 0;
        (fits && terms.is_rigid(choice) && within.contains(&choice)).then(|| (spec[def].name.clone(), choice))
    })
}

impl Operator {
    fn new(logic: &mut Logic, symbol: Term) -> Option<Self> {
        let spec = &logic.development.spec;
        let arity = match logic.terms.op(symbol) {
            Op::Symbol(Symbol::Local(local), Moods::NONE) => spec[local].arity as usize,
            Op::Symbol(Symbol::Def(def), Moods::NONE) if spec[def].kind == DefKind::Constant => spec[def].params.len(),
            _ => 0,
        };
        (arity > 0).then(|| Self { symbol, arity, unknowns: [(); 3].map(|()| logic.terms.fresh()) })
    }

    fn table(&self, terms: &mut Terms) -> Term {
        let [key, there, elsewhere] = self.unknowns;
        let params: Vec<_> = (0..self.arity).map(|_| terms.fresh()).collect();
        let argument = if let [only] = params[..] { only } else { terms.make(Op::Tuple, &params) };
        let is_key = terms.make(Op::Equal, &[argument, key]);
        let body = terms.make(Op::If, &[is_key, there, elsewhere]);
        terms.bind_all(&params, body)
    }

    /// In TLA+, given the values of its unknowns.
    pub fn text(&self, [key, there, elsewhere]: [String; 3]) -> String {
        let numbered = (1..=self.arity).map(|at| format!("x{at}")).collect::<Vec<_>>().join(", ");
        let (params, argument) =
            if self.arity == 1 { ("x", "x".into()) } else { (&*numbered, format!("<<{numbered}>>")) };
        if there == elsewhere {
            format!("LAMBDA {params} : {there}")
        } else {
            format!("LAMBDA {params} : IF {argument} = {key} THEN {there} ELSE {elsewhere}")
        }
    }
}
