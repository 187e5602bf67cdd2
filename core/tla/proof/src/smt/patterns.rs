//! Chooses the patterns of a quantifier. They only steer the search, so no choice here can make a false goal provable.

use alloc::vec;
use alloc::vec::Vec;

use super::sexp::Sexp;

/// The most patterns of several terms, and the most terms that are considered.
const COMBINATIONS: usize = 6;
const CANDIDATES: usize = 60;

/// What a pattern must not have in it.
const INTERPRETED: [&str; 9] = ["", "and", "or", "not", "=>", "=", "ite", "true", "false"];

struct Candidate<'a> {
    term: &'a Sexp,
    /// A bit for each variable in it.
    covers: u64,
    /// Whether it matches nearly every number or comparison.
    vague: bool,
}

fn is_vague(term: &Sexp) -> bool {
    match term.parts() {
        ("Mem", [_, set]) => matches!(set.parts().0, "Ints" | "Nats"),
        (head, _) => matches!(head, "Add" | "Sub" | "Mul" | "Neg" | "Le" | "Lt" | "SameSet" | "Same" | "Range"),
    }
}

struct Finder<'a> {
    variables: &'a [Sexp],
    inner: Vec<&'a Sexp>,
    candidates: Vec<Candidate<'a>>,
}

impl<'a> Finder<'a> {
    /// If `term` may stand in a pattern: its variables, and whether it has a telling candidate with all of them in it.
    fn visit(&mut self, term: &'a Sexp) -> Option<(u64, bool)> {
        if let Some(index) = self.variables.iter().position(|variable| variable == term) {
            return Some((1 << index, false));
        }
        if let Sexp::Quantified(quantified) = term {
            self.inner.extend(&quantified.variables);
        }
        let (head, args) = term.parts();
        let parts: Vec<_> = args.iter().map(|arg| self.visit(arg)).collect();
        let parts: Vec<_> = parts.into_iter().collect::<Option<_>>()?;
        if INTERPRETED.contains(&head) || args.is_empty() && self.inner.contains(&term) {
            return None;
        }
        let covers = parts.iter().fold(0, |all, (covers, _)| all | covers);
        if covers == 0 || parts.contains(&(covers, true)) {
            return Some((covers, true));
        }
        let vague = is_vague(term);
        if self.candidates.len() < CANDIDATES && self.candidates.iter().all(|known| known.term != term) {
            self.candidates.push(Candidate { term, covers, vague });
        }
        Some((covers, !vague))
    }

    /// Whether `term` is `pattern` with terms for its variables. `grows` is set if one is made from a variable.
    fn matches(&self, pattern: &Sexp, term: &Sexp, grows: &mut bool) -> bool {
        if self.variables.contains(pattern) {
            *grows |= !self.variables.contains(term) && self.mentions(term, pattern);
            return true;
        }
        let ((head, args), (other, others)) = (pattern.parts(), term.parts());
        head == other && args.len() == others.len() && args.iter().zip(others).all(|(a, b)| self.matches(a, b, grows))
    }

    fn mentions(&self, term: &Sexp, variable: &Sexp) -> bool {
        term == variable || term.parts().1.iter().any(|arg| self.mentions(arg, variable))
    }

    /// Whether each instance would have a new term that matches again, as `f[x + 1]` does for `f[x]`.
    fn loops(&self, pattern: &Sexp, body: &Sexp) -> bool {
        let mut grows = false;
        self.matches(pattern, body, &mut grows) && grows || body.parts().1.iter().any(|arg| self.loops(pattern, arg))
    }
}

/// Adds to `first` until each variable is there, by preference with candidates that are like it.
fn complete(candidates: &[Candidate], first: &Candidate, all: u64) -> Option<Vec<Sexp>> {
    let (mut chosen, mut covered) = (vec![first], first.covers);
    let is_bound = |it: &Candidate| matches!(it.term.parts(), ("Mem", [element, _]) if element.parts().1.is_empty());
    let is_alike = |it: &Candidate| {
        let ((head, args), (own, owns)) = (it.term.parts(), first.term.parts());
        (head == own && is_bound(it) == is_bound(first), head == own && args.iter().zip(owns).any(|(a, b)| a == b))
    };
    while covered != all {
        let useful = candidates.iter().rev().filter(|it| it.covers & !covered != 0);
        let next = useful.max_by_key(|it| (!it.vague, is_alike(it), (it.covers & !covered).count_ones()))?;
        chosen.push(next);
        covered |= next.covers;
    }
    chosen.sort_by_key(|it| candidates.iter().position(|other| other.term == it.term));
    Some(chosen.into_iter().map(|it| it.term.clone()).collect())
}

pub fn choose(variables: &[Sexp], body: &Sexp, eager: bool) -> Vec<Vec<Sexp>> {
    if variables.is_empty() || variables.len() >= 64 {
        return Vec::new();
    }
    let mut finder = Finder { variables, inner: Vec::new(), candidates: Vec::new() };
    finder.visit(body);
    let mut candidates = core::mem::take(&mut finder.candidates);
    candidates.iter_mut().for_each(|it| it.vague |= !eager && finder.loops(it.term, body));
    let all = (1 << variables.len()) - 1;
    let mut patterns: Vec<Vec<Sexp>> = Vec::new();
    for vague in [false, true] {
        if vague && !eager && !patterns.is_empty() {
            break;
        }
        for first in candidates.iter().filter(|it| it.vague == vague) {
            let room = first.covers == all || patterns.iter().filter(|it| it.len() > 1).count() < COMBINATIONS;
            let is_guard = first.term.parts().0 == "Mem";
            let pattern = complete(&candidates, first, all).filter(|it| room && !patterns.contains(it));
            if !vague || is_guard || !eager || patterns.is_empty() {
                patterns.extend(pattern);
            }
        }
    }
    // Alone, `x \in y` matches every membership, also those that its own instances bring.
    let is_bare = |pattern: &Vec<Sexp>| match &pattern[..] {
        [only] => only.parts().0 == "Mem" && only.parts().1.iter().all(|arg| variables.contains(arg)),
        _ => false,
    };
    if !patterns.iter().all(is_bare) {
        patterns.retain(|pattern| !is_bare(pattern));
    }
    patterns
}
