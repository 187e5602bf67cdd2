//! The state graph of a small model, by the reference evaluator. No property is checked, and SYMMETRY is ignored.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::ToString;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};

use ravel_base::{Host, Stop};
use ravel_report::{CheckRequest, Graph, GraphEdge, GraphState, Report, Stats};
use ravel_tla_compile::State;
use ravel_tla_reference::{Error, Label, Value};

use super::Check;
use super::answer::Answer;
use super::confirm::Judge;

const DEFAULT_STATES: u64 = 10_000;
const EDGES_PER_STATE: u64 = 100;

/// Constraints and the VIEW apply. Beyond `max_states`, by default 10,000, the answer is a report that says `unknown`.
pub fn graph(mut request: CheckRequest, host: Arc<dyn Host>) -> Result<Graph, Box<Report>> {
    let most_states = *request.max_states.get_or_insert(DEFAULT_STATES);
    let mut check = Check::new(request, host);
    let (answer, stats) = match &check.model {
        None => (Answer::unloaded(&check.diagnostics), Stats::default()),
        Some(model) => {
            let judge = || {
                let mut judge = Judge::new(model, &check.sources, &check.meter, &check.request, 1);
                judge.evaluator.context.replaying = false;
                judge
            };
            let mut search = Search {
                judge: judge(),
                most_states,
                found: Vec::new(),
                seen: BTreeMap::new(),
                edges: BTreeSet::new(),
                generated: 0,
            };
            match search.run(&mut judge()) {
                Ok(()) => return Ok(search.into_graph()),
                Err(answer) => (*answer, search.stats()),
            }
        }
    };
    check.answers.push(answer);
    let report = check.summarize();
    Err(Box::new(Report { stats: Stats { seconds: report.stats.seconds, ..stats }, ..report }))
}

impl Judge<'_> {
    /// Whether the constraints let a search go on from a state at this depth.
    pub fn admits(&mut self, from: Option<&State>, state: &State, depth: u64) -> Result<bool, Error> {
        let (model, evaluator) = (self.model, &mut self.evaluator);
        evaluator.context.level = depth;
        for constraint in &model.constraints {
            if !evaluator.holds(constraint.expr, Some(state), None)? {
                return Ok(false);
            }
        }
        if let Some(from) = from {
            evaluator.context.level = depth - 1;
            for constraint in &model.action_constraints {
                if !evaluator.holds(constraint.expr, Some(from), Some(state))? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

struct Search<'a> {
    judge: Judge<'a>,
    most_states: u64,
    /// Each state with its depth, in the order of discovery, which makes this the queue as well.
    found: Vec<(State, u64)>,
    /// The index in `found`, by the state or its view.
    seen: BTreeMap<State, u32>,
    edges: BTreeSet<GraphEdge>,
    generated: u64,
}

impl Search<'_> {
    fn run(&mut self, generator: &mut Judge) -> Result<(), Box<Answer>> {
        if self.judge.model.behavior.is_some() {
            self.expand(generator, None)?;
        }
        let mut next = 0;
        while next < self.found.len() {
            self.expand(generator, Some(next))?;
            next += 1;
        }
        Ok(())
    }

    /// Adds the successors of a state, or else the initial states.
    fn expand(&mut self, generator: &mut Judge, from: Option<usize>) -> Result<(), Box<Answer>> {
        let (current, mut added) = (from.map(|from| self.found[from].clone()), Ok(()));
        let visit = &mut |state, label| {
            added = self.add(from, state, &label);
            if added.is_ok() { Continue(()) } else { Break(()) }
        };
        generator.evaluator.context.level = current.as_ref().map_or(0, |current| current.1);
        let generated = match current {
            Some((state, _)) => generator.evaluator.successors(&state, visit),
            None => generator.evaluator.initial(visit),
        };
        added.and(generated.map_err(|error| generator.failed(error).into()))
    }

    fn add(&mut self, from: Option<usize>, state: State, label: &Label) -> Result<(), Box<Answer>> {
        self.generated += 1;
        let depth = from.map_or(1, |from| self.found[from].1 + 1);
        let Some(key) = self.key(from, &state, depth).map_err(|error| self.judge.failed(error))? else { return Ok(()) };
        let fresh = self.found.len() as u32;
        let to = *self.seen.entry(key).or_insert(fresh);
        if to == fresh {
            if u64::from(fresh) >= self.most_states {
                let mut answer = Answer::stopped(Stop::States, self.judge.request);
                answer.reason.iter_mut().for_each(|it| *it += "; draw a smaller model, or raise --max-states");
                return Err(answer.into());
            }
            self.found.push((state, depth));
        }
        self.edges.extend(from.map(|from| GraphEdge { from: from as u32, to, action: label.to_string() }));
        let most_edges = self.most_states.max(DEFAULT_STATES).saturating_mul(EDGES_PER_STATE);
        if self.edges.len() as u64 > most_edges {
            return Err(Answer::unknown(format!("the graph has over {most_edges} edges; draw a smaller model")).into());
        }
        Ok(())
    }

    /// What stands for the state, unless a constraint cuts it off.
    fn key(&mut self, from: Option<usize>, state: &State, depth: u64) -> Result<Option<State>, Error> {
        if !self.judge.admits(from.map(|from| &self.found[from].0), state, depth)? {
            return Ok(None);
        }
        Ok(Some(match &self.judge.model.view {
            Some(view) => Vec::from([self.judge.evaluator.view(view.expr, state)?]),
            None => state.clone(),
        }))
    }

    fn stats(&self) -> Stats {
        let depth = self.found.last().map_or(0, |last| last.1);
        Stats { distinct: self.found.len() as u64, generated: self.generated, depth, ..Stats::default() }
    }

    fn into_graph(self) -> Graph {
        let state = |(state, depth): &(State, u64)| GraphState {
            text: state.iter().map(Value::to_string).collect(),
            initial: *depth == 1,
        };
        Graph {
            vars: self.judge.model.spec.variables.iter().map(|variable| variable.name.clone()).collect(),
            states: self.found.iter().map(state).collect(),
            edges: self.edges.into_iter().collect(),
        }
    }
}
