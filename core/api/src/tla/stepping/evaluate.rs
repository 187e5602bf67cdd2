//! Expressions from outside the spec, in each of a list of states.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Host, Meter, Phase, Sources, Stop};
use ravel_report::places;
use ravel_report::{CheckRequest, Evaluation};
use ravel_tla_compile::State;
use ravel_tla_reference::{Error, ErrorKind, Value};
use ravel_tla_resolve::{Level, Model, Query, Resolved, load_queries};

use super::{StateReader, poll};
use crate::tla::confirm::Judge;
use crate::tla::trace::text_and_json;
use crate::tla::{input, meter};

/// The most memory that the results of one expression may take.
const RESULT_BYTES: usize = 256 << 20;

/// About what one object takes in a JSON tree.
const OBJECT_BYTES: usize = 512;

/// The value of each expression in each state, as `result[state][expression]`. Without states there is one row, for
/// constant expressions. A primed variable reads the following state, and the last state stutters.
///
/// Each expression has its own errors, and its own share of the time.
pub fn evaluate(
    request: &CheckRequest,
    expressions: &[String],
    states: &[BTreeMap<String, String>],
    host: Arc<dyn Host>,
) -> Vec<Vec<Evaluation>> {
    let whole = meter(request, host.clone(), request.timeout);
    let (mut sources, mut diagnostics, rows) = (Sources::default(), Vec::new(), states.len().max(1));
    let Some((model, queries)) = load_queries(&*host, &mut sources, &input(request), expressions, &mut diagnostics)
    else {
        let error = diagnostics.into_iter().find(Diagnostic::is_error).map(|it| places::diagnostic(&sources, it));
        return vec![vec![Evaluation { error, ..Evaluation::default() }; expressions.len()]; rows];
    };
    let mut reader = StateReader::new(&model.spec);
    let states: Vec<_> = states.iter().map(|state| reader.read(state)).collect();
    let table = Table { model: &model, sources: &sources, request, states };
    let mut columns: Vec<_> = queries.into_iter().map(|query| table.column(query)).collect();
    // In the second round, those that ran out of time get what the others have left over.
    for _ in 0..2 {
        let mut open: Vec<_> = columns.iter_mut().filter(|column| column.query.is_some()).rev().collect();
        while let Some(column) = open.pop() {
            let share = request.timeout.map(|seconds| (seconds - whole.seconds()) / (open.len() + 1) as f64);
            table.fill(column, &meter(request, host.clone(), share));
        }
    }
    let mut result = vec![Vec::new(); rows];
    for Column { mut cells, rest, .. } in columns {
        cells.resize(rows, rest.map(|error| table.failure(error)).unwrap_or_default());
        result.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    result
}

struct Table<'a> {
    model: &'a Model,
    sources: &'a Sources,
    request: &'a CheckRequest,
    /// Each state, or what is wrong with it.
    states: Vec<Result<State, String>>,
}

/// The results of one expression so far.
#[derive(Default)]
struct Column {
    /// Absent once there is nothing more to evaluate.
    query: Option<Query>,
    cells: Vec<Evaluation>,
    bytes: usize,
    /// Why the remaining states have no result.
    rest: Option<Diagnostic>,
}

impl Table<'_> {
    fn column(&self, query: Resolved) -> Column {
        let query = match query {
            Ok(query) => query,
            Err(error) => return Column { rest: Some(*error), ..Column::default() },
        };
        let error = match query.level {
            Level::Temporal => self
                .error(query, "temporal-value", "this formula is about whole behaviours, so it has no value in a state")
                .hint("check it as a PROPERTY, or evaluate the part after `[]` or `<>`"),
            Level::State | Level::Action if self.states.is_empty() => self
                .error(query, "needs-state", "this depends on variables, and there is no state to read them from")
                .hint("choose a state first"),
            _ => return Column { query: Some(query), ..Column::default() },
        };
        Column { rest: Some(error), ..Column::default() }
    }

    /// Goes on until the column is full or the meter runs out.
    fn fill(&self, column: &mut Column, meter: &Arc<Meter>) {
        let Some(query) = column.query else { return };
        let mut judge = Judge::new(self.model, self.sources, meter, self.request, 1);
        for at in 0..self.states.len().max(1) {
            if let Some(Ok(state)) = self.states.get(at) {
                Arc::make_mut(judge.evaluator.context.trace.get_or_insert_default()).push(state.clone());
            }
            if at < column.cells.len() {
                continue;
            }
            let cell = match self.value(&mut judge, query, at) {
                Ok(value) => {
                    let (text, json) = text_and_json(&value);
                    column.bytes += 2 * text.len() + OBJECT_BYTES * objects(&json);
                    Evaluation { text: Some(text), value: Some(json), error: None }
                }
                Err(Error { kind: ErrorKind::Stopped(Stop::Time | Stop::Cancelled), diagnostic }) => {
                    // The first stop is the more likely to show where the time went.
                    column.rest.get_or_insert(*diagnostic);
                    return;
                }
                Err(error) => self.failure(*error.diagnostic),
            };
            column.cells.push(cell);
            if column.bytes > RESULT_BYTES {
                let message = format!("the values of this expression take over {} MiB together", RESULT_BYTES >> 20);
                let error = self.error(query, "result-too-large", &message);
                column.rest = Some(error.hint("evaluate a part of it, or in fewer states"));
                break;
            }
        }
        column.query = None;
    }

    fn value(&self, judge: &mut Judge, query: Query, at: usize) -> Result<Value, Error> {
        poll(judge.meter, self.request)?;
        let state = |at: usize, level: Level| match self.states.get(at).filter(|_| query.level >= level) {
            None => Ok(None),
            Some(Ok(state)) => Ok(Some(&state[..])),
            Some(Err(cause)) => {
                let message = format!("state {} does not fit the spec: {cause}", at + 1);
                let error = Diagnostic::error(Phase::Evaluation, "bad-state", None, message);
                let diagnostic = error.hint("give each variable its value as a trace shows it").into();
                Err(Error { kind: ErrorKind::Evaluation, diagnostic })
            }
        };
        let following = if at + 1 < self.states.len() { at + 1 } else { at };
        let (current, next) = (state(at, Level::State)?, state(following, Level::Action)?);
        judge.stand_at(self.states.len().min(at + 1));
        judge.evaluator.value(query.expr, current, next)
    }

    fn error(&self, query: Query, code: &'static str, message: &str) -> Diagnostic {
        Diagnostic::error(Phase::Evaluation, code, self.model.spec[query.expr].span, message)
    }

    fn failure(&self, error: Diagnostic) -> Evaluation {
        Evaluation { error: Some(places::diagnostic(self.sources, error)), ..Evaluation::default() }
    }
}

fn objects(json: &serde_json::Value) -> usize {
    match json {
        serde_json::Value::Array(items) => items.iter().map(objects).sum(),
        serde_json::Value::Object(fields) => 1 + fields.values().map(objects).sum::<usize>(),
        _ => 0,
    }
}
