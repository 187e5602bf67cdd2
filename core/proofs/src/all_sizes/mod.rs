//! Proves `Spec => []Inv` for all constants. `docs/all-sizes.md` describes the method.
//!
//! `prove` finds invariants of small `instance`s, which give the `conjuncts` of a guess. `search` keeps those that are
//! inductive for any constants, by having each `proof` that it writes checked.

mod conjuncts;
mod frame;
mod goal;
mod instance;
mod page;
mod proof;
mod reading;
mod report;
mod search;
mod subject;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use ravel_base::path::{module_path, module_stem};
use ravel_base::{Host, ReadError, decode};
use ravel_report::{CheckRequest, Report, Severity, Stats, Verdict, ViolationKind};
use ravel_tla_resolve::{DefKind, built_in_modules};

use conjuncts::Conjunct;
use frame::Frame;
use instance::Instance;
use proof::Author;
pub use report::{AllSizes, Answer, Open, Tried};
use search::{Attempt, Search};
use subject::Subject;

/// Checks the theorem that has these lines of a file.
pub type Check<'a> = &'a dyn Fn(Arc<dyn Host>, &str, RangeInclusive<u32>) -> crate::report::Report;

/// How much larger than the first each instance is, and its seconds. One that has an answer is not tried again.
const INSTANCES: [(i64, f64); 6] = [(0, 5.0), (-1, 10.0), (-2, 10.0), (0, 60.0), (1, 30.0), (2, 30.0)];

/// The most conjuncts that are tried together.
const CONJUNCTS: usize = 100;

const DOUBTFUL: &str = "the goal may well be false: `ravel check` on the instance that breaks it shows a trace";

/// The folder, with its separator, and the name without `.tla`.
fn split(path: &str) -> (&str, &str) {
    let (folder, name) = ravel_base::path::split(path);
    (folder, module_stem(name))
}

/// Where the proof is to go. Fails if it cannot go there, or if something would be lost.
pub fn destination(spec: &str, out: Option<&str>, host: &dyn Host) -> Result<String, Box<Report>> {
    let spec = module_path(spec);
    let (folder, name) = split(&spec);
    let is_task = host.read(&spec).is_ok_and(|bytes| Frame::task(&spec, &decode(&bytes)).is_some());
    let default =
        || if is_task { format!("{folder}submission/{name}.tla") } else { format!("{folder}{name}_proof.tla") };
    let path = out.map_or_else(default, String::from);
    let refuse = |message: String, hint: &str| Err(Box::new(Report::error("usage", message, Some(hint.into()))));
    let module = split(&path).1;
    let is_module = path.ends_with(".tla") && reading::is_name(module) && !module.contains('!');
    let is_taken = module == name || built_in_modules().any(|it| it.0 == module);
    match host.read(&path) {
        Ok(content) if !frame::is_replaceable(&content) => {
            refuse(format!("{path} would be overwritten"), "move it away, or give --out another file")
        }
        Err(ReadError::Other(reason)) => refuse(format!("{path} cannot be replaced: {reason}"), "give --out a file"),
        _ if !is_task && out.is_some() && (!is_module || is_taken || ravel_tla_syntax::is_keyword(module)) => {
            refuse(format!("{path} cannot hold a new module"), "give --out a name of its own, such as Spec_proof.tla")
        }
        _ => Ok(path),
    }
}

/// `destination` gives its name to a new module. Nothing is written.
pub fn prove(request: &CheckRequest, destination: &str, host: &Arc<dyn Host>, check: Check) -> Answer {
    let start = host.now();
    let subject = match Subject::read(request, split(destination).1, host) {
        Ok(subject) => subject,
        Err(report) => return Answer::from(*report),
    };
    let left = || request.timeout.map_or(f64::INFINITY, |limit| start + limit - host.now());
    let stop = || match host.cancelled() {
        true => Some(ravel_api::INTERRUPTED.into()),
        false => (left() <= 0.0).then(|| "the time limit was reached".into()),
    };
    let Subject { module, goal, frame, lead, .. } = &subject;
    let author = Author { module, goal, frame, lead: *lead, spellings: BTreeMap::new() };
    let search = Search { author, host, library: &request.library, check, stop: &stop };
    let mut answer = Answer::from(Report::unknown("", Stats::default()));
    answer.report.diagnostics = subject.warnings.clone();
    answer.report.scope.checked = subject.question.invariants.iter().map(|it| it.1.clone()).collect();
    answer.all_sizes.theorem = Some(subject.theorem.clone());
    answer.all_sizes.not_covered = subject.not_covered.clone();

    let mut run = Run { subject: &subject, search, answer };
    if let Err(reason) = run.run(&left) {
        run.answer.report.reason = Some(reason);
    }
    run.answer.report.stats.seconds = host.now() - start;
    run.answer
}

struct Run<'a> {
    subject: &'a Subject<'a>,
    search: Search<'a>,
    answer: Answer,
}

impl Run<'_> {
    /// Fails with the reason for `unknown`.
    fn run(&mut self, left: &dyn Fn() -> f64) -> Result<(), String> {
        let Subject { module, goal, question, .. } = self.subject;
        let own = self.search.writable(conjuncts::own(module, goal));
        self.search.survey(&own);
        let counts = module.counts_elements(&self.search.author.roots(&own));
        let (mut pool, mut settled, mut has_lemmas, mut is_slow) = (own.clone(), Vec::new(), false, false);
        let mut is_broken = false;
        for (round, (growth, seconds)) in INSTANCES.into_iter().enumerate() {
            let instance = self.subject.instance.resized(growth);
            if settled.contains(&instance) || growth > 0 && (is_slow || is_broken) {
                continue;
            }
            (self.search.stop)().map_or(Ok(()), Err)?;
            let report = question.ask(&instance, self.search.host, seconds.min(left() / 2.0));
            is_slow = growth >= 0 && report.verdict == Verdict::Unknown;
            settled.extend((report.verdict != Verdict::Unknown || round > 0).then(|| instance.clone()));
            is_broken |= report.violation.as_ref().is_some_and(|it| it.kind == ViolationKind::Invariant);
            let found = report.proof.clone().filter(|_| growth >= 0 || !has_lemmas).unwrap_or_default();
            if self.note(&instance, report, round == 0)? {
                return Ok(());
            }

            let before = pool.len();
            if let Some(invariant) = &found.invariant {
                has_lemmas = true;
                let mut seen: BTreeSet<_> = pool.iter().map(|it| reading::one_line(&it.text)).collect();
                seen.extend(question.invariants.iter().map(|it| it.0.clone()));
                let mut new = conjuncts::found(module, invariant, &instance.numbers(), counts);
                new.retain(|it| seen.insert(reading::one_line(&it.text)));
                new.truncate(CONJUNCTS.saturating_sub(before));
                let at = pool.iter().position(|it| it.is_goal).unwrap_or(before);
                pool.splice(at..at, self.search.writable(new));
            }
            // Where the instance needs no lemma, what the spec says itself makes the plainer proof.
            if round == 0 && (found.lemmas == 0 || pool.len() == before) && self.attempt(&own)?
                || pool.len() > before && self.attempt(&pool)?
            {
                return Ok(());
            }
        }
        self.answer.all_sizes.hint = Some(if is_broken { DOUBTFUL.into() } else { self.hint() });
        let open = self.answer.all_sizes.open.iter().find(|open| open.is_goal);
        Err(open.map_or("no proof was found".into(), |open| format!("no proof was found of {}", open.describe())))
    }

    /// Whether it has led to the verdict.
    fn attempt(&mut self, conjuncts: &[Conjunct]) -> Result<bool, String> {
        let Answer { report, all_sizes, proof } = &mut self.answer;
        let (draft, checked) = match self.search.attempt(conjuncts.to_vec())? {
            Attempt::Proved(draft, checked) => (draft, checked),
            Attempt::Failed { held, open } => {
                (all_sizes.held, all_sizes.open) = (held, open);
                return Ok(false);
            }
        };
        let title = |it: &crate::report::Statement| it.name.clone().unwrap_or_else(|| it.location.source.trim().into());
        for theorem in &checked.theorems {
            all_sizes.steps = theorem.steps.total();
            all_sizes.assumptions = theorem.assumptions.iter().chain(&theorem.axioms).map(title).collect();
            all_sizes.library = theorem.library.iter().map(title).collect();
        }
        (all_sizes.held, all_sizes.open) = Default::default();
        (all_sizes.invariant, *proof) = (Some(draft.invariant), Some(draft.text));
        (report.verdict, report.reason, report.engine) = (Verdict::Holds, None, checked.engine);
        Ok(true)
    }

    /// Why a run that breaks an invariant of this instance may not refute the theorem.
    fn doubt(&self, instance: &Instance) -> Option<String> {
        let Subject { module, goal, .. } = self.subject;
        // A model check evaluates the ASSUMEs, but no AXIOM.
        let is_axiom = |span| module.sources.text(span).starts_with("AXIOM");
        match &instance.replaced(module)[..] {
            [] if goal.is_restricted => Some("the spec has more conditions than a search can follow".into()),
            [] if module.assumptions().any(|(it, _)| is_axiom(it.span)) => {
                Some("the instance may not satisfy the AXIOMs".into())
            }
            [] => None,
            names => Some(format!("only with another meaning for {}", names.join(", "))),
        }
    }

    /// Records what an instance has given, and tells whether that is the verdict.
    fn note(&mut self, instance: &Instance, mut report: Report, is_first: bool) -> Result<bool, String> {
        let subject = self.subject;
        let error = report.diagnostics.iter().find(|it| it.severity == Severity::Error);
        let is_mistyped = error.and_then(|it| it.location.as_ref()).is_some_and(|it| it.file == "--constant");
        let (mut is_refuted, mut is_unfit) = (false, false);
        let reason = match (&mut report.violation, report.trace.as_ref()) {
            (Some(violation), Some(trace)) if violation.kind == ViolationKind::Invariant => {
                let added = subject.question.invariants.iter().find(|it| Some(&it.0) == violation.name.as_ref());
                if let Some((_, text)) = added.filter(|it| it.0 != it.1) {
                    (violation.name, violation.location) = (Some(text.clone()), subject.place.clone());
                }
                let (name, doubt) = (violation.name.as_deref().unwrap_or_default(), self.doubt(instance));
                is_refuted = doubt.is_none();
                is_unfit = !instance.replaced(&subject.module).is_empty();
                let doubt = doubt.map(|doubt| format!(", but {doubt}")).unwrap_or_default();
                Some(format!("{name} is false in state {}{doubt}", trace.states.len()))
            }
            (Some(violation), _) => {
                is_unfit = violation.kind == ViolationKind::Assumption;
                Some(if is_unfit { "an assumption is false" } else { "an assertion fails" }.into())
            }
            (None, _) => report.reason.clone().or(error.map(|error| error.message.clone())),
        };
        let verdict =
            if report.verdict == Verdict::Violated && !is_refuted { Verdict::Unknown } else { report.verdict };
        let tried = Tried { constants: report.scope.constants.clone(), verdict, reason };
        let outcome = tried.describe();
        self.answer.all_sizes.instances.retain(|earlier| earlier.constants != tried.constants);
        self.answer.all_sizes.instances.push(tried);
        self.answer.report.scope.stale_translation |= report.scope.stale_translation;
        if is_refuted || is_first && is_mistyped {
            report.diagnostics.retain(|it| it.severity == Severity::Error);
            report.diagnostics.extend(subject.warnings.iter().cloned());
            self.answer.report = report;
            return Ok(true);
        }
        // `holds` would be taken to cover the user's own instance.
        if is_first && is_unfit && subject.is_given { Err(outcome) } else { Ok(false) }
    }

    fn hint(&self) -> String {
        let Subject { module, instance, .. } = self.subject;
        let assumed = module.reach(&module.assumptions().map(|it| it.1).collect::<Vec<_>>(), |_| true);
        let is_free = |name: &str| {
            module.named(name).any(|def| module.spec()[def].kind == DefKind::Constant && !assumed.contains(&def))
        };
        match instance.numbers().iter().find(|number| is_free(&number.0)) {
            Some((name, _)) => {
                format!("{name} may be any value at all; say what it is, as in `ASSUME {name} \\in Nat`")
            }
            None => "define the lemma that is missing, with `Inv` in its name, or ASSUME more of the constants".into(),
        }
    }
}
