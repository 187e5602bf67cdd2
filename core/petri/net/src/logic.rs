//! Which logic a formula is of.

use crate::{Formula, Net, Predicate, Query};

impl Formula {
    fn operands(&self) -> impl Iterator<Item = &Formula> {
        use Formula::*;
        let (list, pair): (&[Formula], [Option<&Formula>; 2]) = match self {
            Const(_) | AtMost(..) | Fireable(_) => (&[], [None, None]),
            And(parts) | Or(parts) => (parts, [None, None]),
            Until(before, reach) => (&[], [Some(before), Some(reach)]),
            Not(inner) | Next(inner) | Finally(inner) | Globally(inner) | All(inner) | Exists(inner) => {
                (&[], [Some(inner), None])
            }
        };
        list.iter().chain(pair.into_iter().flatten())
    }

    fn is_temporal_operator(&self) -> bool {
        matches!(self, Formula::Next(_) | Formula::Finally(_) | Formula::Globally(_) | Formula::Until(..))
    }

    /// Whether quantifiers and temporal operators come only in pairs.
    pub fn is_branching(&self) -> bool {
        match self {
            Formula::All(path) | Formula::Exists(path) => {
                path.is_temporal_operator() && path.operands().all(Formula::is_branching)
            }
            _ => !self.is_temporal_operator() && self.operands().all(Formula::is_branching),
        }
    }

    /// Whether it has no quantifier.
    pub fn is_linear(&self) -> bool {
        !matches!(self, Formula::All(_) | Formula::Exists(_)) && self.operands().all(Formula::is_linear)
    }

    /// What is under the negations at its top, and whether they are even in number.
    fn unnegated(&self) -> (&Formula, bool) {
        let (mut formula, mut even) = (self, true);
        while let Formula::Not(inner) = formula {
            (formula, even) = (inner, !even);
        }
        (formula, even)
    }
}

impl Query {
    /// The query of LTL that a formula is, without the `All` at its top if it has one.
    pub(crate) fn linear(formula: Formula) -> Option<Query> {
        let path = if let Formula::All(path) = formula { *path } else { formula };
        path.is_linear().then_some(Query::Linear(path))
    }

    /// If the query only asks whether some marking can be reached: which, and the query's truth if one can.
    pub fn reachability(&self, net: &Net) -> Option<(Predicate, bool)> {
        let (inner, wanted, truth) = self.sought()?;
        let predicate = inner.predicate(net)?;
        Some((if wanted { predicate } else { !predicate }, truth))
    }

    /// A formula, the truth that it is to have in some reachable marking, and the query's truth if it does.
    pub(crate) fn sought(&self) -> Option<(&Formula, bool, bool)> {
        match self {
            Query::Branching(formula) => match formula.unnegated() {
                (Formula::Exists(path), even) if let Formula::Finally(inner) = &**path => Some((inner, true, even)),
                (Formula::All(path), even) if let Formula::Globally(inner) = &**path => Some((inner, false, !even)),
                _ => None,
            },
            Query::Linear(formula) => match formula.unnegated() {
                (Formula::Globally(inner), true) => Some((inner, false, false)),
                (Formula::Finally(inner), false) => Some((inner, true, false)),
                _ => None,
            },
            Query::Bound(_) => None,
        }
    }
}
