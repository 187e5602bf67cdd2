//! Writes an obligation as SMT-LIB, in the untyped style of Defourné, "Encoding TLA+ proof obligations safely for SMT",
//! 2023. The query is unsatisfiable only if the goal follows. As in TLAPS, a value is true if it equals TRUE.

mod binders;
mod families;
mod formula;
mod patterns;
mod sexp;
mod theory;
mod value;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use hashbrown::{HashMap, HashSet};

use crate::Search;
use crate::logic::{Logic, Op, Term};
use crate::prepare::FirstOrder;
use formula::Role;
use sexp::{Sexp, atom};

/// The most terms in one query, with nothing shared.
const SIZE: usize = 300_000;

type Encoded<T = Sexp> = Result<T, &'static str>;

struct Encoder<'l, 'a> {
    logic: &'l mut Logic<'a>,
    search: Search,
    /// Whether the goal is being written, where it pays to try harder at each equation.
    in_goal: bool,
    size: usize,
    /// Of symbols, strings and skeletons. They are numbered as they come, so that the text depends on nothing else.
    names: HashMap<Term, String>,
    variables: usize,
    strings: Vec<String>,
    /// The skeletons that have a name and no axioms yet, each with its number of holes.
    undefined: Vec<(Term, usize)>,
    /// The same for each CHOOSE so far.
    choices: Vec<(Term, usize)>,
    /// The lists of field names, by their shape's number.
    shapes: Vec<Vec<Term>>,
    /// The headings of the sections that have been made for this query.
    made: HashSet<String>,
    sections: String,
    commands: String,
    nonlinear: bool,
}

/// Fails with what the goal has that cannot be written.
pub fn write(logic: &mut Logic, problem: &FirstOrder, search: Search) -> Encoded<String> {
    let (names, strings, undefined, choices, shapes, made, sections, commands) = Default::default();
    let mut encoder = Encoder {
        logic,
        search,
        in_goal: true,
        size: 0,
        names,
        variables: 0,
        strings,
        undefined,
        choices,
        shapes,
        made,
        sections,
        commands,
        nonlinear: false,
    };
    let (mut facts, mut goal) = (problem.facts.clone(), problem.goal);
    loop {
        let terms = &mut encoder.logic.terms;
        goal = match (terms.op(goal), terms.args(goal)) {
            (Op::Implies, &[given, rest]) => {
                facts.push(given);
                rest
            }
            (Op::Forall, &[lambda]) => {
                let any = terms.fresh();
                terms.instantiate(lambda, any)
            }
            _ => break,
        };
    }
    let goal = encoder.formula(goal, Role::Wanted)?;
    encoder.assert(&sexp::apply("not", [goal]));
    encoder.in_goal = false;
    for fact in facts {
        if let Ok(fact) = encoder.formula(fact, Role::Given) {
            encoder.assert(&fact);
        }
    }
    encoder.define_binders();
    Ok(encoder.finish())
}

impl Encoder<'_, '_> {
    fn is_eager(&self) -> bool {
        self.search == Search::Eager
    }

    fn spend(&mut self) -> Encoded<()> {
        self.size += 1;
        if self.size > SIZE { Err("a formula that is this large") } else { Ok(()) }
    }

    fn assert(&mut self, formula: &Sexp) {
        let _ = writeln!(self.commands, "(assert {formula})");
    }

    /// Declares a function for `term`, unless there is one. `hint` only makes the query easier to read.
    fn name(&mut self, term: Term, hint: &str, arity: usize) -> (String, bool) {
        if let Some(name) = self.names.get(&term) {
            return (name.clone(), false);
        }
        let hint: String = hint.chars().filter(char::is_ascii_alphanumeric).take(30).collect();
        let name = format!("u{}_{hint}", self.names.len());
        let _ = writeln!(self.commands, "(declare-fun {name} ({}) U)", "U ".repeat(arity).trim_end());
        self.names.insert(term, name.clone());
        (name, true)
    }

    /// A symbol that stands for a variable of the query, and that variable.
    fn variable(&mut self) -> (Term, Sexp) {
        self.variables += 1;
        let (symbol, name) = (self.logic.terms.fresh(), format!("x{}", self.variables));
        self.names.insert(symbol, name.clone());
        (symbol, atom(&name))
    }

    fn section(&mut self, heading: &str, body: impl FnOnce() -> String) {
        if self.made.insert(heading.into()) {
            let _ = writeln!(self.sections, ";; {heading}\n{}", body());
        }
    }

    fn finish(mut self) -> String {
        if self.strings.len() > 1 {
            let _ = writeln!(self.commands, "(assert (distinct {}))", self.strings.join(" "));
        }
        let strings = self.strings.iter().map(|string| format!("(assert (Mem {string} Strings))\n")).collect();
        self.section("Strings", || strings);
        let used = [(self.is_eager(), "eager"), (self.nonlinear, "nonlinear")];
        let used: Vec<_> = used.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect();
        theory::assemble(&self.sections, &self.commands, &used)
    }
}
