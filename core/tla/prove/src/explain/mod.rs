//! The invariant that an engine has found, as TLA+: the shapes, the lemmas, and the model's own invariants.

mod clauses;
mod conditions;
mod families;
mod layout;
mod lemma;
mod phrases;

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::{Invariant, Lit};
use ravel_tla_encode::{Atom, Declared, Encoded, Encoding, Failure, Shape, Test};
use ravel_tla_resolve::VarId;

use self::families::Family;
use self::lemma::{Author, merged};
use crate::peers::Peers;
use crate::question::Question;
use crate::{Domains, Notation, Subject};

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// One expression: a bulleted list of the conjuncts, which starts in the first column.
    pub text: String,
    /// The clauses that it stands for.
    pub lemmas: u64,
}

/// For each variable, one of these invariants that keeps it within its shape.
fn type_invariants(subject: Subject, domains: &Domains, invariants: &[usize]) -> Encoded<Vec<Option<usize>>> {
    let (shapes, mut encoder) = (&domains.bounds.shapes, subject.encoder(domains.bounds.recursion));
    let mut found = vec![None; shapes.len()];
    for &at in invariants {
        let formula = subject.model.invariants[at].expr;
        let bounds = |(declared, shape): (Option<Declared>, &Shape)| {
            let mut both = shape.clone();
            declared.is_some_and(|declared| {
                both.join(&declared.shape);
                declared.is_finite && both == *shape
            })
        };
        let declared = encoder.declared(&[formula], &vec![Shape::default(); shapes.len()])?;
        for (found, is_bounded) in found.iter_mut().zip(declared.into_iter().zip(shapes).map(bounds)) {
            *found = found.or(is_bounded.then_some(at));
        }
    }
    Ok(found)
}

/// Where several families only say that a set lacks some elements, takes them out and gives its shape without those.
fn narrowed(variable: VarId, shape: &Shape, atoms: &[Atom], families: &mut Vec<Family>) -> Option<Shape> {
    let absent = |cube: &[Lit]| match (cube, &atoms[cube.first()?.node()]) {
        ([lit], Atom { variable: own, path, test: Test::Has(element) })
            if *own == variable && path.is_empty() && !lit.is_negated() =>
        {
            Some(element)
        }
        _ => None,
    };
    let is_absence = |family: &Family| absent(&family.cubes[0]).is_some();
    let mut narrower = (families.iter().filter(|it| is_absence(it)).count() > 2).then(|| shape.clone())?;
    let elements = narrower.sets.as_mut()?;
    for family in families.extract_if(.., |family| is_absence(family)) {
        family.cubes.iter().filter_map(|cube| absent(cube)).for_each(|element| _ = elements.remove(element));
    }
    Some(narrower)
}

pub fn explain(
    subject: Subject,
    domains: &Domains,
    encoding: &Encoding,
    question: &Question,
    peers: &Peers,
    invariant: &Invariant,
) -> Encoded<Explanation> {
    let (model, notation, shapes) = (subject.model, &Notation::new(subject)?, &domains.bounds.shapes);
    let types = match type_invariants(subject, domains, &question.total) {
        Err(Failure::TooLarge(..)) => vec![None; shapes.len()],
        types => types?,
    };
    let mut families = families::choose(subject, encoding, question, peers, &clauses::cubes(encoding, invariant)?)?;
    let lemmas = families.iter().map(|family| family.cubes.len() as u64).sum();
    let atoms = &Vec::from_iter(encoding.free.bits.iter().map(|bit| bit.1.clone()));

    let mut conjuncts = Vec::new();
    for ((variable, shape), invariant) in (0..).map(VarId).zip(shapes).zip(&types) {
        let narrower = narrowed(variable, shape, atoms, &mut families);
        if narrower.is_some() || invariant.is_none() {
            conjuncts.extend(notation.memberships(&model.spec[variable].name, narrower.as_ref().unwrap_or(shape)));
        }
    }
    let (first, mut last): (Vec<usize>, Vec<usize>) =
        question.premises.iter().partition(|&&at| types.contains(&Some(at)));
    conjuncts.extend(first.into_iter().map(|at| model.invariants[at].name.clone()));
    let author = Author { spec: &model.spec, notation, shapes, atoms, peers };
    conjuncts.extend(author.conjuncts(&merged(families.iter().flat_map(|family| author.lemmas(family)).collect())));
    last.sort_by_key(|at| !question.total.contains(at));
    conjuncts.extend(last.into_iter().map(|at| model.invariants[at].name.clone()));
    Ok(Explanation { text: layout::bulleted(&conjuncts), lemmas })
}
