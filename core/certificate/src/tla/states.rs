//! That a spec's properties hold: a closed set of states, and ranks for each temporal property.

use alloc::format;
use alloc::vec::Vec;

use ravel_report::Verdict;
use ravel_report::numbers::counted;

use super::closure::{self, Graph};
use super::rows::{Rows, read_names};
use super::subject::Subject;
use super::tableau::{Formulas, Product, Tableau};
use super::values::{Table, Values};
use super::{Account, claim, components, ranks};
use crate::bytes::{Reader, Writer, malformed};
use crate::{Proved, Refusal};

/// Refuses a model of which a set of states cannot prove all that a check would find.
pub fn demand_provable(subject: &Subject) -> Result<(), Refusal> {
    let model = &subject.model;
    if !model.possible.is_empty() {
        return Err(Refusal::Unproved("the configuration has _POSSIBLE, which a certificate does not cover".into()));
    }
    let properties = [&model.initial_properties, &model.action_properties, &model.temporal_properties];
    let lists = properties.into_iter().chain([&model.assumptions, &model.invariants, &model.postconditions]);
    let named = lists.flatten().chain(&model.view).chain(&model.symmetry).map(|formula| formula.expr);
    let fairness = subject.fairness().iter().copied().filter(|_| !model.temporal_properties.is_empty());
    subject.demand_purity(named.chain(fairness).chain(subject.steps()), false)
}

struct Set {
    table: Table,
    rows: Rows,
    account: Account,
}

impl Set {
    fn read(subject: &Subject, reader: &mut Reader) -> Result<Set, Refusal> {
        let (spec, mut account) = (&subject.model.spec, Account::new(&subject.meter));
        let table = Table::read(reader, spec, &subject.meter, &mut account)?;
        let places = read_names(reader, spec)?;
        let rows = Rows::read_set(reader, (table.count(), &places), &subject.meter, &mut account)?;
        Ok(Set { table, rows, account })
    }

    fn confirm(&mut self, subject: &Subject, workers: usize) -> Result<Graph, Refusal> {
        closure::confirm(subject, (&self.table, &self.rows), workers, &mut self.account)
    }
}

/// Calls `work` with the name and the product of each temporal property.
fn each_product(
    subject: &Subject,
    graph: &Graph,
    mut work: impl FnMut(&str, &mut Product) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let Some(formulas) = Formulas::unfold(subject, &mut subject.evaluator())? else { return Ok(()) };
    let tableau = Tableau::new(&formulas.skeleton.shapes, &subject.meter);
    for (property, violation) in subject.model.temporal_properties.iter().zip(&formulas.violations) {
        work(&property.name, &mut Product::new(&tableau, graph, violation, Account::new(&subject.meter))?)?;
    }
    Ok(())
}

pub fn verify(subject: &Subject, evidence: &[u8], workers: usize) -> Result<Proved, Refusal> {
    demand_provable(subject)?;
    let (model, mut reader) = (&subject.model, Reader::new(evidence));
    let mut set = Set::read(subject, &mut reader)?;
    if model.behavior.is_none() && set.rows.count > 0 {
        return Err(malformed("it has states, and its spec has no behaviour"));
    }
    let (graph, mut ranked) = (set.confirm(subject, workers)?, 0);
    each_product(subject, &graph, |name, product| {
        let unfit = |what: &str| Refusal::Unproved(format!("its ranks for property {name} {what}"));
        if reader.is_empty() {
            return Err(unfit("are missing"));
        }
        let ranks = ranks::read(&mut reader, product)?.ok_or_else(|| unfit("are for another graph"))?;
        ranked += ranks.len() as u64;
        let Some(edge) = ranks::first_failure(&ranks, product, &subject.meter)? else { return Ok(()) };
        let state = Values::new(&set.table, subject).state(set.rows.get(product.nodes[edge.from as usize].0))?;
        Err(unfit(&format!("do not rule out a fair cycle through the state {}", subject.show(&state))))
    })?;
    reader.end()?;

    let mut evidence = format!("a closed set of {}", counted(set.rows.count as u64, "state"));
    let mut checker = Vec::from(["the checker of closed sets"]);
    if model.view.is_some() || model.symmetry.is_some() {
        checker.push("its matching of states under VIEW and SYMMETRY");
    }
    if !model.temporal_properties.is_empty() {
        evidence += &format!(", and ranks for {} of their product with a tableau", counted(ranked, "node"));
        checker.push("its tableau and its test of ranks");
    }
    let claim = claim::holds(subject, set.rows.count == 0, Some(graph.cut));
    Ok(Proved { verdict: Verdict::Holds, claim, evidence, trusted: claim::trusted(&checker) })
}

/// The ranks that follow a set of states in the evidence. They come from the checker's own graph.
pub fn ranks_for(subject: &Subject, evidence: &[u8], workers: usize) -> Result<Vec<u8>, Refusal> {
    let mut out = Writer::default();
    if !subject.model.temporal_properties.is_empty() {
        let mut set = Set::read(subject, &mut Reader::new(evidence))?;
        each_product(subject, &set.confirm(subject, workers)?, |name, product| {
            let cycle = || Refusal::Unproved(format!("the checker cannot rule out a fair cycle that violates {name}"));
            ranks::write(&components::rank(product, &subject.meter)?.ok_or_else(cycle)?, product, &mut out);
            Ok(())
        })?;
    }
    Ok(out.0)
}
