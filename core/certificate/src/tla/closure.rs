//! That a set of states has the initial ones, is closed under the next-state action, and satisfies the safety
//! properties. The rules are those of "The search" in `docs/semantics.md`.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};
use core::ops::Range;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;
use ravel_tla_reference::{Evaluator, Skeleton, Truth, Value};
use ravel_tla_resolve::Named;

use super::likeness::Likeness;
use super::rows::{Index, Rows};
use super::subject::{Given, Subject, first_false, is_within};
use super::tableau::Formulas;
use super::values::{Table, Values};
use super::{Account, team};
use crate::Refusal;

/// The most states in a task.
const TASK: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub to: u32,
    /// An index into [`Graph::labels`].
    pub label: u32,
    /// Whether the step leads to that very state, and not just to one that is like it.
    pub exact: bool,
}

/// The steps that stay within the constraints. It is empty unless there are temporal properties, a VIEW or SYMMETRY.
#[derive(Default)]
pub struct Graph {
    pub initial: Vec<Step>,
    /// By state. With temporal properties, each state also has its stuttering step.
    pub steps: Vec<Vec<Step>>,
    /// The truth of each atom.
    pub labels: Vec<Vec<Truth>>,
    /// How many initial states and steps the constraints cut off.
    pub cut: u64,
}

struct Set<'a> {
    subject: &'a Subject,
    table: &'a Table,
    rows: &'a Rows,
    index: Index,
    likeness: Option<Likeness<'a>>,
    /// Each row with its key under `likeness`, ascending.
    keys: Vec<(u64, u32)>,
    labels: Mutex<HashMap<Vec<Truth>, u32>>,
    account: Mutex<&'a mut Account>,
}

/// Everything that a worker needs but the evaluator that enumerates the steps.
struct Judge<'a> {
    set: &'a Set<'a>,
    evaluator: Evaluator<'a>,
    values: Values<'a>,
    skeleton: Option<Skeleton>,
    /// What is known of the atoms in the state at hand.
    lasting: Vec<Option<Truth>>,
    numbers: Vec<u32>,
    steps: Vec<Step>,
    cut: u64,
}

pub fn confirm(
    subject: &Subject,
    (table, rows): (&Table, &Rows),
    workers: usize,
    account: &mut Account,
) -> Result<Graph, Refusal> {
    let model = &subject.model;
    let mut evaluator = subject.evaluator();
    for (formulas, kind) in [(&model.assumptions, "the assumption"), (&model.postconditions, "postcondition")] {
        if let Some(formula) =
            first_false(&mut evaluator, formulas, None, None).map_err(|error| subject.failed(error))?
        {
            return Err(Refusal::Unproved(format!("{} is false", format!("{kind} {}", formula.name).trim_end())));
        }
    }
    let (index, likeness) = (Index::new(rows, account)?, Likeness::new(subject)?);
    let size = (rows.count / (8 * workers.max(1))).clamp(1, TASK);
    let (tasks, part) =
        (rows.count.div_ceil(size), |task: usize| (task * size) as u32..rows.count.min((task + 1) * size) as u32);
    let mut keys = Vec::new();
    if let Some(likeness) = &likeness {
        account.add(rows.count.saturating_mul(32))?;
        let start = || Ok((subject.evaluator(), Values::new(table, subject)));
        let parts = team::share(workers, tasks, start, |(evaluator, values), task| {
            subject.meter.poll()?;
            let key = |row| Ok((likeness.key(&likeness.seen(evaluator, &values.state(rows.get(row))?)?), row));
            part(task).map(key).collect::<Result<Vec<_>, Refusal>>()
        })?;
        keys = parts.concat();
        keys.sort_unstable();
    }

    let set =
        Set { subject, table, rows, index, likeness, keys, labels: Mutex::default(), account: Mutex::new(account) };
    let start = || Ok((subject.evaluator(), Judge::new(&set)?));
    let parts = team::share(workers, 1 + tasks, start, |(generator, judge), task| match task.checked_sub(1) {
        None => judge.initial(generator),
        Some(task) => judge.states(generator, part(task)),
    })?;
    let mut graph = Graph::default();
    for part in parts {
        graph.initial.extend(part.initial);
        graph.steps.extend(part.steps);
        graph.cut += part.cut;
    }
    if set.likeness.is_some() {
        demand_reachable(&graph)?;
    }
    let labels = core::mem::take(&mut *set.labels.lock().unwrap_or_else(PoisonError::into_inner));
    graph.labels = vec![Vec::new(); labels.len()];
    labels.into_iter().for_each(|(truths, label)| graph.labels[label as usize] = truths);
    Ok(graph)
}

/// A state that stands for others must be one that the spec can reach. Otherwise a harmless state could be made up to
/// stand for one that violates an invariant.
fn demand_reachable(graph: &Graph) -> Result<(), Refusal> {
    let (mut reached, mut waiting) = (vec![false; graph.steps.len()], vec![&graph.initial]);
    while let Some(steps) = waiting.pop() {
        for step in steps.iter().filter(|step| step.exact) {
            if !core::mem::replace(&mut reached[step.to as usize], true) {
                waiting.push(&graph.steps[step.to as usize]);
            }
        }
    }
    match reached.contains(&false) {
        true => Err(Refusal::Unproved("one of its states stands for others, but cannot be reached".into())),
        false => Ok(()),
    }
}

impl<'a> Judge<'a> {
    fn new(set: &'a Set<'a>) -> Result<Self, Refusal> {
        let (subject, mut evaluator) = (set.subject, set.subject.evaluator());
        let skeleton = Formulas::unfold(subject, &mut evaluator)?.map(|formulas| formulas.skeleton);
        let values = Values::new(set.table, subject);
        Ok(Judge {
            set,
            evaluator,
            values,
            skeleton,
            lasting: Vec::new(),
            numbers: Vec::new(),
            steps: Vec::new(),
            cut: 0,
        })
    }

    fn records(&self) -> bool {
        self.skeleton.is_some() || self.set.likeness.is_some()
    }

    fn initial(&mut self, generator: &mut Evaluator) -> Result<Graph, Refusal> {
        self.take_steps(generator, None)?;
        Ok(Graph { initial: self.recorded()?, cut: core::mem::take(&mut self.cut), ..Graph::default() })
    }

    fn states(&mut self, generator: &mut Evaluator, rows: Range<u32>) -> Result<Graph, Refusal> {
        let (subject, mut graph) = (self.set.subject, Graph::default());
        subject.meter.poll()?;
        for row in rows {
            let state = self.values.state(self.set.rows.get(row))?;
            self.demand("invariant", &subject.model.invariants, &state, None)?;
            self.lasting.clear();
            if !self.take_steps(generator, Some(&state))? && subject.model.check_deadlock {
                return Err(Refusal::Unproved(format!("there is a deadlock in the state {}", subject.show(&state))));
            }
            if self.records() {
                let label = self.label(&state, &state)?;
                self.steps.push(Step { to: row, label, exact: true });
                graph.steps.push(self.recorded()?);
            }
        }
        Ok(Graph { cut: core::mem::take(&mut self.cut), ..graph })
    }

    fn recorded(&mut self) -> Result<Vec<Step>, Refusal> {
        self.steps.sort_unstable();
        self.steps.dedup();
        self.count(2 * size_of::<Vec<Step>>() + size_of_val(&self.steps[..]))?;
        let steps = self.steps.clone();
        self.steps.clear();
        Ok(steps)
    }

    fn count(&self, bytes: usize) -> Result<(), Refusal> {
        Ok(self.set.account.lock().unwrap_or_else(PoisonError::into_inner).add(bytes)?)
    }

    /// Judges the steps from a state, or else the initial states. Says whether there are any.
    fn take_steps(&mut self, generator: &mut Evaluator, from: Given) -> Result<bool, Refusal> {
        let mut judged = Ok(false);
        let generated = generator.states_after(from, &mut |to| {
            judged = self.step(from, to).map(|()| true);
            if judged.is_ok() { Continue(()) } else { Break(()) }
        });
        generated.map_err(|error| self.set.subject.failed(error)).and(judged)
    }

    fn step(&mut self, from: Given, to: &[Value]) -> Result<(), Refusal> {
        let (subject, model) = (self.set.subject, &self.set.subject.model);
        let mut stand_in = None;
        if is_within(&mut self.evaluator, model, from, to).map_err(|error| subject.failed(error))? {
            let Some((row, exact)) = self.find(to)? else {
                let what = if from.is_none() { "initial state" } else { "successor" };
                return Err(Refusal::Unproved(format!("its set lacks the {what} {}", subject.show(to))));
            };
            if self.records() {
                let label = from.map_or(Ok(0), |from| self.label(from, to))?;
                self.steps.push(Step { to: row, label, exact });
            }
            stand_in = (!exact && from.is_none()).then(|| self.values.state(self.set.rows.get(row))).transpose()?;
        } else {
            // A state that is cut off is checked, but not explored.
            self.cut += 1;
            self.demand("invariant", &model.invariants, to, None)?;
        }
        match from {
            None => self.demand("property", &model.initial_properties, stand_in.as_deref().unwrap_or(to), None),
            Some(from) => self.demand("property", &model.action_properties, from, Some(to)),
        }
    }

    /// The row that stands for a state, and whether it is that very state.
    fn find(&mut self, state: &[Value]) -> Result<Option<(u32, bool)>, Refusal> {
        let set = self.set;
        self.numbers.clear();
        self.numbers.extend(state.iter().map_while(|value| self.values.number(value)));
        if let Some(row) = set.index.find(set.rows, &self.numbers) {
            return Ok(Some((row, true)));
        }
        let Some(likeness) = &set.likeness else { return Ok(None) };
        let seen = likeness.seen(&mut self.evaluator, state)?;
        let key = likeness.key(&seen);
        let first = set.keys.partition_point(|entry| entry.0 < key);
        for &(_, row) in set.keys[first..].iter().take_while(|entry| entry.0 == key) {
            let other = likeness.seen(&mut self.evaluator, &self.values.state(set.rows.get(row))?)?;
            if likeness.are_alike(&seen, &other)? {
                return Ok(Some((row, false)));
            }
        }
        Ok(None)
    }

    fn label(&mut self, from: &[Value], to: &[Value]) -> Result<u32, Refusal> {
        let Some(skeleton) = &self.skeleton else { return Ok(0) };
        let truths = self.evaluator.truths(skeleton, (from, to), &mut self.lasting);
        let truths = truths.map_err(|error| self.set.subject.failed(error))?;
        let mut labels = self.set.labels.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&label) = labels.get(&truths) {
            return Ok(label);
        }
        self.count(truths.len() + 128)?;
        let label = labels.len() as u32;
        labels.insert(truths, label);
        Ok(label)
    }

    fn demand(&mut self, kind: &str, formulas: &[Named], current: &[Value], next: Given) -> Result<(), Refusal> {
        let subject = self.set.subject;
        let broken = first_false(&mut self.evaluator, formulas, Some(current), next);
        let Some(formula) = broken.map_err(|error| subject.failed(error))? else { return Ok(()) };
        let place: String = match next {
            None => format!("in the state {}", subject.show(current)),
            Some(next) => format!("on the step from {} to {}", subject.show(current), subject.show(next)),
        };
        Err(Refusal::Unproved(format!("{kind} {} is false {place}", formula.name)))
    }
}
