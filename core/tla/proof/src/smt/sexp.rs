//! SMT-LIB terms.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter};

#[derive(Clone, PartialEq, Eq)]
pub enum Sexp {
    /// Also a constant or a variable, which has no arguments.
    Apply(String, Vec<Sexp>),
    Quantified(Box<Quantified>),
}

#[derive(Clone, PartialEq, Eq)]
pub struct Quantified {
    pub all: bool,
    pub variables: Vec<Sexp>,
    pub body: Sexp,
    pub patterns: Vec<Vec<Sexp>>,
}

pub fn apply(head: &str, args: impl IntoIterator<Item = Sexp>) -> Sexp {
    Sexp::Apply(head.into(), args.into_iter().collect())
}

pub fn atom(name: &str) -> Sexp {
    apply(name, [])
}

pub fn junction(all: bool, mut parts: Vec<Sexp>) -> Sexp {
    match parts.len() {
        0 => atom(if all { "true" } else { "false" }),
        1 => parts.remove(0),
        _ => apply(if all { "and" } else { "or" }, parts),
    }
}

pub fn quantified(all: bool, variables: Vec<Sexp>, body: Sexp, patterns: Vec<Vec<Sexp>>) -> Sexp {
    if variables.is_empty() { body } else { Sexp::Quantified(Quantified { all, variables, body, patterns }.into()) }
}

impl Sexp {
    /// A quantifier has an empty head.
    pub fn parts(&self) -> (&str, &[Sexp]) {
        match self {
            Sexp::Apply(head, args) => (head, args),
            Sexp::Quantified(quantified) => ("", core::slice::from_ref(&quantified.body)),
        }
    }
}

fn spaced(out: &mut Formatter, items: &[Sexp]) -> fmt::Result {
    items.iter().try_for_each(|item| write!(out, " {item}"))
}

impl Display for Sexp {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Sexp::Apply(head, args) if args.is_empty() => return out.write_str(head),
            Sexp::Apply(head, args) => write!(out, "({head}").and_then(|()| spaced(out, args))?,
            Sexp::Quantified(quantified) => {
                let Quantified { all, variables, body, patterns } = &**quantified;
                write!(out, "({} (", if *all { "forall" } else { "exists" })?;
                variables.iter().try_for_each(|variable| write!(out, "({variable} U)"))?;
                if patterns.is_empty() {
                    return write!(out, ") {body})");
                }
                write!(out, ") (! {body}")?;
                for pattern in patterns {
                    out.write_str(" :pattern (").and_then(|()| spaced(out, pattern))?;
                    out.write_str(")")?;
                }
                out.write_str(")")?;
            }
        }
        out.write_str(")")
    }
}
