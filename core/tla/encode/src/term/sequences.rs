//! The operators of Sequences.

use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;

use super::{Entry, Function, Term};
use crate::builder::{Builder, Encoded};

/// Each possible element, and whether the sequence is long enough to have it.
pub type Elements = Vec<(Lit, Term)>;

fn present(elements: &Elements, at: usize) -> Lit {
    elements.get(at).map_or(Lit::FALSE, |element| element.0)
}

/// Whether there are at least so many.
fn reaches(elements: &Elements, length: usize) -> Lit {
    length.checked_sub(1).map_or(Lit::TRUE, |last| present(elements, last))
}

impl Term {
    pub fn sequence(elements: Elements) -> Term {
        let entry = |((present, value), at)| Entry { key: Value::Int(at), present, value };
        Term::function(elements.into_iter().zip(1..).map(entry).collect(), true)
    }
}

impl Builder {
    /// Whether the function is a sequence, and its elements if so.
    pub fn as_sequence(&mut self, function: &Function) -> (Lit, Elements) {
        let (mut elements, mut is_sequence) = (Elements::new(), Lit::TRUE);
        for entry in &function.entries {
            let is_next = entry.key == Value::Int(elements.len() as i64 + 1);
            if !function.is_sequence {
                let may_be = if is_next { reaches(&elements, elements.len()) } else { Lit::FALSE };
                let fits = self.aig.or(!entry.present, may_be);
                is_sequence = self.aig.and(is_sequence, fits);
            }
            elements.extend(is_next.then(|| (entry.present, entry.value.clone())));
        }
        (is_sequence, elements)
    }

    /// The elements of what has to be a sequence.
    pub fn elements(&mut self, term: &Term) -> Encoded<Elements> {
        let function = self.table(term);
        self.spend(function.entries.len())?;
        let (is_sequence, elements) = self.as_sequence(&function);
        self.fail_if(!is_sequence);
        Ok(elements)
    }

    pub fn length(&mut self, elements: &Elements) -> Term {
        self.unary(0, &elements.iter().map(|element| element.0).collect::<Vec<_>>())
    }

    pub fn head_and_tail(&mut self, mut elements: Elements) -> (Term, Term) {
        self.fail_if(!present(&elements, 0));
        let head = if elements.is_empty() { Term::void() } else { elements.remove(0).1 };
        (head, Term::sequence(elements))
    }

    pub fn concatenated(&mut self, first: Elements, second: &Elements) -> Encoded<Elements> {
        let length = |length| (length, self.aig.and(reaches(&first, length), !present(&first, length)));
        let lengths: Vec<_> = (0..=first.len()).map(length).filter(|length| length.1 != Lit::FALSE).collect();
        let mut joined = Vec::new();
        for at in 0..first.len() + second.len() {
            let mut choices = Vec::from_iter(first.get(at).cloned());
            let mut is_present = present(&first, at);
            for &(length, lit) in lengths.iter().take_while(|length| length.0 <= at) {
                let Some((is_there, value)) = second.get(at - length) else { continue };
                choices.push((lit, value.clone()));
                // A longer first part only moves the end further out.
                let is_reached = self.aig.and(reaches(&first, length), *is_there);
                is_present = self.aig.or(is_present, is_reached);
            }
            self.spend(lengths.len())?;
            joined.push((is_present, self.select(choices)?));
        }
        Ok(joined)
    }

    pub fn subsequence(&mut self, elements: &Elements, from: &Term, to: &Term) -> Encoded<Term> {
        self.demand_integer(from);
        self.demand_integer(to);
        let (number, length) = (|at: usize| Term::Known(Value::Int(at as i64)), self.length(elements));
        let (is_empty, too_early, too_late) =
            (self.less(to, from)?, self.less(from, &number(1))?, self.less(&length, to)?);
        let is_outside = self.aig.or(too_early, too_late);
        self.fail_if_both(is_outside, !is_empty);
        let mut choices = Vec::new();
        for start in 0..elements.len() {
            let starts = self.compare(from, &number(start + 1))?.same;
            if starts != Lit::FALSE {
                let element = |at: usize| Ok((self.less(&number(at), to)?, elements[at].1.clone()));
                choices.push((starts, Term::sequence((start..elements.len()).map(element).collect::<Encoded<_>>()?)));
            }
        }
        let part = self.select(choices)?;
        self.if_else(is_empty, Term::tuple([]), part)
    }
}
