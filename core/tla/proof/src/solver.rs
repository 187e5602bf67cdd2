//! How to ask each solver, and how to read its reply.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    Z3,
    Cvc5,
}

/// How a solver is to find instances of quantifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// By matching patterns that seldom lead astray.
    Careful,
    /// By matching more patterns, with more axioms.
    Eager,
    /// Also by guessing from candidate models.
    Guessing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The query is unsatisfiable.
    Proved,
    /// The query has a model. The axioms are not all that is true, so the goal may hold all the same.
    Satisfiable,
    GaveUp,
    TimedOut,
    /// There is no solver, or it failed. The text says which.
    Unavailable(String),
}

impl Solver {
    pub fn name(self) -> &'static str {
        match self {
            Self::Z3 => "z3",
            Self::Cvc5 => "cvc5",
        }
    }

    /// With these it reads a query from standard input. It may overrun its time, so the shell must also watch it.
    pub fn arguments(self, search: Search, seconds: f64) -> Vec<String> {
        let milliseconds = ((seconds * 1000.0) as u32).max(1);
        let line = match (self, search) {
            (Self::Z3, _) => {
                let own = match search {
                    Search::Careful | Search::Eager => "smt.mbqi=false",
                    Search::Guessing => "smt.mbqi=true",
                };
                format!("-in -smt2 -t:{milliseconds} -memory:2000 auto_config=false {own}")
            }
            (Self::Cvc5, Search::Careful) => format!("--lang=smt2 --tlimit-per={milliseconds}"),
            (Self::Cvc5, _) => format!("--lang=smt2 --tlimit-per={milliseconds} --full-saturate-quant"),
        };
        line.split(' ').map(String::from).collect()
    }
}

impl Answer {
    /// From what a solver wrote to standard output. Anything but a bare answer is a failure.
    pub fn read(output: &str, out_of_time: bool) -> Self {
        match output.trim() {
            "unsat" => Self::Proved,
            "sat" => Self::Satisfiable,
            _ if out_of_time => Self::TimedOut,
            "unknown" => Self::GaveUp,
            other => {
                Self::Unavailable(format!("the solver failed: {}", other.lines().next().unwrap_or("it wrote nothing")))
            }
        }
    }
}
