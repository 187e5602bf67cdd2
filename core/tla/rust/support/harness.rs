//! Replays traces of the spec against your implementation, and searches the spec's states.

use std::collections::{HashSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use super::convert::{SYMMETRY, VARIABLES, values};
use super::itf::{self, Entry};
use super::tla::Value;
use super::{ACTION_CONSTRAINTS, Action, CHECK_DEADLOCK, CONSTRAINTS, INVARIANTS, State};

/// Your code, as the spec sees it.
pub trait Implementation {
    /// The variables that are not compared, by their names in the spec.
    const IGNORED: &'static [&'static str] = &[];

    /// Starts in one of the spec's initial states.
    fn start(initial: &State) -> Self;

    /// Takes a step, or says why it cannot. `target` is the spec's next state: consult it only for a
    /// choice that the action's arguments leave open.
    fn apply(&mut self, action: &Action, target: &State) -> Result<(), String>;

    /// The present state, in the spec's terms.
    fn state(&self) -> State;
}

/// Where a replay stopped, and why. It prints as a message for people.
pub struct Failure {
    pub file: Option<PathBuf>,
    /// The initial state is step 0.
    pub step: usize,
    pub action: Option<Box<Action>>,
    pub cause: Cause,
}

#[derive(Debug)]
pub enum Cause {
    /// The file is no trace, or no behaviour of this spec.
    BadTrace(String),
    /// `apply` gave this error, or the implementation panicked.
    Refused(String),
    Differs(Vec<Difference>),
}

#[derive(Debug)]
pub struct Difference {
    pub variable: &'static str,
    pub expected: Value,
    pub found: Value,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        let place = match &self.action {
            Some(action) => format!("at step {}, {action:?}", self.step),
            None => "in the initial state".into(),
        };
        match &self.cause {
            Cause::BadTrace(why) => write!(f, "cannot use the trace: {why}"),
            Cause::Refused(why) => write!(f, "{place}, the implementation fails: {why}"),
            Cause::Differs(all) => {
                write!(f, "{place}, the implementation parts from the spec")?;
                all.iter().try_for_each(|it| {
                    write!(
                        f,
                        "\n  {}\n    spec:           {}",
                        it.variable, it.expected
                    )?;
                    write!(f, "\n    implementation: {}", it.found)
                })
            }
        }
    }
}

/// So that `unwrap` shows the message.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

fn failure(step: usize, action: Option<&Action>, cause: Cause) -> Failure {
    Failure {
        file: None,
        step,
        action: action.cloned().map(Box::new),
        cause,
    }
}

fn bad_trace(why: impl ToString) -> Failure {
    failure(0, None, Cause::BadTrace(why.to_string()))
}

/// Replays a trace, given as ITF. Gives the number of steps.
pub fn replay<I: Implementation>(trace: &str) -> Result<usize, Failure> {
    let entries = itf::read(trace).map_err(bad_trace)?;
    let initial = &entries[0].state;
    let mut subject =
        guarded(|| compare(I::start(initial), initial)).map_err(|it| failure(0, None, it))?;
    let mut steps = 0;
    for (step, pair) in (1..).zip(entries.windows(2)) {
        let Some((action, target)) = step_between(&pair[0].state, &pair[1]) else {
            if pair[0].state == pair[1].state {
                continue;
            }
            let why = format!("step {step} is no step of the spec");
            return Err(failure(step, None, Cause::BadTrace(why)));
        };
        let outcome = guarded(|| {
            subject.apply(&action, &target).map_err(Cause::Refused)?;
            compare(subject, &target)
        });
        subject = outcome.map_err(|cause| failure(step, Some(&action), cause))?;
        steps += 1;
    }
    Ok(steps)
}

/// Replays a file, or each `.json` file of a folder. Gives the number of steps.
pub fn replay_path<I: Implementation>(path: impl AsRef<Path>) -> Result<usize, Failure> {
    let path = path.as_ref();
    let blame = |file: &Path, failure| Failure {
        file: Some(file.into()),
        ..failure
    };
    let mut files = vec![path.to_path_buf()];
    if path.is_dir() {
        let listed = fs::read_dir(path).and_then(|all| all.map(|it| Ok(it?.path())).collect());
        files = listed.map_err(|error| blame(path, bad_trace(error)))?;
        files.retain(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")));
        files.sort();
    }
    if files.is_empty() {
        return Err(blame(path, bad_trace("the folder has no .json file")));
    }
    let one = |file: &PathBuf| {
        let text = fs::read_to_string(file).map_err(bad_trace);
        let steps = text.and_then(|text| replay::<I>(&text));
        steps.map_err(|failure| blame(file, failure))
    };
    files.iter().map(one).sum()
}

/// The first step that fits all that the trace says of it.
fn step_between(from: &State, to: &Entry) -> Option<(Action, State)> {
    let view = to.state.identity().filter(|_| to.closes);
    let fits = |(action, state): &(Action, State)| {
        let own = action.arguments();
        let given = to.arguments.as_ref().filter(|it| it.len() == own.len());
        let is_named = to.action.as_ref().is_none_or(|name| name == action.name());
        let arrives = *state == to.state || view.is_some() && state.identity() == view;
        arrives && is_named && given.is_none_or(|it| *it == own)
    };
    from.next().into_iter().find(fits)
}

fn compare<I: Implementation>(subject: I, expected: &State) -> Result<I, Cause> {
    let pairs = values(expected).into_iter().zip(values(&subject.state()));
    let mut differences = Vec::new();
    for (&variable, (expected, found)) in VARIABLES.iter().zip(pairs) {
        if expected != found && !I::IGNORED.contains(&variable) {
            differences.push(Difference {
                variable,
                expected,
                found,
            });
        }
    }
    match differences.is_empty() {
        true => Ok(subject),
        false => Err(Cause::Differs(differences)),
    }
}

fn guarded<T>(work: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Err(Cause::Refused(format!(
            "it panicked: {}",
            text.unwrap_or("?")
        )))
    })
}

#[derive(Debug, PartialEq, Eq)]
pub struct Exploration {
    pub distinct: usize,
    pub violation: Option<Violation>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Violation {
    Invariant(&'static str, Box<State>),
    Deadlock(Box<State>),
}

/// Searches the states breadth first, as `ravel check` does, up to the first violation.
pub fn explore() -> Exploration {
    let mut search = Search::default();
    let violation = search.run().err();
    Exploration {
        distinct: search.states.len() + search.views.len(),
        violation,
    }
}

#[derive(Default)]
struct Search {
    states: HashSet<State>,
    /// In place of the states, under a `VIEW` or a `SYMMETRY`.
    views: HashSet<Value>,
    queue: VecDeque<State>,
}

impl Search {
    fn run(&mut self) -> Result<(), Violation> {
        for state in State::init() {
            self.visit(state, true)?;
        }
        while let Some(from) = self.queue.pop_front() {
            let steps = from.next();
            if steps.is_empty() && CHECK_DEADLOCK {
                return Err(Violation::Deadlock(from.into()));
            }
            for (_, state) in steps {
                let is_allowed = ACTION_CONSTRAINTS.iter().all(|it| it.1(&from, &state));
                self.visit(state, is_allowed)?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, state: State, is_allowed: bool) -> Result<(), Violation> {
        let is_within = is_allowed && CONSTRAINTS.iter().all(|it| it.1(&state));
        if is_within && !self.is_new(&state) {
            return Ok(());
        }
        if let Some((name, _)) = INVARIANTS.iter().find(|it| !it.1(&state)) {
            return Err(Violation::Invariant(name, state.into()));
        }
        self.queue.extend(is_within.then_some(state));
        Ok(())
    }

    fn is_new(&mut self, state: &State) -> bool {
        let view = match state.identity() {
            None if SYMMETRY.is_empty() => return self.states.insert(state.clone()),
            view => view.unwrap_or_else(|| Value::sequence(values(state))),
        };
        let least = SYMMETRY.iter().map(|images| view.permuted(images)).min();
        self.views.insert(least.unwrap_or(view))
    }
}
