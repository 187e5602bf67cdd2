//! A spec as a Rust module, with random walks for its harness to replay.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow::Continue;

use ravel_base::{Diagnostic, Host, Meter, Phase, Sources};
use ravel_report::places::diagnostic;
use ravel_report::{CheckRequest, Report, Stats};
use ravel_tla_reference::{Error, Label, Value, listed_group};
use ravel_tla_resolve::{Model, load};
pub use ravel_tla_rust::stamp;
use ravel_tla_rust::{SUPPORT, Subject, limits, module_name, translate};
use ravel_tla_types::infer;

use super::analysis::comments;
use super::confirm::Judge;
use super::trace::Behavior;
use super::{input, plan};
use crate::spending;

/// The random walks to take. Their seed is the request's.
#[derive(Clone, Copy)]
pub struct Walks {
    /// How many.
    pub count: usize,
    /// The most states in one.
    pub depth: usize,
}

/// A spec as the files of a Rust module.
pub struct Module {
    /// The spec's name, as Rust would write a module's.
    pub name: String,
    /// The files that depend on the spec, by name. They are not yet laid out.
    pub generated: [(&'static str, String); 2],
    /// The files that every module has.
    pub support: &'static [(&'static str, &'static str)],
    /// Each is one JSON object in the Informal Trace Format.
    pub traces: Vec<String>,
    /// What loading and translating have warned of.
    pub warnings: Vec<ravel_report::Diagnostic>,
}

/// Runs on the calling thread.
pub fn module(request: &CheckRequest, walks: Walks, host: Arc<dyn Host>) -> Result<Module, Box<Report>> {
    let meter = spending::meter(request, host, request.timeout);
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let model = load(meter.host(), &mut sources, &input(request), &mut found);
    let module = model.and_then(|mut model| {
        found.extend(plan::adjust(&mut model, request));
        build(&model, &sources, (&meter, request, walks), &mut found).unwrap_or_else(|error| {
            found.push(*error);
            None
        })
    });
    let diagnostics = found.into_iter().map(|it| diagnostic(&sources, it)).collect();
    match (module, meter.poll()) {
        (Some(module), _) => Ok(Module { warnings: diagnostics, ..module }),
        (None, Err(stop)) => Err(Report::unknown(spending::reason(stop, request), Stats::default()).into()),
        (None, Ok(())) => {
            let mut report = Report::error("untranslatable", String::new(), None);
            report.diagnostics = diagnostics;
            Err(report.into())
        }
    }
}

fn refusal(span: impl Into<Option<ravel_base::Span>>, what: &str, hint: &str) -> Box<Diagnostic> {
    Diagnostic::error(Phase::Semantic, "untranslatable", span, format!("cannot translate {what}")).hint(hint).into()
}

/// `None` if `found` has an error.
fn build(
    model: &Model,
    sources: &Sources,
    (meter, request, walks): (&Arc<Meter>, &CheckRequest, Walks),
    found: &mut Vec<Diagnostic>,
) -> Result<Option<Module>, Box<Diagnostic>> {
    let mut types = infer(model, sources, meter);
    found.append(&mut types.diagnostics);
    if found.iter().any(Diagnostic::is_error) {
        return Ok(None);
    } else if types.halt.is_some() {
        return Err(refusal(None, "a spec that is too large for type inference", "try `ravel typecheck` on it"));
    }
    let mut judge = Judge::new(model, sources, meter, request, 1);
    for assumption in &model.assumptions {
        if !judge.evaluator.holds(assumption.expr, None, None).map_err(|error| error.diagnostic)? {
            return Err(refusal(assumption.span, "a spec whose ASSUME is false", "give the constants other values"));
        }
    }
    // The root module is the first that has this header.
    let header = format!("MODULE {}", model.name);
    let about = sources.iter().find_map(|file| Some(comments::of_module(&file.text, file.text.find(&header)?)));
    let (comment, symmetry) = (&|span| comments::of(sources, span), symmetry(&mut judge)?);
    let generated =
        translate(&Subject { model, sources, types: &types, meter, comment, about: about.flatten(), symmetry })?;

    let mut properties: Vec<_> = [&model.initial_properties, &model.action_properties, &model.temporal_properties]
        .into_iter()
        .flatten()
        .chain(&model.postconditions)
        .collect();
    properties.dedup_by_key(|it| it.span);
    found.extend(properties.iter().map(|it| {
        let message = format!("{} is left out of the module, since it is no invariant", it.name);
        Diagnostic::warning(Phase::Config, "property-not-translated", it.span, message).hint("`ravel check` checks it")
    }));
    let behaviors = walk(&mut judge, walks).map_err(|error| error.diagnostic)?;
    let traces = behaviors.iter().filter_map(|it| serde_json::to_string(&judge.plain_itf(it)).ok()).collect();
    Ok(Some(Module { name: module_name(&model.name), generated, support: &SUPPORT, traces, warnings: Vec::new() }))
}

fn symmetry(judge: &mut Judge) -> Result<Vec<Vec<u32>>, Box<Diagnostic>> {
    let Some(symmetry) = &judge.model.symmetry else { return Ok(Vec::new()) };
    let generators = judge.evaluator.generators(symmetry.expr).map_err(|error| error.diagnostic)?;
    let values = judge.model.spec.model_values.len();
    generators.ok().and_then(|generators| listed_group(values, &generators, limits::PERMUTATIONS)).ok_or_else(|| {
        let what = format!("a SYMMETRY that is not a set of at most {} permutations", limits::PERMUTATIONS);
        refusal(symmetry.span, &what, "take it out of the configuration")
    })
}

/// Each step is drawn evenly from those that the constraints allow. A walk ends early where there is none.
fn walk(judge: &mut Judge, Walks { count, depth }: Walks) -> Result<Vec<Behavior>, Error> {
    let mut random = fastrand::Rng::with_seed(judge.request.seed);
    let starts = if count == 0 { Vec::new() } else { allowed(judge, None)? };
    let mut behaviors = Vec::new();
    while behaviors.len() < count && !starts.is_empty() {
        let (state, label) = starts[random.u64(..starts.len() as u64) as usize].clone();
        let mut behavior = Behavior { states: [state].into(), labels: [label].into(), loop_start: None, closing: None };
        while behavior.states.len() < depth {
            let mut steps = allowed(judge, behavior.states.last().map(Vec::as_slice))?;
            if steps.is_empty() {
                break;
            }
            let (state, label) = steps.swap_remove(random.u64(..steps.len() as u64) as usize);
            behavior.states.push(state);
            behavior.labels.push(label);
        }
        behaviors.push(behavior);
    }
    Ok(behaviors)
}

/// The successors of a state, or else the initial states, that are within the constraints.
fn allowed(judge: &mut Judge, from: Option<&[Value]>) -> Result<Vec<(Vec<Value>, Label)>, Error> {
    let (model, evaluator, mut all) = (judge.model, &mut judge.evaluator, Vec::new());
    let visit = &mut |state, label| {
        all.push((state, label));
        Continue(())
    };
    match from {
        Some(from) => evaluator.successors(from, visit)?,
        None => evaluator.initial(visit)?,
    }
    let mut kept = Vec::new();
    for (state, label) in all {
        let mut is_within = true;
        for constraint in &model.constraints {
            is_within = is_within && evaluator.holds(constraint.expr, Some(&state), None)?;
        }
        for constraint in model.action_constraints.iter().filter(|_| from.is_some()) {
            is_within = is_within && evaluator.holds(constraint.expr, from, Some(&state))?;
        }
        kept.extend(is_within.then_some((state, label)));
    }
    Ok(kept)
}
