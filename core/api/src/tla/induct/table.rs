//! Puts the table, the goals and the counterexamples into a report.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Span};
use ravel_report::places::location;
use ravel_report::{Action, Cell, Conjunct, Counterexample, Goal, InductionReport};
use ravel_tla_prove::induct::{Claim, Column, Row, Status, Table, Witness};
use ravel_tla_resolve::{Model, Named};

use super::Task;
use super::words::Words;
use crate::tla::confirm::Judge;
use crate::tla::trace::Behavior;

/// The cell of each claim.
struct Cells {
    /// Those with an entry in the table.
    listed: BTreeMap<Claim, Cell>,
    /// That of any other, which was met as soon as it was encoded.
    usual: Cell,
}

impl Cells {
    fn all(&self, claims: impl IntoIterator<Item = Claim>) -> Cell {
        claims.into_iter().map(|claim| self.listed.get(&claim).copied().unwrap_or(self.usual)).fold(self.usual, both)
    }
}

fn both(first: Cell, second: Cell) -> Cell {
    Cell { met: first.met && second.met, counterexample: first.counterexample.or(second.counterexample) }
}

/// What is reachable comes first, and a bound that was only assumed comes last.
fn urgency((claim, status): &&(Claim, Status)) -> (u8, Claim) {
    let rank = match (claim, status) {
        (Claim::Keeps(Row::Bound(_), _), _) => 3,
        (_, Status::Broken(Witness { before: None, .. })) => 0,
        (Claim::Keeps(..), _) => 1,
        _ => 2,
    };
    (rank, *claim)
}

pub fn fill(report: &mut InductionReport, mut judge: Judge, task: &Task, diagnostics: &mut Vec<Diagnostic>) {
    let (words, table, sources) = (Words::new(&judge, task), task.inductor.table(), judge.sources);
    let usual = Cell { met: table.is_some_and(|table| !table.has_gaps()), counterexample: None };
    let mut cells = Cells { listed: BTreeMap::new(), usual };
    let mut entries: Vec<_> = table.iter().flat_map(|table| &table.entries).collect();
    entries.sort_by_key(urgency);
    let mut warnings = Vec::new();
    for (claim, status) in entries {
        let cell = cells.listed.entry(*claim).or_insert(usual);
        cell.met &= matches!(status, Status::Met);
        if let (Status::Broken(witness), None) = (status, cell.counterexample) {
            cell.counterexample = Some(report.counterexamples.len() as u32);
            let (summary, span) = words.summary(*claim, witness);
            let steps = witness.before.iter().map(|state| (words.premise(), state.clone()));
            let (labels, states) = steps.chain(witness.after.clone()).unzip();
            let trace = judge.itf(&Behavior { states, labels, loop_start: None, closing: None }, &mut warnings);
            let location = span.map(|span| location(sources, span));
            report.counterexamples.push(Counterexample { summary, location, trace });
        }
    }
    // An ALIAS that fails would say so for each of them.
    diagnostics.extend(warnings.into_iter().next());

    let (rows, columns) = match table {
        Some(Table { rows, columns, .. }) => (rows.clone(), columns.clone()),
        None => ((0..task.inductor.conjuncts().len()).map(Row::Conjunct).collect(), Vec::new()),
    };
    let place = |span: Option<Span>| span.map(|span| location(sources, span));
    for &column in &columns {
        let (name, span) = words.column(column);
        report.actions.push(Action { name, location: place(span), initial: column == Column::Init });
    }
    for row in rows {
        let (text, span) = words.row(row);
        let cells = columns.iter().map(|&column| cells.all([Claim::Keeps(row, column)])).collect();
        report.conjuncts.push(Conjunct { text, location: place(span), assumed: matches!(row, Row::Bound(_)), cells });
    }
    for (name, span, cell) in goals(&task.model, &cells) {
        // A property may have several parts.
        match report.goals.iter_mut().find(|goal| goal.name == name) {
            Some(goal) => goal.cell = both(goal.cell, cell),
            None => report.goals.push(Goal { name, location: place(span), cell }),
        }
    }
}

fn goals(model: &Model, cells: &Cells) -> Vec<(String, Option<Span>, Cell)> {
    let goal = |formula: &Named, cell| (formula.name.clone(), Some(formula.span), cell);
    let mut goals = Vec::new();
    let mut add = |formulas: &[Named], claim: fn(usize) -> Claim| {
        goals.extend(formulas.iter().enumerate().map(|(at, formula)| goal(formula, cells.all([claim(at)]))));
    };
    add(&model.invariants, Claim::Invariant);
    add(&model.initial_properties, Claim::InitialProperty);
    add(&model.action_properties, Claim::ActionProperty);
    let beyond = [&model.temporal_properties, &model.possible, &model.postconditions];
    goals.extend(beyond.into_iter().flatten().map(|formula| goal(formula, Cell::default())));
    goals.extend(model.check_deadlock.then(|| ("no deadlock".into(), None, cells.all([Claim::NoDeadlock]))));
    goals.push(("no evaluation error".into(), None, cells.all([Claim::NoError, Claim::Defined])));
    goals
}
