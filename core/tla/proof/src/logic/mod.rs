//! Formulas as shared terms. Nothing here depends on which proof a formula stands in.

mod exists;
mod lift;
mod operators;
mod primes;
mod substitute;
mod term;
mod translate;
mod unfold;

use hashbrown::HashMap;
use ravel_tla_resolve::DefId;
use ravel_tla_resolve::proofs::Development;

pub use term::{Moods, Op, Symbol, Term, Terms};
pub use unfold::Opened;

pub struct Logic<'a> {
    pub development: &'a Development,
    pub terms: Terms,
    /// What each definition stands for, as a function of its parameters. `None` if it must stay a symbol.
    templates: HashMap<DefId, Option<Term>>,
}

impl<'a> Logic<'a> {
    pub fn new(development: &'a Development) -> Self {
        Self { development, terms: Terms::default(), templates: HashMap::new() }
    }
}
