//! Propositional temporal logic. Whatever is no connective is an atom, and a prime on a state predicate is "next".
//! The obligation is valid if no sequence of valuations satisfies its premises and not its goal.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_explicit::temporal::Ltl;

use crate::Premise;
use crate::logic::{Logic, Moods, Op, Opened, Term, Terms};

/// The most connectives and atoms, once equivalences are spelt out.
const SIZE: usize = 50_000;

/// The most automata for one obligation.
const CASES: u32 = 64;

/// An atom and its sign.
type Formula = Ltl<(Term, bool)>;

const TRUE: Formula = Ltl::And(Vec::new());
const FALSE: Formula = Ltl::Or(Vec::new());

/// The terms must be normal. Atoms are the same if they are once `opened` is. `None` if the automaton would be too large.
pub fn is_valid(logic: &mut Logic, premises: &[Premise], goal: Term, opened: &Opened) -> Option<bool> {
    let mut reader = Reader { logic, opened, size: 0 };
    let mut parts = vec![reader.formula(goal, false)?];
    for premise in premises {
        let formula = reader.formula(premise.formula, true)?;
        parts.push(if premise.always && !reader.logic.terms.is_rigid(premise.formula) {
            always(formula)
        } else {
            formula
        });
    }
    is_impossible(&logic.terms, junction(true, parts), &mut { CASES })
}

/// Where one automaton would be too large, each side of a disjunction gets its own.
fn is_impossible(terms: &Terms, formula: Formula, cases: &mut u32) -> Option<bool> {
    *cases = cases.checked_sub(1)?;
    let (formula, atoms) = without_one_sided_atoms(formula);
    let constant = |&atom| junction(false, [true, false].map(|sign| always(Ltl::Atom((atom, sign)))).into());
    let constants = atoms.iter().filter(|&&atom| terms.is_rigid(atom)).map(constant);
    let whole = junction(true, [formula].into_iter().chain(constants).collect());
    let literal = |(atom, sign): &(Term, bool)| Ok((atoms.binary_search(atom).unwrap_or(usize::MAX), *sign));
    if let Some(automaton) = whole.automaton(literal) {
        return Some(automaton.moves[0].is_empty());
    }
    let Ltl::And(mut parts) = whole else { return None };
    let Ltl::Or(sides) = parts.remove(parts.iter().rposition(|part| matches!(part, Ltl::Or(_)))?) else { return None };
    for side in sides {
        if !is_impossible(terms, junction(true, [&parts[..], &[side]].concat()), cases)? {
            return Some(false);
        }
    }
    Some(true)
}

fn junction(all: bool, parts: Vec<Formula>) -> Formula {
    let mut flat = Vec::new();
    for part in parts {
        match part {
            Ltl::And(inner) if all => flat.extend(inner),
            Ltl::Or(inner) if !all => flat.extend(inner),
            part if part == TRUE || part == FALSE => return part,
            part => flat.push(part),
        }
    }
    flat.sort();
    flat.dedup();
    match flat.len() {
        1 => flat.remove(0),
        _ if all => Ltl::And(flat),
        _ => Ltl::Or(flat),
    }
}

fn unless_constant(body: Formula, wrap: impl FnOnce(Box<Formula>) -> Formula) -> Formula {
    if body == TRUE || body == FALSE { body } else { wrap(body.into()) }
}

fn always(body: Formula) -> Formula {
    match body {
        Ltl::Release(..) => body,
        _ => unless_constant(body, |body| Ltl::Release(FALSE.into(), body)),
    }
}

fn eventually(body: Formula) -> Formula {
    unless_constant(body, |body| Ltl::Until(TRUE.into(), body))
}

struct Reader<'l, 'a> {
    logic: &'l mut Logic<'a>,
    opened: &'l Opened,
    size: usize,
}

impl Reader<'_, '_> {
    /// `term` if `sign`, and else its negation.
    fn formula(&mut self, term: Term, sign: bool) -> Option<Formula> {
        self.size = Some(self.size + 1).filter(|&size| size < SIZE)?;
        let (op, args) = self.logic.terms.parts(term);
        Some(match (op, &args[..]) {
            (Op::Bool(truth), _) => junction(truth == sign, Vec::new()),
            (Op::Not, &[body]) => self.formula(body, !sign)?,
            (Op::And | Op::Or, _) => junction(
                (op == Op::And) == sign,
                args.iter().map(|&arg| self.formula(arg, sign)).collect::<Option<_>>()?,
            ),
            (Op::Implies, &[left, right]) => {
                junction(!sign, vec![self.formula(left, !sign)?, self.formula(right, sign)?])
            }
            (Op::Equivalent, &[left, right]) => self.conditional(left, (right, sign), (right, !sign))?,
            (Op::If, &[condition, then, otherwise]) => self.conditional(condition, (then, sign), (otherwise, sign))?,
            (Op::Always | Op::Eventually, &[body]) if (op == Op::Always) == sign => always(self.formula(body, sign)?),
            (Op::Always | Op::Eventually, &[body]) => eventually(self.formula(body, sign)?),
            _ if self.logic.terms.has(term, Moods::NEXT) && !self.logic.terms.has(term, Moods::NOW) => {
                let term = self.logic.unprimed(term);
                Ltl::Next(self.atom(term, sign).into())
            }
            _ => self.atom(term, sign),
        })
    }

    fn atom(&mut self, term: Term, sign: bool) -> Formula {
        let open = self.logic.normal(term, self.opened, false);
        Ltl::Atom((if self.logic.terms.has(open, Moods::UNSUPPORTED) { term } else { open }, sign))
    }

    fn conditional(&mut self, condition: Term, then: (Term, bool), otherwise: (Term, bool)) -> Option<Formula> {
        let mut case = |holds, (term, sign)| {
            Some(junction(true, vec![self.formula(condition, holds)?, self.formula(term, sign)?]))
        };
        Some(junction(false, vec![case(true, then)?, case(false, otherwise)?]))
    }
}

/// An atom that occurs with one sign only may as well have that sign throughout. This drops the premises that have
/// nothing to do with the goal. Also gives the atoms that remain, sorted.
fn without_one_sided_atoms(mut formula: Formula) -> (Formula, Vec<Term>) {
    loop {
        let mut literals = HashSet::new();
        collect(&formula, &mut literals);
        if literals.iter().all(|&(atom, sign)| literals.contains(&(atom, !sign))) {
            let mut atoms: Vec<_> = literals.into_iter().filter_map(|(atom, sign)| sign.then_some(atom)).collect();
            atoms.sort_unstable();
            return (formula, atoms);
        }
        formula = granted(formula, &literals);
    }
}

fn collect(formula: &Formula, literals: &mut HashSet<(Term, bool)>) {
    match formula {
        Ltl::Atom(literal) => drop(literals.insert(*literal)),
        Ltl::And(parts) | Ltl::Or(parts) => parts.iter().for_each(|part| collect(part, literals)),
        Ltl::Next(body) | Ltl::Until(_, body) | Ltl::Release(_, body) => collect(body, literals),
    }
}

fn granted(formula: Formula, literals: &HashSet<(Term, bool)>) -> Formula {
    let each = |parts: Vec<Formula>| parts.into_iter().map(|part| granted(part, literals)).collect();
    match formula {
        Ltl::Atom((atom, sign)) if !literals.contains(&(atom, !sign)) => TRUE,
        Ltl::Atom(_) => formula,
        Ltl::And(parts) => junction(true, each(parts)),
        Ltl::Or(parts) => junction(false, each(parts)),
        Ltl::Next(body) => unless_constant(granted(*body, literals), Ltl::Next),
        Ltl::Until(_, body) => eventually(granted(*body, literals)),
        Ltl::Release(_, body) => always(granted(*body, literals)),
    }
}
