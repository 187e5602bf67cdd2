//! The question whether every fair path has a property, taken apart into cases.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};

use super::condition::Marks;
use super::cycle::Tour;
use super::normal::Normalizer;
use super::prefix::Prefixes;
use super::terms::{FALSE, Id, Kind, Mode, TRUE, Term, Terms};
use super::{Formula, Graph, Hop, Lasso, NONE, Refusal, components};

/// One way for a fair path to violate the property.
#[derive(Clone, Copy)]
struct Case {
    /// What it takes of the cycle alone.
    condition: Id,
    /// What it takes of the whole path.
    demand: Id,
}

pub struct Question {
    terms: Terms,
    cases: Vec<Case>,
}

impl Question {
    pub fn new(fairness: &[Formula], property: &Formula, meter: &Arc<Meter>) -> Result<Question, Refusal> {
        let mut normalizer = Normalizer::new(meter);
        let fairness: Result<Vec<Id>, _> = fairness.iter().map(|part| normalizer.convert(part, true, 0)).collect();
        let (fairness, broken) = (fairness?, normalizer.convert(property, false, 0)?);
        let mut terms = normalizer.terms;
        let (assumed, broken) = terms.separate(Mode::All, broken, Kind::Limit);
        let common = terms.join(Mode::All, fairness.into_iter().chain([assumed]));
        // The disjuncts that concern only the cycle stay together, and so share the components of the graph.
        let (limits, others) = terms.separate(Mode::Any, broken, Kind::Limit);
        let mut cases = Vec::new();
        for disjunct in terms.parts(Mode::Any, others).into_iter().chain([limits]) {
            let whole = terms.join(Mode::All, [common, disjunct]);
            if whole != FALSE {
                let (condition, demand) = terms.separate(Mode::All, whole, Kind::Limit);
                cases.push(Case { condition, demand });
            }
            terms.account(meter)?;
        }
        Ok(Question { terms, cases })
    }

    /// A path from an initial node that satisfies all of the fairness, but not the property.
    pub fn violation(&self, graph: &Graph, meter: &Arc<Meter>) -> Result<Option<Lasso>, Stop> {
        let mut terms = self.terms.fork();
        let mut found = Vec::new();
        for &case in &self.cases {
            found.extend(search(graph, &mut terms, case, meter)?);
        }
        Ok(found.into_iter().min_by_key(|lasso| (lasso.loop_start, lasso.nodes.len())))
    }
}

fn search(graph: &Graph, terms: &mut Terms, case: Case, meter: &Arc<Meter>) -> Result<Option<Lasso>, Stop> {
    let prefixes = Prefixes::explore(graph, terms, case.demand, meter)?;
    let mut best = None;
    let mut bound = NONE;
    for &state in prefixes.states.iter() {
        if state.first >= bound || !is_lasting(terms, state.demand) {
            continue;
        }
        meter.poll()?;
        let limit = terms.limit(state.demand);
        let condition = terms.join(Mode::All, [case.condition, limit]);
        let marks = Marks::new(graph, terms, condition, meter)?;
        let entries = prefixes.arrivals(state);
        if let Some(component) = components::best(graph, terms, &marks, condition, entries, bound, meter)? {
            bound = component.rank;
            best = Some((component, marks, condition));
        }
    }
    let Some((component, marks, condition)) = best else { return Ok(None) };
    let cycle = Tour { graph, terms, marks: &marks, condition, component: &component, meter }.cycle()?;
    let prefix = prefixes.path(component.rank, graph.bits(cycle[0].label), terms);
    Ok(Some(fold(prefix, cycle)))
}

/// Whether a path can keep a demand for ever and satisfy it. One on the very next edge is gone after a step, and a path
/// that satisfies `<>f` comes to satisfy `f`.
fn is_lasting(terms: &Terms, demand: Id) -> bool {
    let later = demand == TRUE || matches!(terms.kind(demand), Kind::Limit | Kind::Later);
    later && !matches!(terms.get(demand), Term::Modal(Mode::Any, _))
}

/// The lasso whose cycle starts as early as the same infinite path allows.
fn fold(mut prefix: Vec<Hop>, mut cycle: Vec<Hop>) -> Lasso {
    let shared = prefix.iter().rev().zip(cycle.iter().rev().cycle()).take_while(|(left, right)| left == right).count();
    prefix.truncate(prefix.len() - shared);
    let turn = shared % cycle.len();
    cycle.rotate_right(turn);
    Lasso { nodes: prefix.iter().chain(&cycle).map(|hop| hop.node).collect(), loop_start: prefix.len() }
}
