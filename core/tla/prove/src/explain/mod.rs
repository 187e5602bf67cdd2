//! The invariant that an engine has found, as TLA+.

mod clauses;
mod conditions;
mod layout;
mod phrases;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_circuit::Invariant;
use ravel_tla_encode::{Encoded, Encoding};

use crate::{Domains, Notation, Subject};

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// One expression: a bulleted list of the conjuncts, which starts in the first column.
    pub text: String,
    /// The clauses that it stands for.
    pub lemmas: u64,
}

pub fn explain(
    subject: Subject,
    domains: &Domains,
    encoding: &Encoding,
    invariant: &Invariant,
) -> Encoded<Explanation> {
    let (spec, notation, shapes) = (&subject.model.spec, &Notation::new(subject)?, &domains.bounds.shapes);
    let atoms: Vec<_> = encoding.free.bits.iter().map(|bit| bit.1.clone()).collect();
    let mut lines: Vec<_> = spec.variables.iter().zip(shapes).map(|it| notation.membership(&it.0.name, it.1)).collect();
    let cubes = clauses::cubes(encoding, invariant)?;
    let writer = phrases::Writer { spec, notation, shapes, bound: &[], is_interchangeable: &|_| false };
    for cube in &cubes {
        let conditions = conditions::conditions(cube, &atoms, shapes);
        let (premises, conclusion) =
            phrases::implication(conditions.iter().map(|it| writer.statement(it, it)).collect());
        lines.push(if premises.is_empty() {
            conclusion
        } else {
            format!("{} => {conclusion}", premises.join(" /\\ "))
        });
    }
    Ok(Explanation { text: layout::bulleted(&lines), lemmas: cubes.len() as u64 })
}
